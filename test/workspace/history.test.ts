import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { atOnce } from '../../src-main/contract/steps.ts';
import { recordCommand } from '../../src-main/workspace/command-changes.ts';
import { mergeText } from '../../src-main/workspace/merge.ts';
import { deleteOrPropose, moveOrPropose } from '../../src-main/workspace/move-and-delete.ts';
import { prune } from '../../src-main/workspace/prune.ts';
import { emptyHome, readyHome, scratchFolder, setClock } from '../support/home.ts';

const by = { author: 'agent', turnId: 'turn-1' } as const;
const DAY_MS = 86_400_000;
const command = (apus, run, more = {}) =>
  recordCommand(apus.host.workspace(undefined), { ...by, ...more }, async () => run());
const set = ({ call }, name, content, baseHash) => call('agents.files.set', { name, content, baseHash });
const changesOf = async ({ call }, filter = {}) => (await call('history.list', filter)).changes;
const proposalsOf = async ({ call }) => (await call('review.list', {})).proposals;

test.each([
  ['a', 'a\nb\n', 'a\nc', 'a\nb\nc\n'],
  ['a\nb', 'A\nb', 'a\nb\nc', 'A\nb\nc'],
  ['a\nb', 'a\nb\n', 'a\nB', 'a\nB\n'],
  ['', 'a\n', 'b\n', 'a\nb\n'],
  ['a\n', 'b\n', 'c\n', undefined],
])('%j changed to %j and to %j merges as %j', (base, theirs, ours, merged) => {
  expect(mergeText(base, theirs, ours)).toBe(merged);
});

test('2 MiB of equal lines merges', () => {
  const half = '- same\n'.repeat(149_000);
  const text = (top, middle, end) => `${top}\n${half}${middle}\n${half}${end}\n`;
  expect(mergeText(text(1, 2, 3), text('a', 2, 'c'), text(1, 'b', 3)) === text('a', 'b', 'c')).toBe(true);
});

test('a turn is undone whole or not at all, modes included', async () => {
  const apus = await readyHome();
  apus.write('a.md', 'one\n\ntwo\n');
  fs.writeFileSync(apus.path('private.md'), 'private\n', { mode: 0o600 });
  await command(apus, () => apus.write('a.md', 'ONE\n\ntwo\n'));
  await command(apus, () => (apus.remove('private.md'), apus.write('new.md', 'new\n')));
  await set(apus, 'a.md', 'mine\n\ntwo\n');
  const before = await changesOf(apus);
  await expect(apus.call('history.undoTurn', by)).rejects.toThrow('nothing was undone');
  expect([apus.has('private.md'), apus.has('new.md'), await changesOf(apus)]).toEqual([false, true, before]);
  await set(apus, 'a.md', 'ONE\n\nmine\n');
  expect((await apus.json('history', '--turn', by.turnId)).changes).toHaveLength(3);
  await apus.json('undo', '--turn', by.turnId);
  expect([apus.read('a.md'), apus.has('new.md')]).toEqual(['one\n\nmine\n', false]);
  if (process.platform !== 'win32') expect(fs.statSync(apus.path('private.md')).mode & 0o777).toBe(0o600);
});

test('a change to memory after untrusted text is flagged', async () => {
  const apus = await readyHome();
  await command(apus, () => ['MEMORY.md', 'note.md'].forEach((name) => apus.write(name, 'x\n')), {
    untrusted: true,
  });
  expect((await changesOf(apus)).filter(({ flagged }) => flagged)).toMatchObject([{ path: 'MEMORY.md' }]);
});

