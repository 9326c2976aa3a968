import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { BackupStatus, Commit, SkippedFile } from '../contract/backup.ts';
import { toFailure } from '../contract/error.ts';
import { logFailure } from '../platform/log.ts';
import { sweepPaths } from '../workspace/sweep.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { apusIdentity, asRecords, gitIn } from './git.ts';
import { describeBackup, markBackedUp } from './message.ts';
import { blobWriter } from './objects.ts';
import { catchIndexUp } from './owner-index.ts';
import { findPending, type IndexEntry } from './pending.ts';
import {
  hasRepository,
  INDEX_BASE,
  latestCommits,
  resolveRef,
  withRepository,
  type Repository,
} from './repository.ts';

/** Commits the backup's own index with these entries put in. No ref moves. */
export async function makeCommit(
  { git, inOwnIndex }: Repository,
  entries: IndexEntry[],
  message: string,
  parent: string | undefined,
): Promise<string> {
  const input = asRecords(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  await inOwnIndex(['update-index', '--add', '--replace', '-z', '--index-info'], { input });
  const tree = (await inOwnIndex(['write-tree'])).trim();
  const parents = parent ? ['-p', parent] : [];
  return (
    await git(['commit-tree', '--no-gpg-sign', ...parents, tree], { input: message, env: apusIdentity })
  ).trim();
}

/** It fails, and changes nothing, if the owner has committed meanwhile. `alsoUpdate` is for `update-ref --stdin`. */
export async function moveHead(repository: Repository, commit: string, alsoUpdate = ''): Promise<void> {
  const { git, head } = repository;
  const base =
    (await resolveRef(git, INDEX_BASE)) ??
    head ??
    (await git(['hash-object', '-w', '-t', 'tree', '--stdin'])).trim();
  const input = `update HEAD ${commit} ${head ?? '0'.repeat(commit.length)}\nupdate ${INDEX_BASE} ${base}\n${alsoUpdate}`;
  repository.beforeMove?.(commit);
  await git(['update-ref', '-m', 'apus: backup', '--stdin'], { input, env: apusIdentity });
  repository.head = commit;
}

export interface BackedUp {
  commit?: Commit;
  skipped: SkippedFile[];
}

/** The ordinary backup, in a repository that is open already. `repository.head` follows the new commit. */
export async function backUpIn(repository: Repository): Promise<BackedUp> {
  const blobs = blobWriter(repository);
  const { pending, skipped, staged } = await findPending(repository, blobs.add);
  const { workspace, git, head } = repository;
  if (pending.length === 0) {
    if (await resolveRef(git, INDEX_BASE)) await catchIndexUp(git, staged);
    return { skipped };
  }
  const paths = pending.map(({ path }) => path);
  await blobs.flush();
  await sweepPaths(workspace, paths);
  await moveHead(
    repository,
    await makeCommit(repository, pending, describeBackup(workspace, paths, !head), head),
  );
  markBackedUp(workspace);
  const [[commit]] = await Promise.all([latestCommits(git, 1), catchIndexUp(git, staged)]);
  // Git's own sign of about 7,000 loose objects. Packing them, unlike gc, prunes nothing.
  const sample = await readdir(join(workspace.root, '.git', 'objects', '17')).catch(() => []);
  if (sample.length > 27)
    await git(['repack', '-d', '-q']).catch((error: unknown) => logFailure('packing the backup', error));
  return { commit, skipped };
}

export const backUp = (workspace: Workspace): Promise<BackedUp> => withRepository(workspace, backUpIn);

export async function backupStatus(workspace: Workspace): Promise<BackupStatus> {
  const none = { pending: [], skipped: [], commits: [] };
  try {
    if (!hasRepository(workspace)) {
      await gitIn(workspace.root)(['version']);
      return none;
    }
    return await withRepository(workspace, async (repository) => {
      const [{ pending, skipped }, commits] = await Promise.all([
        findPending(repository),
        repository.head ? latestCommits(repository.git, 20) : [],
      ]);
      return { pending: pending.map(({ path }) => path), skipped, commits };
    });
  } catch (error) {
    return { ...none, problem: toFailure(error).message };
  }
}
