// The copy that tools work in when `workspaceAccess` is `ro` or `none`.
import { constants, type Stats } from 'node:fs';
import { copyFile, lstat, mkdir, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { isInside, makePrivateFolder, realPath } from '../../platform/paths.ts';
import { isClutter } from '../../workspace/walk.ts';
import { isForeign } from '../../workspace/workspace.ts';
import { reachOf, type Places } from '../reach.ts';
import { walkFolder } from '../walk-folder.ts';

const statsOf = (path: string) => lstat(path).catch(() => undefined);

/** Brings in the files that the copy lacks, or that have changed since it got or changed its own. */
export async function refreshCopy(places: Places): Promise<void> {
  const { workspace, copy, cwd } = places;
  if (!copy) return;
  makePrivateFolder(copy);
  const reach = await reachOf(places);
  const isWanted = (path: string, { name }: { name: string }) =>
    !isClutter(name) && !isForeign(workspace, path) && !reach.isPrivate(path);
  const files: { path: string; stats: Stats }[] = [];
  for await (const { path, entry } of walkFolder(workspace.root, isWanted)) {
    const stats = entry.isFile() && isWanted(path, entry) ? await statsOf(path) : undefined;
    if (stats?.isFile()) files.push({ path, stats });
  }
  const namesOf = Map.groupBy(files, ({ stats }) => stats.ino);
  for (const { path, stats } of files) {
    // It has a name that is not among these, so it may really lie outside, or be private.
    if (stats.nlink > (namesOf.get(stats.ino)?.length ?? 0)) continue;
    const target = join(copy, relative(workspace.root, path));
    if (((await statsOf(target))?.ctimeMs ?? 0) > stats.ctimeMs) continue;
    // A command may have left a link in the copy, to have this write through it.
    if (realPath(dirname(target)) !== dirname(target)) continue;
    await mkdir(dirname(target), { recursive: true })
      .then(() => rm(target, { force: true }))
      .then(() => copyFile(path, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE))
      // What the agent has put in its place stays.
      .catch(() => undefined);
  }
  if (isInside(copy, realPath(cwd))) await mkdir(cwd, { recursive: true });
}