test('deletions, bytes and links are approved once, however many answer', async () => {
  const apus = await readyHome();
  const image = Buffer.of(0, 1, 255);
  await command(apus, () => {
    apus.remove('AGENTS.md');
    apus.write('skills/a/logo.png', image);
    fs.renameSync(apus.path('SOUL.md'), apus.path('kept.md'));
    fs.symlinkSync('kept.md', apus.path('SOUL.md'));
  });
  const [{ id }] = await proposalsOf(apus);
  const answers = await Promise.all([1, 2].map(() => apus.run(['review', 'approve', String(id)])));
  expect(answers.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect([apus.has('AGENTS.md'), fs.readlinkSync(apus.path('SOUL.md'))]).toEqual([false, 'kept.md']);
  expect(fs.readFileSync(apus.path('skills/a/logo.png'))).toEqual(image);
  expect((await apus.call('review.list', {})).changes).toEqual([]);
});

test('a stale proposal merges, or explains and changes nothing', async () => {
  const apus = await readyHome();
  await set(apus, 'SOUL.md', 'a\n\nb\n');
  await command(apus, () => (apus.remove('AGENTS.md'), apus.write('SOUL.md', 'A\n\nb\n')));
  const [{ id }] = await proposalsOf(apus);
  await set(apus, 'SOUL.md', 'mine\n\nb\n');
  await expect(apus.call('review.decide', { id, approve: true })).rejects.toThrow('do not fit together');
  expect(apus.has('AGENTS.md')).toBe(true);
  await set(apus, 'SOUL.md', 'a\n\nmine\n');
  await apus.call('review.decide', { id, approve: true });
  expect([apus.read('SOUL.md'), apus.has('AGENTS.md')]).toEqual(['A\n\nmine\n', false]);
});

test("the agent's moves and deletions obey the review rules", async () => {
  const apus = await readyHome();
  const workspace = apus.host.workspace(undefined);
  apus.write('a.md', 'a\n');
  expect(() => moveOrPropose(workspace, 'a.md', 'USER.md', by)).toThrow('already exists');
  expect(moveOrPropose(workspace, 'a.md', 'b.md', by)).toBe('done');
  expect(moveOrPropose(workspace, 'b.md', 'TOOLS.md', by)).toBe('proposed');
  expect(deleteOrPropose(workspace, 'soul.md', by)).toBe('proposed');
  const present = () => ['a.md', 'b.md', 'TOOLS.md', 'SOUL.md'].filter(apus.has);
  expect(present()).toEqual(['b.md', 'SOUL.md']);
  await apus.json('review', 'approve', '--all');
  expect(present()).toEqual(['TOOLS.md']);
});

test('old versions go and free the disk; the last 20 of memory, and what waits, stay', async () => {
  const apus = await readyHome();
  const { database } = apus.host.workspace(undefined);
  const first = await set(apus, 'note.md', 'first\n');
  for (let at = 0; at < 4; at++) await set(apus, 'note.md', randomBytes(250_000).toString('hex'));
  await set(apus, 'note.md', 'last\n');
  for (let at = 0; at < 25; at++) await set(apus, 'MEMORY.md', `${at}\n`);
  await command(apus, () => apus.write('skills/a/logo.png', Buffer.of(0, 1)));
  apus.write('.apus-saving-0123', 'left by a crash');
  const size = () => (
    database.get('PRAGMA wal_checkpoint(TRUNCATE)'),
    fs.statSync(apus.host.paths.database).size
  );
  const full = size();

  setClock(Date.now() + 2 * DAY_MS);
  atOnce(prune(database, 1_200_000));
  expect(await changesOf(apus, { path: 'note.md' })).toHaveLength(2);
  setClock(Date.now() + 90 * DAY_MS);
  // Such a jump is believed only once it has lasted.
  expect((await changesOf(apus)).filter(({ path }) => path === 'note.md')).toHaveLength(2);
  setClock(Date.now() + 2 * DAY_MS);
  expect((await changesOf(apus)).filter(({ path }) => path === 'note.md')).toEqual([]);
  expect(size()).toBeLessThan(full - 1_900_000);
  expect(apus.has('.apus-saving-0123')).toBe(false);
  const memory = await changesOf(apus, { path: 'MEMORY.md' });
  expect(memory).toHaveLength(20);
  expect((await apus.call('history.diff', { id: memory.at(-1).id })).patch).toContain('-4\n+5');
  await expect(set(apus, 'note.md', 'first\nmore\n', first.hash)).rejects.toMatchObject({
    message: expect.stringContaining('no longer kept'),
    current: { content: 'last\n' },
  });
  await apus.call('review.decide', { id: (await proposalsOf(apus))[0].id, approve: true });
  expect(apus.has('skills/a/logo.png')).toBe(true);
});

function smallDisk(skip): string {
  const folder = scratchFolder();
  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=3m', 'tmpfs', folder]);
  skip(status !== 0, 'Mounting a small disk needs root on Linux.');
  onTestFinished(() => void spawnSync('umount', ['-l', folder]));
  return folder;
}

test.for(['workspace', 'ledger'])(
  'a full disk under the %s leaves the old bytes',
  async (place, { skip }) => {
    const disk = smallDisk(skip);
    const apus = emptyHome(place === 'workspace' ? { settings: { workspace: disk } } : {});
    if (place === 'ledger') fs.symlinkSync(disk, join(apus.state, 'state'));
    await apus.call('agents.setup', {});
    const { root } = apus.host.workspace(undefined);
    await set(apus, 'note.md', 'old\n');
    expect(() => fs.writeFileSync(join(disk, 'filler.swp'), Buffer.alloc(4e6))).toThrow('ENOSPC');
    await expect(set(apus, 'note.md', 'x'.repeat(2e6))).rejects.toThrow('the disk is full');
    expect(fs.readFileSync(join(root, 'note.md'), 'utf8').slice(0, 10)).toBe('old\n');
    expect(fs.readdirSync(root).filter((name) => name.startsWith('.apus'))).toEqual([]);
    fs.rmSync(join(disk, 'filler.swp'));
    expect(await changesOf(apus, { path: 'note.md' })).toHaveLength(1);
  },
);
