import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readyHome, scratchFolder } from '../support/home.ts';

const get = ({ call }, name) => call('agents.files.get', { name });
const set = ({ call }, name, content, baseHash) => call('agents.files.set', { name, content, baseHash });
const changesOf = async ({ call }, path) => (await call('history.list', { path })).changes;

test('a stale save is merged with the change that it did not see', async () => {
  const apus = await readyHome();
  const { hash } = await set(apus, 'MEMORY.md', 'one\ntwo\n');
  apus.append('MEMORY.md', 'from the shell\n');
  const saved = await set(apus, 'MEMORY.md', 'one\nTWO\n', hash);
  expect(saved).toMatchObject({ merged: true, content: 'one\nTWO\nfrom the shell\n' });
  expect(apus.read('MEMORY.md')).toBe(saved.content);
  expect((await changesOf(apus, 'MEMORY.md')).map(({ author }) => author)).toEqual(['you', 'outside', 'you']);
});

test('a long stale save is merged while other calls go on, and a write made meanwhile survives', async () => {
  const apus = await readyHome();
  const text = (...ends) => `${ends.join(`\n${'- same\n\n'.repeat(15_000)}`)}\n`;
  const { hash } = await set(apus, 'long.md', text(1, 2, 3));
  await set(apus, 'long.md', text('a', 2, 'c'));
  const saving = set(apus, 'long.md', text(1, 'b', 3), hash);
  await get(apus, 'long.md');
  apus.append('long.md', 'from the shell\n');
  expect((await saving).merged).toBe(true);
  expect(apus.read('long.md') === `${text('a', 'b', 'c')}from the shell\n`).toBe(true);
});

test('a true conflict is refused with the current text, even if the size is the same', async () => {
  const apus = await readyHome();
  const { hash } = await set(apus, 'note.md', 'aaa\n');
  apus.write('note.md', 'bbb\n');
  await expect(set(apus, 'note.md', 'ccc\n', hash)).rejects.toMatchObject({
    code: 'conflict',
    current: { content: 'bbb\n' },
  });
  await expect(set(apus, 'note.md', 'ccc\n', null)).rejects.toThrow('already exists');
  expect(apus.read('note.md')).toBe('bbb\n');
});

test("a save keeps the file's name, encoding, line ends and mode", async () => {
  const apus = await readyHome();
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  fs.writeFileSync(apus.path('memory.md'), utf16('é\r\n'), { mode: 0o640 });
  const { mode } = fs.statSync(apus.path('memory.md'));
  expect(await get(apus, 'MEMORY.md')).toMatchObject({ name: 'memory.md', content: 'é\n' });
  await set(apus, 'MEMORY.md', 'é\nß\n');
  expect(fs.readFileSync(apus.path('memory.md'))).toEqual(utf16('é\r\nß\r\n'));
  expect(fs.statSync(apus.path('memory.md')).mode).toBe(mode);
  expect(fs.readdirSync(apus.folder)).not.toContain('MEMORY.md');
});

test('2 MiB is saved; one byte more, or a read-only file, is refused and the old bytes stay', async () => {
  const apus = await readyHome();
  const full = 'é'.repeat(1024 * 1024);
  await set(apus, 'big.md', full);
  await expect(set(apus, 'big.md', `${full}x`)).rejects.toMatchObject({ code: 'too_large' });
  fs.chmodSync(apus.path('big.md'), 0o444);
  await expect(set(apus, 'big.md', 'x')).rejects.toThrow('read-only');
  expect(apus.read('big.md')).toBe(full);
  expect(await changesOf(apus, 'big.md')).toHaveLength(1);
});

test.each([
  '../apus.json',
  '/etc/hostname',
  '.git/config',
  'a/../.GIT/hooks/x',
  'out/x.md',
  'config-link',
  'git-link/config',
  '~/x',
])('%s can be neither read nor written', async (name) => {
  const apus = await readyHome();
  const outside = scratchFolder();
  fs.writeFileSync(join(outside, 'x.md'), 'outside');
  fs.symlinkSync(outside, apus.path('out'));
  fs.symlinkSync(apus.configFile, apus.path('config-link'));
  fs.symlinkSync(apus.path('.git'), apus.path('git-link'));
  await expect(get(apus, name)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(set(apus, name, 'x')).rejects.toMatchObject({ code: 'forbidden' });
});

test('undo takes back one change, keeps later ones, and restores a deleted file', async () => {
  const apus = await readyHome();
  await set(apus, 'note.md', 'a\nb\nc\n');
  await set(apus, 'note.md', 'A\nb\nc\n');
  await set(apus, 'note.md', 'A\nb\nC\n');
  const [, middle] = await changesOf(apus, 'note.md');
  expect((await apus.call('history.diff', { id: middle.id })).patch).toContain('-a\n+A');
  await apus.call('history.undo', { id: middle.id });
  expect(apus.read('note.md')).toBe('a\nb\nC\n');
  apus.remove('note.md');
  const [deletion] = await changesOf(apus);
  expect(deletion).toMatchObject({ path: 'note.md', kind: 'deleted', author: 'outside' });
  await apus.call('history.undo', { id: deletion.id });
  expect(apus.read('note.md')).toBe('a\nb\nC\n');
});

test('writers in several processes lose no line', async () => {
  const apus = await readyHome();
  await set(apus, 'shared.md', 'start\n');
  const script = `const { createHost } = await import('./src-main/api/host.ts');
    const { readText, writeText } = await import('./src-main/workspace/text-files.ts');
    const workspace = createHost(() => ({})).workspace();
    for (let line = 0; line < 25; line++) {
      const { content, hash } = readText(workspace, 'shared.md');
      writeText(workspace, { path: 'shared.md', content: content + process.argv[1] + line + '\\n', baseHash: hash }, { author: 'you' });
    }`;
  const names = ['a', 'b', 'c'];
  const writers = names.map((name) =>
    spawn(process.execPath, ['--input-type=module', '-e', script, name], { env: apus.env, stdio: 'inherit' }),
  );
  expect(await Promise.all(writers.map(async (writer) => (await once(writer, 'exit'))[0]))).toEqual([
    0, 0, 0,
  ]);
  const wanted = names.flatMap((name) => Array.from({ length: 25 }, (_, line) => name + line));
  expect(apus.read('shared.md').trim().split('\n').sort()).toEqual([...wanted, 'start'].sort());
});
