import { mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { observe } from '../../src-main/workspace/ledger.ts';
import { locate } from '../../src-main/workspace/locate.ts';
import { waitingEdits } from '../../src-main/workspace/outside-edits.ts';
import { readyHome } from '../support/home.ts';

test.for([
  ['reading a file', (workspace) => observe(workspace, locate(workspace, 'SOUL.md'))],
  ['looking for outside edits', waitingEdits],
])('%s, just as the disk leaves its mount point empty, records no deletion', async ([, work]) => {
  const { call, folder, host } = await readyHome();
  const workspace = host.workspace();
  renameSync(folder, `${folder}-away`);
  mkdirSync(folder);
  await work(workspace);
  rmdirSync(folder);
  renameSync(`${folder}-away`, folder);
  const { changes } = await call('history.list', {});
  expect(changes.filter(({ author }) => author === 'outside').map(({ path }) => path)).toEqual([]);
});
