// Makes many new files through the ledger, as durably as `changeFile` does, but with the slow flushes side by
// side and off the event loop. No old bytes are at stake, so one transaction serves for all.
import { lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ifPresent, temporaryBeside } from '../platform/files.ts';
import { sha256 } from '../platform/text.ts';
import { allOrNothing, prepareToPutBack } from './all-or-nothing.ts';
import { foldName } from './file-map.ts';
import { noteIntent } from './intents.ts';
import { locateIfAllowed } from './locate-if-allowed.ts';
import { foldersAbove } from './put-entry.ts';
import { record } from './record-change.ts';
import { knownFile, type Writer } from './records.ts';
import { isHeld } from './running-commands.ts';
import type { Workspace } from './workspace.ts';

export interface NewFile {
  path: string;
  bytes: Buffer;
  mode: number;
}

/** Nothing has that name in any letter case, here or earlier in the list, and no link leads there. */
function withFreeNames<Each extends NewFile>(workspace: Workspace, files: Each[]): Each[] {
  const spellings = new Map<string, string>();
  return files.filter(({ path }) => {
    const real = join(workspace.root, path);
    const isSpeltAlike = [...foldersAbove(path), path].every((place) => {
      if (!spellings.has(foldName(place))) spellings.set(foldName(place), place);
      return spellings.get(foldName(place)) === place;
    });
    return isSpeltAlike && locateIfAllowed(workspace, path)?.real === real && !isHeld(workspace, path);
  });
}

async function flushFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and journals a rename by itself.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Gives the paths that it made. Any other is left for `changeFile`, which will merge it or say what is wrong. */
export async function createMany(workspace: Workspace, files: NewFile[], by: Writer): Promise<Set<string>> {
  const { root } = workspace;
  const isAbsent = ({ path }: NewFile) =>
    !knownFile(workspace, path) && !ifPresent(() => lstatSync(join(root, path), { throwIfNoEntry: false }));
  const all = files.map((file) => ({ ...file, temporary: temporaryBeside(join(root, 'new')) }));
  try {
    const wanted = all.filter(isAbsent);
    const flushed = await Promise.allSettled(
      wanted.map(({ temporary, bytes, mode }) =>
        writeFile(temporary, bytes, { flag: 'wx', mode, flush: true }),
      ),
    );
    const ready = wanted.filter((_, at) => flushed[at]?.status === 'fulfilled');
    const made = allOrNothing(workspace, () =>
      withFreeNames(workspace, ready).flatMap((file) => {
        if (!isAbsent(file)) return [];
        const { path, bytes, temporary } = file;
        const real = join(root, path);
        const after = { hash: sha256(bytes), stamp: undefined, bytes };
        noteIntent(workspace, path, after.hash, by);
        mkdirSync(dirname(real), { recursive: true });
        renameSync(temporary, real);
        prepareToPutBack(real, undefined, after);
        record(workspace, path, after, by);
        return path;
      }),
    );
    await Promise.all([...new Set(made.map((path) => dirname(join(root, path))))].map(flushFolder));
    return new Set(made);
  } catch {
    return new Set();
  } finally {
    for (const { temporary } of all) rmSync(temporary, { force: true });
  }
}
