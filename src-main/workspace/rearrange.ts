// The owner's moves and deletions, of a file or a whole folder. Each file goes through the ledger, so each has an undo.
import { randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { ApusError } from '../contract/error.ts';
import type { Steps } from '../contract/steps.ts';
import { removeEmptyParents } from '../platform/empty-folders.ts';
import { statIfPresent } from '../platform/files.ts';
import { allOrNothing } from './all-or-nothing.ts';
import { foldName } from './file-map.ts';
import { changeFile, observe } from './ledger.ts';
import { exists, locate } from './locate.ts';
import { inSlices } from './slices.ts';
import { MAX_KEPT_BYTES } from './snapshot.ts';
import { checkNotLinked, deleteFile, notFound } from './text-files.ts';
import { isClutter, survey } from './walk.ts';
import type { Workspace } from './workspace.ts';

const owner = { author: 'you' } as const;

/** The files that a name stands for. If the ledger could not keep one of them, none is touched. */
function* filesOf(workspace: Workspace, name: string): Steps<{ path: string; paths: string[] }> {
  const location = locate(workspace, name);
  const { path } = location;
  if (!path) throw new ApusError('invalid_input', 'Name a file or a folder in the workspace.');
  checkNotLinked(workspace, location);
  const stats = statIfPresent(location.real);
  if (!stats) throw notFound(name);
  const paths = stats.isDirectory() ? (yield* survey(workspace, path)).paths : [path];
  for (const each of paths) {
    const file = locate(workspace, each);
    checkNotLinked(workspace, file);
    if ((statIfPresent(file.real)?.size ?? 0) > MAX_KEPT_BYTES)
      throw new ApusError(
        'too_large',
        `${each} is too large for Apus to keep a copy, so nothing was changed.`,
      );
    yield;
  }
  return { path, paths };
}

function* deleting(workspace: Workspace, name: string) {
  const { path, paths } = yield* filesOf(workspace, name);
  const changeIds: number[] = [];
  for (const each of paths) {
    const { change } = deleteFile(workspace, each, owner);
    if (change) changeIds.push(change.id);
    removeEmptyParents(workspace.root, join(workspace.root, each));
    yield;
  }
  return { name: path, changeIds };
}

export const deletePath = (workspace: Workspace, name: string) => inSlices(deleting(workspace, name));

const taken = (path: string) =>
  new ApusError('conflict', `There is already something called ${path}. Choose another name.`);

function moveFile(workspace: Workspace, from: string, to: string): void {
  const source = locate(workspace, from);
  const { bytes, hash, mode } = observe(workspace, source) ?? {};
  if (!bytes) return;
  allOrNothing(workspace, () => {
    const arrive = (current: unknown) => {
      if (current) throw taken(to);
      return bytes;
    };
    changeFile(workspace, locate(workspace, to), owner, arrive, mode);
    changeFile(workspace, source, owner, (current) => {
      if (current?.hash === hash) return null;
      throw new ApusError('conflict', `${from} has just changed, so it was not moved. Try again.`);
    });
  });
  removeEmptyParents(workspace.root, join(workspace.root, from));
}

function* moving(workspace: Workspace, name: string, wanted: string): Steps<{ name: string; to: string }> {
  const { path, paths } = yield* filesOf(workspace, name);
  const target = locate(workspace, wanted);
  if (target.path === path) {
    const respelt = posix.join(posix.dirname(path), posix.basename(wanted));
    if (respelt === path || foldName(respelt) !== foldName(path)) return { name: path, to: path };
    // Names match in any letter case, so the old one has to be gone before the new one can be made.
    const between = yield* moving(workspace, path, `${path}.${randomUUID().slice(0, 8)}`);
    return { name: path, to: (yield* moving(workspace, between.to, respelt)).to };
  }
  if (exists(workspace, target.path)) throw taken(target.path || 'that');
  if (target.path.startsWith(`${path}/`))
    throw new ApusError('invalid_input', `${path} cannot be moved into itself.`);
  if (target.path.split('/').some(isClutter))
    throw new ApusError(
      'invalid_input',
      `Apus would not list or back up ${target.path}. Choose another name.`,
    );
  for (const each of paths) {
    moveFile(workspace, each, target.path + each.slice(path.length));
    yield;
  }
  return { name: path, to: target.path };
}

/** Never over anything else. */
export const movePath = (workspace: Workspace, name: string, to: string) =>
  inSlices(moving(workspace, name, to));
