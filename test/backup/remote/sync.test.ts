import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { gitServer } from '../../support/git-server.ts';
import { gitIn, scratchFolder, writeFile } from '../../support/home.ts';
import { machineOn, twoMachines } from '../../support/two-machines.ts';

// Each test runs git a few hundred times.
vi.setConfig({ testTimeout: 90_000 });

const LOG = 'memory/2026-05-10.md';
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const bytes = (machine, path) => fs.readFileSync(machine.path(path));

test('a second machine that is only set up gets the agent, and no ritual', async () => {
  const { a, b } = await twoMachines({ 'IDENTITY.md': '- Name: Wren\n', 'MEMORY.md': '- Likes tea\n' });
  expect(b.read('IDENTITY.md')).toBe('- Name: Wren\n');
  expect(b.has('BOOTSTRAP.md')).toBe(false);
  expect(await b.call('agents.status', {})).toMatchObject({ stage: 'ready' });
  const { changes } = await b.call('history.list', { path: 'MEMORY.md' });
  expect(changes.map(({ author }) => author)).toEqual(['sync']);
  expect(await a.sync()).toMatchObject({ received: [], sent: 0 });
  expect(b.git('status', '--porcelain')).toBe('');
});

test('logs keep every line, text merges in its own encoding, and an edit outlives a deletion', async () => {
  const { a, b, syncBoth } = await twoMachines(
    { 'USER.md': utf16('one\r\ntwo\r\nthree\r\n'), 'x.md': 'x\n', 'y.md': 'y\n', 'old/z.md': 'z\n' },
    await gitServer(),
  );
  a.write(LOG, '# 2026-05-10\n\n- A\n');
  b.write(LOG, '# 2026-05-10\n\n- B');
  a.write('USER.md', utf16('ONE\r\ntwo\r\nthree\r\n'));
  b.write('USER.md', utf16('one\r\ntwo\r\nTHREE\r\n'));
  for (const [deleting, editing, path] of [
    [a, b, 'x.md'],
    [b, a, 'y.md'],
  ]) {
    deleting.remove(path);
    editing.append(path, 'edited\n');
  }
  a.remove('old');
  fs.writeFileSync(a.path('run.sh'), 'true\n', { mode: 0o755 });
  await syncBoth();
  for (const machine of [a, b]) {
    expect(machine.read(LOG)).toBe('# 2026-05-10\n\n- A\n- B\n');
    expect(bytes(machine, 'USER.md')).toEqual(utf16('ONE\r\ntwo\r\nTHREE\r\n'));
    expect([machine.read('x.md'), machine.read('y.md')]).toEqual(['x\nedited\n', 'y\nedited\n']);
    expect(machine.has('old')).toBe(false);
  }
  if (process.platform !== 'win32') expect(b.git('ls-tree', 'HEAD', 'run.sh')).toMatch(/^100755/);
});

test('a conflict keeps both versions through restarts and syncs, until the owner chooses', async () => {
  const text = (first, last = 'end') => `${first}\n\nmiddle\n\n${last}\n`;
  const picture = (byte) => Buffer.from([0, 1, byte]);
  const files = { 'mine.md': text('x'), 'theirs.md': text('x'), 'both.md': text('x'), 'a.png': picture(0) };
  const { a, b, syncBoth } = await twoMachines(files);
  for (const path of ['mine.md', 'theirs.md', 'both.md']) {
    a.write(path, text('tea'));
    b.write(path, text('coffee'));
  }
  a.write('a.png', picture(1));
  b.write('a.png', picture(2));
  await syncBoth();
  a.write('mine.md', text('tea', 'later'));
  await syncBoth();
  expect([a.read('mine.md'), b.read('mine.md')]).toEqual([text('tea', 'later'), text('coffee')]);

  const { call } = b.openHost();
  const { conflicts } = await call('remote.conflicts', {});
  expect(conflicts.map(({ path }) => path)).toEqual(['a.png', 'both.md', 'mine.md', 'theirs.md']);
  expect((await b.run(['backup', 'conflicts'])).stdout).toMatch(/coffee +\| +tea/);
  const stale = { path: 'both.md', keep: 'both', version: conflicts[0].version };
  await expect(call('remote.resolve', stale)).rejects.toThrow('has changed since you looked');
  for (const keep of ['mine', 'theirs', 'both']) await call('remote.resolve', { path: `${keep}.md`, keep });
  await b.json('backup', 'resolve', 'a.png', '--keep', 'both');
  await syncBoth();
  expect(a.read('mine.md')).toBe(text('coffee', 'later'));
  expect(a.read('theirs.md')).toBe(text('tea'));
  expect(a.read('both.md')).toBe(text('tea\ncoffee'));
  expect([bytes(a, 'a.png'), bytes(a, 'a (other computer).png')]).toEqual([picture(2), picture(1)]);
  expect(a.git('rev-parse', 'HEAD')).toBe(b.git('rev-parse', 'HEAD'));
});

