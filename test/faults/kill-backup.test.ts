import { appendFileSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gitIn, readyHome, scratchFolder, writeFile } from '../support/home.ts';
import { killGateway } from './killing.ts';

// With no backup of the keeper's own under way, any lock that is found was left behind.
const config = { backup: { automatic: false } };

function checkRepository({ git, folder }) {
  git('fsck', '--full', '--no-dangling');
  expect(globSync('.git/**/*.lock', { cwd: folder })).toEqual([]);
  expect(git('--no-optional-locks', 'status', '--porcelain', '--', '.', ':!*.apus-saving-*')).toBe('');
}

killGateway('kill -9 in commits', 45, async ({ below }) => {
  const apus = await readyHome({ config });
  const commits = [];
  let version = 0;
  async function changeAndBackUp({ call }) {
    for (let count = 0; count < 3; count++) apus.write(`notes/${below(20)}.md`, `Version ${++version}\n`);
    commits.push((await call('backup.now')).commit.id);
  }
  return {
    apus,
    workers: [changeAndBackUp],
    async check(gateway) {
      await changeAndBackUp(gateway);
      expect(apus.git('rev-list', 'HEAD').split('\n')).toEqual(expect.arrayContaining(commits));
      checkRepository(apus);
    },
  };
});

killGateway('kill -9 in syncs', 190, async () => {
  const LOG = 'memory/2026-01-01.md';
  const apus = await readyHome({ config });
  const [url, other] = ['remote', 'other'].map((name) => join(scratchFolder(), name));
  apus.write(LOG, '- first\n');
  await apus.call('remote.connect', { url });
  await apus.call('remote.sync', {});
  gitIn(url)('clone', '--quiet', '--branch=main', '.', other);
  const theirs = gitIn(other);
  const lines = ['- first'];
  const notes = [];
  let round = 0;
  let isDue = true;

  /** Both computers add a note and a line of one log, and the other deletes its last note. */
  function diverge() {
    theirs('pull', '--quiet', '--ff-only');
    if (++round > 1) theirs('rm', '--quiet', notes.splice(-2, 1)[0]);
    for (const [who, folder] of Object.entries({ theirs: other, mine: apus.folder })) {
      lines.push(`- ${who} ${round}`);
      appendFileSync(join(folder, LOG), `${lines.at(-1)}\n`);
      notes.push(`notes/${who}-${round}.md`);
      writeFile(join(folder, notes.at(-1)), `${notes.at(-1)}\n`);
    }
    theirs('add', '.');
    theirs('commit', '--quiet', '--message', 'Theirs');
    theirs('push', '--quiet');
  }

  return {
    apus,
    begin: () => (diverge(), (isDue = false)),
    workers: [
      async ({ call }) => {
        if (isDue) diverge();
        await call('remote.sync');
        isDue = true;
      },
    ],
    async check({ call }) {
      expect(await call('remote.sync')).toMatchObject({ conflicts: [], blocked: [], remote: { unsent: 0 } });
      expect(gitIn(url)('rev-parse', 'main')).toBe(apus.git('rev-parse', 'HEAD'));
      expect(apus.read(LOG).trim().split('\n').sort()).toEqual(lines.toSorted());
      const found = globSync('notes/*', { cwd: apus.folder }).map((name) =>
        readFileSync(apus.path(name), 'utf8').trim(),
      );
      expect(found.sort()).toEqual(notes.toSorted());
      checkRepository(apus);
    },
  };
});
