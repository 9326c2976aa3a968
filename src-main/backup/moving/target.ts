// Where a restore may go, and how it is put there: all of it or none.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ifPresent, statIfPresent, syncFolder, TEMPORARY_PREFIX } from '../../platform/files.ts';
import { standardFiles } from '../../workspace/file-map.ts';
import { templateOf } from '../../workspace/seed.ts';
import { gitIn } from '../git.ts';
import { blobId } from '../objects.ts';

export const seeded = [
  ...standardFiles.filter((file) => file.required || file.starter).map(({ path }) => path),
  '.gitignore',
];

const namesIn = (folder: string) =>
  (ifPresent(() => fs.readdirSync(folder)) ?? []).filter(
    (name) =>
      !name.startsWith(TEMPORARY_PREFIX) &&
      !['.DS_Store', 'Thumbs.db', 'desktop.ini', 'lost+found'].includes(name),
  );

export function holdsOwnFiles(folder: string): boolean {
  if (statIfPresent(folder)?.isDirectory() === false) return true;
  const isTemplate = (name: string) =>
    seeded.includes(name) &&
    fs.lstatSync(join(folder, name)).isFile() &&
    fs.readFileSync(join(folder, name), 'utf8') === templateOf(name);
  return namesIn(folder).some((name) => name !== '.git' && !isTemplate(name));
}

/** Anything but what set-up made is work, even if only the history still has it. */
export async function holdsWork(folder: string): Promise<boolean> {
  if (holdsOwnFiles(folder)) return true;
  if (!statIfPresent(join(folder, '.git'))) return false;
  const templates = await Promise.all(seeded.map((path) => blobId('sha1', Buffer.from(templateOf(path)))));
  const list = ['cat-file', '--batch-all-objects', '--batch-check=%(objecttype) %(objectname)'];
  const objects = await gitIn(folder)(list).catch(() => 'blob unreadable');
  return [...objects.matchAll(/^blob (\w+)/gm)].some(([, id = '']) => !templates.includes(id));
}

/** Puts what is in `from` in the place of what is in `folder`, which goes to `aside`. Gives the way back. */
export function swapIn(from: string, folder: string, aside: string): () => void {
  const moved: [string, string][] = [];
  const undo = () =>
    moved
      .splice(0)
      .reverse()
      .forEach(([before, after]) => fs.renameSync(after, before));
  const move = (source: string, destination: string) => {
    for (const name of namesIn(source)) {
      fs.renameSync(join(source, name), join(destination, name));
      moved.push([join(source, name), join(destination, name)]);
    }
  };
  try {
    fs.mkdirSync(aside);
    move(folder, aside);
    move(from, folder);
    syncFolder(folder);
  } catch (error) {
    undo();
    throw error;
  }
  return undo;
}