test('a save during a sync is kept, a push that is overtaken is merged, and a backup never waits', async () => {
  const server = await gitServer();
  const { a, b } = await twoMachines({ [LOG]: '- first\n' }, server);
  b.append(LOG, '- B\n');
  server.onRequest = async ({ url }) => {
    if (!url.includes('receive-pack')) return;
    server.onRequest = undefined;
    b.append(LOG, '- during\n');
    expect((await b.call('backup.now', {})).commit).toBeDefined();
    b.append(LOG, '- unsaved\n');
    a.append(LOG, '- A\n');
    await a.sync();
  };
  await b.sync();
  expect(server.git('show', `main:${LOG}`)).toBe('- first\n- A\n- B\n- during\n- unsaved');
});

test('a file that is held back or ignored is merged, and its secret stays here', async () => {
  const { a, b, syncBoth, remote } = await twoMachines({ 'MEMORY.md': 'one\n\ntwo\n' });
  const key = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  b.append('MEMORY.md', `${key}\n`);
  writeFile(b.path('.git/info/exclude'), 'private.md\n');
  b.write('private.md', 'only here\n');
  a.write('MEMORY.md', 'ONE\n\ntwo\n');
  a.write('private.md', 'from there\n');
  await syncBoth();
  expect(b.read('MEMORY.md')).toBe(`ONE\n\ntwo\n${key}\n`);
  expect(b.read('private.md')).toBe('only here\n');
  expect((await b.status()).conflicts).toEqual([{ path: 'private.md' }]);
  expect(remote('log', '-p', 'main')).not.toMatch(new RegExp(`${key}|only here`));
});

test('what cannot be written is listed, stays on the remote, and stops nothing else', async () => {
  const { a, b, syncBoth, remote } = await twoMachines({ 'linked.md': 'x\n' });
  const outside = join(scratchFolder(), 'note.md');
  writeFile(outside, 'outside\n');
  fs.symlinkSync(outside, a.path('link.md'));
  a.write('big.bin', Buffer.alloc(9 * 1024 * 1024));
  a.write('Notes.md', 'A\n');
  b.write('notes.md', 'B\n');
  a.write('plans', 'a file\n');
  b.write('plans/trip.md', 'in a folder\n');
  a.write('fine.md', 'fine\n');
  a.append('linked.md', 'more\n');
  b.remove('linked.md');
  fs.symlinkSync(outside, b.path('linked.md'));
  await syncBoth();
  b.write('later.md', 'later\n');
  await syncBoth();
  const blocked = (await b.status()).blocked.map(({ path }) => path);
  expect(blocked).toEqual(['Notes.md', 'big.bin', 'link.md', 'linked.md']);
  expect(remote('ls-tree', '--name-only', 'main').split('\n')).toEqual(expect.arrayContaining(blocked));
  expect([b.read('fine.md'), b.read('notes.md'), b.read('linked.md')]).toEqual([
    'fine\n',
    'B\n',
    'outside\n',
  ]);
  expect(b.has('link.md')).toBe(false);
  expect([a.read('plans (other computer)'), a.read('plans/trip.md')]).toEqual(['a file\n', 'in a folder\n']);

  fs.renameSync(b.path('notes.md'), b.path('notes-b.md'));
  await syncBoth();
  expect([b.read('Notes.md'), a.read('notes-b.md')]).toEqual(['A\n', 'B\n']);
});

test('a commit with a folder named .git, .. or .GIT is refused whole', async () => {
  const url = join(scratchFolder(), 'remote');
  const a = await machineOn(url);
  await a.sync();
  const remote = gitIn(url);
  const makeTree = (input) => execFileSync('git', ['mktree'], { cwd: url, input, encoding: 'utf8' }).trim();
  const inner = makeTree(`100644 blob ${remote('rev-parse', 'main:SOUL.md')}\tplanted\n`);
  const [sound, entries] = [remote('rev-parse', 'main'), remote('ls-tree', 'main')];
  for (const name of ['.git', '..', '.GIT']) {
    const tree = makeTree(`${entries}\n040000 tree ${inner}\t${name}\n`);
    remote('update-ref', 'refs/heads/main', remote('commit-tree', '-p', sound, '-m', 'Odd', tree));
    await expect(a.sync()).rejects.toThrow(`"${name}/planted", which is not safe to write`);
    expect(a.has(`${name}/planted`)).toBe(false);
  }
  a.write('more.md', 'more\n');
  expect((await a.call('backup.now', {})).commit).toBeDefined();
});

