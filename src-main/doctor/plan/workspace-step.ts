// Files of a workspace. They go through the ledger, which keeps the old bytes; the journal keeps only hashes.
import { dirname, join } from 'node:path';
import { ApusError, toFailure } from '../../contract/error.ts';
import { removeAbandoned } from '../../platform/abandoned.ts';
import { explained } from '../../platform/files.ts';
import { pace } from '../../platform/pace.ts';
import { makePrivateFolder, realPath } from '../../platform/paths.ts';
import { sha256 } from '../../platform/text.ts';
import { allOrNothing } from '../../workspace/all-or-nothing.ts';
import { createMany } from '../../workspace/create-many.ts';
import { changeFile } from '../../workspace/ledger.ts';
import { locate, type Location } from '../../workspace/locate.ts';
import { keptBytes } from '../../workspace/records.ts';
import { MAX_KEPT_BYTES, takeSnapshot } from '../../workspace/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { absentFolders, removeEmptyFolders } from './folders.ts';
import { changedSince, maskedDiff, type PlanAuthor, type Site, type Step, type StepKind } from './step.ts';

export interface FileChange {
  path: string;
  /** Null deletes the file. */
  bytes: Buffer | null;
  /** SHA-256 of the file that this was planned on. Absent: there is no such file yet. */
  base?: string;
  mode?: number;
}

interface Noted {
  path: string;
  before?: string;
  after?: string;
  mode?: number;
}

const FILES_AT_ONCE = 100;

function* groups<Each>(all: Each[]): Generator<Each[]> {
  for (let at = 0; at < all.length; at += FILES_AT_ONCE) yield all.slice(at, at + FILES_AT_ONCE);
}

export function workspaceAt(site: Site, folder: string): Workspace {
  const root = realPath(folder);
  const workspace = site.workspaces().find((each) => each.root === root);
  if (!workspace) throw new ApusError('not_found', `No agent uses ${folder}, so its files were left alone.`);
  return workspace;
}

/** A name that cannot be looked at fails later, when it is written. */
export function snapshotAt(workspace: Workspace, path: string) {
  try {
    return takeSnapshot(locate(workspace, path));
  } catch {
    return undefined;
  }
}

function takeBack(workspace: Workspace, author: PlanAuthor, location: Location, file: Noted): void {
  const { path, before, after, mode } = file;
  const now = takeSnapshot(location)?.hash;
  if (now === before) return;
  const bytes = before ? keptBytes(workspace, before) : null;
  if (now !== after) throw changedSince(path);
  if (bytes === undefined) throw new ApusError('not_found', `The history no longer has the old ${path}.`);
  const decide = (current: { hash: string } | undefined) => {
    if (current?.hash !== after) throw changedSince(path);
    return bytes;
  };
  changeFile(workspace, location, { author }, decide, mode);
}

function tidyAfterCrash({ root }: Workspace, files: { path: string }[]): void {
  for (const folder of new Set([root, ...files.map(({ path }) => dirname(join(root, path)))]))
    removeAbandoned(folder);
}

export const workspaceKind: StepKind<{ folder: string; files: Noted[]; folders: string[] }> = {
  name: 'workspace-files',
  async undo({ folder, files, folders }, work) {
    const workspace = workspaceAt(work, folder);
    const problems: string[] = [];
    const trying = <Result>(attempt: () => Result) => {
      try {
        return [attempt()];
      } catch (error) {
        problems.push(toFailure(error).message);
        return [];
      }
    };
    // All are found first, since each removal makes its folder's listing stale.
    const found = files.flatMap((file) => trying(() => ({ file, location: locate(workspace, file.path) })));
    for (const group of groups(found)) {
      allOrNothing(workspace, () => {
        for (const { file, location } of group)
          trying(() => takeBack(workspace, work.author, location, file));
      });
      await pace();
    }
    tidyAfterCrash(workspace, files);
    removeEmptyFolders(folders);
    if (problems.length > 0) throw new ApusError('conflict', problems.join(' '));
  },
};

/**
 * The files of one step do not depend on each other. `folder` must be an agent's workspace by the time the step
 * is applied, and is made if need be. A file that cannot be written fails the step, unless `onSkip` is given.
 */
export function workspaceFiles(
  folder: string,
  changes: FileChange[],
  onSkip?: (path: string, reason: string) => void,
): Step {
  function refuse(path: string, error: unknown): void {
    if (!onSkip) throw error;
    onSkip(path, toFailure(error).message);
  }

  return {
    preview: () =>
      changes.map(({ path, bytes, base }) =>
        maskedDiff(path, base ? takeSnapshot({ path, real: join(folder, path) })?.bytes : null, bytes),
      ),
    async apply(run) {
      const workspace = workspaceAt(run, folder);
      const by = { author: run.author };
      tidyAfterCrash(workspace, changes);
      const due = [];
      for (const change of changes) {
        const { path, bytes, base } = change;
        const [now, after] = [snapshotAt(workspace, path), bytes ? sha256(bytes) : undefined];
        if (now?.hash === after) continue;
        if (bytes && bytes.length > MAX_KEPT_BYTES)
          refuse(path, new ApusError('too_large', `${path} is too large for Apus to keep a copy.`));
        else if (now?.hash !== base) refuse(path, changedSince(path));
        else due.push({ ...change, after, oldMode: now?.mode });
        await pace();
      }
      if (due.length === 0) return;
      run.note(workspaceKind, {
        folder,
        files: due.map(({ path, base, after, oldMode }) => ({ path, before: base, after, mode: oldMode })),
        folders: absentFolders(due.map(({ path }) => dirname(join(workspace.root, path)))),
      });
      explained('create', folder, () => makePrivateFolder(workspace.root));
      for (const group of groups(due)) {
        const fresh = group.flatMap(({ path, bytes, base, mode = 0o666 }) =>
          bytes && !base ? { path, bytes, mode } : [],
        );
        const made = await createMany(workspace, fresh, by);
        for (const { path, bytes, base, mode } of group.filter((each) => !made.has(each.path))) {
          const decide = (current: { hash: string } | undefined) => {
            if (current?.hash !== base) throw changedSince(path);
            return bytes;
          };
          try {
            changeFile(workspace, locate(workspace, path), by, decide, mode);
          } catch (error) {
            refuse(path, error);
          }
          await pace();
        }
      }
    },
  };
}
