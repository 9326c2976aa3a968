// The workspace's own repository. The backup stages in an index of its own, so that it neither waits for
// nor disturbs what the owner does with git by hand.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Commit } from '../contract/backup.ts';
import { ApusError } from '../contract/error.ts';
import { statIfPresent } from '../platform/files.ts';
import { withLock } from '../platform/lock.ts';
import { afterRebuild } from '../platform/rebuilding.ts';
import { checkNotVanished } from '../workspace/stage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { asRecords, gitIn, records, type Git } from './git.ts';
import { clearLeftLocks, underMark } from './left-locks.ts';
import { dropAllIncoming, dropIncomingOf, listIncoming } from './remote/incoming.ts';

export interface Repository {
  workspace: Workspace;
  git: Git;
  /** Runs git with the backup's own index. */
  inOwnIndex: Git;
  /** Undefined before the first commit. */
  head: string | undefined;
  branch: string;
  /** Told of each commit before HEAD moves to it. */
  beforeMove?: (commit: string) => void;
}

const UNFINISHED = 'apus-unfinished';

/** A `.git` with nothing in it, as some copying programs leave, is none. */
export function hasRepository({ root }: Workspace): boolean {
  const folder = join(root, '.git');
  if (existsSync(join(folder, UNFINISHED))) return false;
  if (['HEAD', 'objects'].some((name) => existsSync(join(folder, name)))) return true;
  return statIfPresent(folder)?.isFile() ?? false;
}

export async function resolveRef(git: Git, name: string): Promise<string | undefined> {
  return (await git(['rev-parse', '--quiet', '--verify', name], { mayAnswerNo: true })).trim() || undefined;
}

/** `older` is a full commit id. One that git no longer has is no one's ancestor. */
export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  if (older === newer) return true;
  try {
    return (await git(['merge-base', older, newer], { mayAnswerNo: true })).trim() === older;
  } catch (error) {
    if (await resolveRef(git, `${older}^{commit}`)) throw error;
    return false;
  }
}

const underWay = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

const LOCKING = new Set(['update-ref', 'update-index', 'fast-import', 'remote']);

/** The git that it gives marks its own work, so that the next process can clear up after a kill. */
async function withoutLeftLocks(git: Git, folder: string): Promise<Git> {
  const mark = join(folder, 'apus-at-work');
  await clearLeftLocks(folder, mark);
  return (args, options) =>
    args.some((arg) => LOCKING.has(arg)) ? underMark(mark, () => git(args, options)) : git(args, options);
}

/** A repository whose making was cut short is no repository, and git finishes it when it is asked again. */
async function makeRepository(workspace: Workspace): Promise<void> {
  checkNotVanished(workspace);
  const folder = join(workspace.root, '.git');
  if (!existsSync(folder)) mkdirSync(folder);
  const mark = join(folder, UNFINISHED);
  await clearLeftLocks(folder, mark);
  writeFileSync(mark, '');
  await gitIn(workspace.root)(['init', '--initial-branch=main']);
  dropAllIncoming(workspace);
  rmSync(mark);
}

function withIndex(git: Git, file: string): Git {
  rmSync(`${file}.lock`, { force: true });
  return async (args, options) => {
    const run = () => git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: file } });
    try {
      return await run();
    } catch (error) {
      // A power cut can damage it, and `read-tree` makes all of it anew.
      if (!args.includes('read-tree')) throw error;
      rmSync(file, { force: true });
      return run();
    }
  };
}

/**
 * A file from the remote that is not on the disk yet must not be backed up as deleted or changed back. Git
 * passes over it in a copy of the index, which is made anew each time so that no mark outlives its reason.
 */
async function openOwnIndex(
  workspace: Workspace,
  git: Git,
  file: string,
  head: string | undefined,
): Promise<Git> {
  // A sync that was cut off before it moved HEAD has not happened.
  const untried = listIncoming(workspace).filter(({ state }) => state === 'due');
  for (const commit of new Set(untried.map(({ commitId }) => commitId)))
    if (!head || !(await isAncestor(git, commit, head))) dropIncomingOf(workspace, commit);
  const incoming = new Set(listIncoming(workspace).map(({ path }) => path));
  if (!head || incoming.size === 0) return withIndex(git, file);
  const copy = `${file}-incoming`;
  rmSync(copy, { force: true });
  if (existsSync(file)) cpSync(file, copy, { preserveTimestamps: true });
  const inCopy = withIndex(git, copy);
  await inCopy(['read-tree', '--reset', head]);
  const held = records(await inCopy(['ls-files', '-z'])).filter((path) => incoming.has(path));
  await inCopy(['update-index', '--skip-worktree', '-z', '--stdin'], { input: asRecords(held) });
  return inCopy;
}

/** No branch: an old version is checked out. */
async function whereHeadIs(git: Git): Promise<{ folder: string; branch: string; head?: string }> {
  const all = await git([
    'rev-parse',
    '--absolute-git-dir',
    'HEAD',
    '--symbolic-full-name',
    'HEAD',
    '--',
  ]).catch(() => '');
  const [, folder, head, branch = ''] = /^(.+)\n(\w+)\n(refs\/.+)\n--\n$/.exec(all) ?? [];
  if (folder) return { folder, branch, head };
  // That one call does not serve before the first commit, or off a branch.
  return {
    folder: (await git(['rev-parse', '--absolute-git-dir'])).trim(),
    branch: (await git(['symbolic-ref', '--quiet', 'HEAD'], { mayAnswerNo: true })).trim(),
    head: await resolveRef(git, 'HEAD'),
  };
}

async function open(workspace: Workspace): Promise<Repository> {
  if (!hasRepository(workspace)) await makeRepository(workspace);
  const { folder, branch, head } = await whereHeadIs(gitIn(workspace.root));
  const busyWith = Object.entries(underWay).find(([name]) => existsSync(join(folder, name)))?.[1];
  if (busyWith || !branch) {
    const cause = busyWith ? `a git ${busyWith} is under way` : 'an old version is checked out';
    throw new ApusError('git_failed', `The backup is waiting: ${cause} in the workspace. Finish that first.`);
  }
  const git = await withoutLeftLocks(gitIn(workspace.root), folder);
  const inOwnIndex = await openOwnIndex(workspace, git, join(folder, 'apus-index'), head);
  return { workspace, git, inOwnIndex, head, branch: branch.replace('refs/heads/', '') };
}

/** While the owner's index is behind HEAD, this names the commit that it last agreed with. */
export const INDEX_BASE = 'refs/apus/index-base';

/** Makes the repository if there is none. One process at a time works in it. */
export async function withRepository<Result>(
  workspace: Workspace,
  work: (repository: Repository) => Promise<Result>,
) {
  await afterRebuild(workspace.paths);
  return withLock(workspace.paths.lock(`backup-${workspace.id}`), () =>
    open(workspace)
      .then(work)
      .catch((error: unknown) => {
        checkNotVanished(workspace);
        throw error;
      }),
  );
}

export async function latestCommits(git: Git, count: number): Promise<Commit[]> {
  const log = await git(['log', '-z', '--no-show-signature', `--max-count=${count}`, '--format=%H %ct %s']);
  return records(log).map((entry) => {
    const [id = '', seconds, ...words] = entry.split(' ');
    return { id, at: new Date(Number(seconds) * 1000).toISOString(), message: words.join(' ') };
  });
}
