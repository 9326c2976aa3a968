import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { walkFolder } from '../../src-main/agent/walk-folder.ts';
import { scratchFolder } from '../support/home.ts';

test.runIf(process.platform === 'linux')('a folder too deep to name does not end the walk', async () => {
  const folder = scratchFolder();
  const chain = `${'d'.repeat(200)}/`.repeat(12);
  for (const top of ['a', 'b']) mkdirSync(join(folder, top, chain), { recursive: true });
  const [outside, inside] = [join(folder, 'b'), join(folder, 'a', chain, 'b')];
  renameSync(outside, inside);
  onTestFinished(() => renameSync(inside, outside));
  writeFileSync(join(folder, 'z.md'), '');
  expect((await Array.fromAsync(walkFolder(folder))).at(-1).path).toBe(join(folder, 'z.md'));
});
