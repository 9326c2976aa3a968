import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { relativeWithSlashes } from '../../src-main/platform/paths.ts';
import { watchTree } from '../../src-main/workspace/watch-tree.ts';
import { scratchFolder, writeFile } from '../support/home.ts';

async function watched(names) {
  const root = join(scratchFolder(), 'root');
  const at = (name) => join(root, name);
  for (const name of names) writeFile(at(name), 'old');
  const seen = new Set();
  const watcher = watchTree(
    root,
    (path) => basename(path) === '.git',
    (files) => files.forEach((file) => seen.add(relativeWithSlashes(root, file))),
  );
  onTestFinished(() => watcher.close());
  await watcher.ready;
  async function hears(...wanted) {
    await expect.poll(() => [...seen].sort(), { timeout: 20_000 }).toEqual(wanted.sort());
    seen.clear();
  }
  return { at, hears };
}

test('edits, new folders and deletions are reported by file, and ignored folders never', async () => {
  const { at, hears } = await watched(['a.md', 'b.md', 'deep/er/c.md', 'deep/same.md', '.git/HEAD']);
  writeFile(at('.git/HEAD'), 'new');
  writeFile(at('deep/er/c.md'), 'new');
  writeFile(at('fresh/folder/d.md'), 'new');
  fs.rmSync(at('a.md'));
  await hears('a.md', 'deep/er/c.md', 'fresh/folder/d.md');
  writeFile(at('fresh/folder/d.md'), 'newer');
  await hears('fresh/folder/d.md');
});

test('a folder that is moved or made anew is reported, and watched where it now is', async () => {
  const { at, hears } = await watched(['one/deep/a.md', 'again/b.md']);
  fs.renameSync(at('one'), at('two'));
  fs.rmSync(at('again'), { recursive: true });
  writeFile(at('again/c.md'), 'new');
  await hears('one/deep/a.md', 'two/deep/a.md', 'again/b.md', 'again/c.md');
  for (const name of ['two/deep/a.md', 'again/c.md']) writeFile(at(name), 'newer');
  await hears('two/deep/a.md', 'again/c.md');
});

test.runIf(process.platform === 'linux')(
  'a change is reported though a flood has lost its event',
  async () => {
    const { at, hears } = await watched(['a.md', 'b.md', 'late.md']);
    const busy = ['a.md', 'b.md'].map((name) => fs.openSync(at(name), 'a'));
    for (let count = 0; count < 17_000; count++) fs.writeSync(busy[count % 2], '.');
    busy.forEach((descriptor) => fs.closeSync(descriptor));
    writeFile(at('late.md'), 'new');
    await hears('a.md', 'b.md', 'late.md');
  },
);