describe('histories that do not continue each other', () => {
  function otherHistory(url, files, branch = 'main') {
    const folder = scratchFolder();
    const git = gitIn(folder);
    git('init');
    for (const [path, content] of Object.entries(files)) writeFile(join(folder, path), content);
    git('add', '.');
    git('commit', '-m', 'Start');
    git('push', '--force', url, `HEAD:refs/heads/${branch}`);
  }

  test.each([
    ['replaced by a smaller, unrelated one', (url) => otherHistory(url, { 'README.md': 'new\n' })],
    ['rewound', (url) => gitIn(url)('update-ref', 'refs/heads/main', 'main~1')],
    ['emptied', (url) => gitIn(url)('update-ref', '-d', 'refs/heads/main')],
  ])('a remote that is %s stops the sync, until the owner joins them', async (_, damage) => {
    const url = join(scratchFolder(), 'remote');
    const a = await machineOn(url);
    a.write('MEMORY.md', '- precious\n');
    await a.sync();
    damage(url);
    const before = gitIn(url)('for-each-ref');
    await expect(a.sync()).rejects.toThrow('your files here are untouched');
    expect((await a.status()).problem.kind).toBe('diverged');
    expect([a.read('MEMORY.md'), gitIn(url)('for-each-ref')]).toEqual(['- precious\n', before]);
    await a.sync({ join: true });
    expect(gitIn(url)('show', 'main:MEMORY.md')).toBe('- precious');
  });

  test('a new remote with only a README, on another branch, is joined unasked', async () => {
    const url = join(scratchFolder(), 'remote');
    const a = await machineOn(url);
    otherHistory(url, { 'README.md': '# Mine\n' }, 'master');
    a.write('MEMORY.md', '- kept\n');
    expect((await a.sync()).received).toEqual(['README.md']);
    expect(gitIn(url)('branch', '--format=%(refname:short)')).toBe('master');
    expect(gitIn(url)('show', 'master:MEMORY.md')).toBe('- kept');
  });

  test('real work on both sides is joined only when asked', async () => {
    const url = join(scratchFolder(), 'remote');
    const b = await machineOn(url);
    otherHistory(url, { 'MEMORY.md': '# Memory\n- A\n', 'SOUL.md': 'Kind\n', 'IDENTITY.md': 'Wren\n' });
    b.write('MEMORY.md', '# Memory\n- B\n');
    b.write('IDENTITY.md', 'Lark\n');
    await expect(b.sync()).rejects.toThrow('unrelated histories');
    expect((await b.sync({ join: true })).conflicts).toEqual([{ path: 'IDENTITY.md' }]);
    expect([b.read('MEMORY.md'), b.read('SOUL.md')]).toEqual(['# Memory\n- A\n- B\n', 'Kind\n']);
  });
});

test.each([1, 2, 4])('a sync cut off at its write %i to the journal needs no repair', async (cutAt) => {
  const { a, b } = await twoMachines({ 'one.md': 'x\n', 'gone.md': 'gone\n' });
  a.write('one.md', 'X\n');
  a.write('new.md', 'new\n');
  a.remove('gone.md');
  b.append('one.md', 'B\n');
  await a.sync();
  const { database } = b.host.workspace();
  const { run, transaction } = database;
  let [writes, depth] = [0, 0];
  const isCut = () => depth === 0 && writes >= cutAt;
  const die = () => {
    throw new Error('killed');
  };
  vi.spyOn(database, 'run').mockImplementation((sql, ...values) => {
    if (depth === 0 && /incoming_files|remotes/.test(sql)) writes++;
    if (sql.includes('INTO incoming_files')) writes = 1;
    return isCut() ? die() : run(sql, ...values);
  });
  vi.spyOn(database, 'transaction').mockImplementation((work) => {
    depth++;
    const result = transaction(work);
    depth--;
    return isCut() ? die() : result;
  });
  await expect(b.sync()).rejects.toThrow('killed');
  vi.restoreAllMocks();
  await b.call('backup.now', {});
  await b.sync();
  await a.sync();
  for (const machine of [a, b]) {
    expect([machine.read('one.md'), machine.read('new.md'), machine.has('gone.md')]).toEqual([
      'X\nB\n',
      'new\n',
      false,
    ]);
    expect((await machine.status()).conflicts).toEqual([]);
  }
});
