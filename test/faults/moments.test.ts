// Moments that are too short for the few random kills of the short form to be sure of hitting.
import { globSync, mkdirSync, renameSync, rmdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { backUp } from '../../src-main/backup/commit.ts';
import { sweep } from '../../src-main/workspace/sweep.ts';
import { gitIn, readyHome, scratchFolder, writeFile } from '../support/home.ts';
import { launchGateway } from './processes.ts';

vi.setConfig({ testTimeout: 120_000 });

test.skipIf(process.platform === 'win32')(
  'a save that is killed before its record is still its writer’s',
  async () => {
    const apus = await readyHome();
    const gateway = await launchGateway(apus);
    await gateway.order({ trip: { after: 'renameSync', step: 1, holds: true } });
    const saving = gateway
      .call('agents.files.set', { name: 'SOUL.md', content: 'Kind.\n' })
      .catch(() => 'cut off');
    await gateway.tripped;
    await gateway.kill();
    expect([await saving, apus.read('SOUL.md')]).toEqual(['cut off', 'Kind.\n']);
    const authors = async () =>
      (await apus.call('history.list', { path: 'SOUL.md' })).changes.map(({ author }) => author);
    expect(await authors()).toEqual(['you', 'setup']);
    apus.write('SOUL.md', 'Cruel.\n');
    expect(await authors()).toEqual(['outside', 'you', 'setup']);
  },
);

test('the locks of a git that Apus was killed with go at once, and the owner’s stay', async () => {
  const apus = await readyHome();
  for (const name of ['apus-at-work', 'HEAD.lock', 'refs/heads/main.lock', 'index.lock'])
    apus.write(`.git/${name}`, '');
  const earlier = new Date(Date.now() - 60_000);
  utimesSync(apus.path('.git/index.lock'), earlier, earlier);
  apus.write('note.md', 'Kept');
  await apus.call('backup.now', {});
  expect(apus.git('show', 'HEAD:note.md')).toBe('Kept');
  expect(globSync('**/*.lock', { cwd: apus.path('.git') })).toEqual(['index.lock']);
});

test('a repository whose making was cut short is finished', async () => {
  const apus = await readyHome();
  apus.remove('.git');
  apus.write('.git/apus-unfinished', '');
  apus.write('.git/HEAD', 'ref: refs/heads/main\n');
  await apus.call('backup.now', {});
  expect(apus.git('ls-files')).toContain('SOUL.md');
});

test('a lock that a pulled-out disk has left in a remote folder goes', async () => {
  const [apus, url] = [await readyHome(), join(scratchFolder(), 'remote')];
  await apus.call('remote.connect', { url });
  writeFile(join(url, 'refs/heads/main.lock'), '');
  utimesSync(join(url, 'refs/heads/main.lock'), 0, 0);
  await apus.call('remote.sync', {});
  expect(gitIn(url)('rev-parse', 'main')).toBe(apus.git('rev-parse', 'HEAD'));
});

test('a disk that is pulled out just as a sweep and a backup begin has not had its files deleted', async () => {
  const apus = await readyHome();
  const workspace = apus.host.workspace(undefined);
  const away = join(apus.home, 'away');
  renameSync(apus.folder, away);
  mkdirSync(apus.folder);
  await sweep(workspace);
  await expect(backUp(workspace)).rejects.toThrow('has gone');
  rmdirSync(apus.folder);
  renameSync(away, apus.folder);
  const { changes } = await apus.call('history.list', {});
  expect(changes.filter(({ author }) => author === 'outside')).toEqual([]);
});
