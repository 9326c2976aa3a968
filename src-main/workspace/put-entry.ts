// Puts a file or a link back by its own name, whatever has taken its place. No link is followed.
import { randomBytes } from 'node:crypto';
import { chmodSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { replaceFile, syncFolder } from '../platform/files.ts';
import { makeFolder } from '../platform/paths.ts';
import { entryAt } from './guarded.ts';
import type { Workspace } from './workspace.ts';

export type Entry = { bytes: Buffer; mode?: number | null } | { link: string };

export const foldersAbove = (path: string) =>
  path
    .split('/')
    .slice(0, -1)
    .map((_, at, names) => names.slice(0, at + 1).join('/'));

/** For what the ledger cannot keep. It stays in the workspace, under a name that means nothing to the agent. */
export function setAside({ root }: Workspace, path: string): void {
  makeFolder(join(root, 'set-aside'));
  const name = `${posix.basename(path).slice(0, 60)}.${randomBytes(4).toString('hex')}`;
  renameSync(join(root, path), join(root, 'set-aside', name));
}

function removeIfEmpty({ root }: Workspace, folder: string): boolean {
  try {
    rmdirSync(join(root, folder));
    return true;
  } catch {
    return false;
  }
}

/** The folders that this empties go too. The caller has kept the bytes. */
export function removeEntry(workspace: Workspace, path: string): void {
  const stats = entryAt(workspace, path);
  if (!stats || stats.isDirectory()) return;
  rmSync(join(workspace.root, path));
  syncFolder(dirname(join(workspace.root, path)));
  for (const folder of foldersAbove(path).reverse()) if (!removeIfEmpty(workspace, folder)) return;
}

export function putEntry(workspace: Workspace, path: string, entry: Entry): void {
  const file = join(workspace.root, path);
  const stats = entryAt(workspace, path);
  if (stats?.isDirectory()) {
    if (!removeIfEmpty(workspace, path)) setAside(workspace, path);
  } else if (stats && ('link' in entry || !stats.isFile())) rmSync(file);
  else if (stats) chmodSync(file, Number(stats.mode) | 0o200);
  makeFolder(dirname(file));
  if ('link' in entry) return symlinkSync(entry.link, file);
  replaceFile(file, entry.bytes);
  if (entry.mode) chmodSync(file, entry.mode);
}
