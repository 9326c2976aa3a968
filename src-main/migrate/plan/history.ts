// Joins the source's commits to the agent's own, and backs the import up. No commit here is ever replaced.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { backUpIn, moveHead } from '../../backup/commit.ts';
import { apusIdentity, gitBytesIn, gitIn } from '../../backup/git.ts';
import {
  hasRepository,
  INDEX_BASE,
  isAncestor,
  resolveRef,
  withRepository,
  type Repository,
} from '../../backup/repository.ts';
import { toFailure } from '../../contract/error.ts';
import { productNames } from '../../contract/migrate.ts';
import type { Step, StepKind } from '../../doctor/plan/step.ts';
import { workspaceAt } from '../../doctor/plan/workspace-step.ts';
import { withHistory, type History } from '../read/history.ts';
import { itemsOf } from '../records.ts';
import { cleanHistory, LAST_COMMIT } from './clean-history.ts';
import { step, type Planning, type Target } from './planning.ts';

const hasRemote = async ({ git }: Repository) => !!(await git(['remote'])).trim();

/** A commit goes only while it is still the newest, and no remote may have it. */
const commitKind: StepKind<{ folder: string; before?: string; after: string }> = {
  name: 'import-history',
  async undo({ folder, before, after }, work) {
    const workspace = workspaceAt(work, folder);
    if (!hasRepository(workspace)) return;
    await withRepository(workspace, async (repository) => {
      const { git, head } = repository;
      if (head !== after || (await hasRemote(repository))) return;
      const input = `${before ? `update HEAD ${before}` : 'delete HEAD'}\ndelete ${INDEX_BASE}\n`;
      await git(['update-ref', '-m', 'apus: undo an import', '--stdin'], { input, env: apusIdentity });
      await git(['read-tree', before ?? '--empty']);
    });
  },
};

/** A repository that the import made goes once nothing is left in it. A crash may have left it half made. */
const repositoryKind: StepKind<{ folder: string }> = {
  name: 'import-repository',
  async undo({ folder }, work) {
    const workspace = workspaceAt(work, folder);
    const place = join(workspace.root, '.git');
    const remove = () => rm(place, { recursive: true, force: true });
    if (!existsSync(join(place, 'objects'))) return remove();
    await withRepository(workspace, async (repository) => {
      const refs = await repository.git(['for-each-ref', 'refs/heads', 'refs/tags', 'refs/stash']);
      if (!refs.trim() && !(await hasRemote(repository))) await remove();
    });
  },
};

export const historyKinds = [commitKind, repositoryKind];

/** Gives the last commit. A history with no key in it keeps its ids. */
async function takeCommits(planning: Planning, { git }: Repository, history: History, what: string) {
  const exported = await gitBytesIn(history.view)(['fast-export', '--reencode=no', 'HEAD']);
  const { removed, stream } = await cleanHistory(exported, planning.detector);
  if (removed === 0 && !history.isShallow) {
    await git([
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-recurse-submodules',
      '--no-auto-gc',
      '--no-write-fetch-head',
      '--',
      history.view,
      'HEAD',
    ]);
    return history.head;
  }
  if (removed > 0)
    planning.skip(what, 'Keys in it were taken out, so its commits have new ids. The rest is imported.');
  await git(['fast-import', '--quiet', '--force'], { input: stream });
  const last = (await resolveRef(git, LAST_COMMIT)) ?? '';
  await git(['update-ref', '-d', LAST_COMMIT]);
  return last;
}

/** `leads` makes theirs the line along which a file's past is followed. */
async function joinCommits(repository: Repository, theirs: string, leads: boolean, message: string) {
  const { git, head } = repository;
  if (!head) return moveHead(repository, theirs);
  if (await isAncestor(git, theirs, head)) return;
  const [first, second] = leads ? [theirs, head] : [head, theirs];
  const args = ['commit-tree', '--no-gpg-sign', '-p', first, '-p', second, `${first}^{tree}`];
  return moveHead(repository, (await git(args, { input: message, env: apusIdentity })).trim());
}

export async function planHistory(planning: Planning, target: Target, isFirstTime: boolean): Promise<Step[]> {
  const { folder, from, summary } = target;
  const items = itemsOf(planning.site, planning.record.id, 'history', from.id);
  const known = items.earlier.get('head');
  const what = `The git history of agent "${from.id}"`;
  const tell = (error: unknown) =>
    void planning.skip(what, toFailure(error).message.replace('The backup failed', 'It cannot be read'));
  const inSource = <Result>(use: (history: History) => Promise<Result>) =>
    from.folder ? withHistory(from.folder, use).catch(tell) : undefined;

  await inSource(async ({ view, head, otherRefs }) => {
    const since = known ? [`^${known}`] : [];
    summary.commits = Number(await gitIn(view)(['rev-list', '--count', '--ignore-missing', head, ...since]));
    const some =
      otherRefs.slice(0, 10).join(', ') + (otherRefs.length > 10 ? ` and ${otherRefs.length - 10} more` : '');
    if (some)
      planning.skip(what, `Only its current branch is imported, and no other branch, tag or stash: ${some}.`);
  });
  const now = new Map([['head', known ?? '']]);
  const bring = step(async (run) => {
    const workspace = workspaceAt(run, folder);
    if (!hasRepository(workspace)) run.note(repositoryKind, { folder });
    await withRepository(workspace, async (repository) => {
      repository.beforeMove = (after) => run.note(commitKind, { folder, before: repository.head, after });
      if (summary.commits > 0) {
        await inSource(async (history) => {
          const message = `Bring over the history from ${productNames[planning.source.product]}\n`;
          const theirs = await takeCommits(planning, repository, history, what);
          await joinCommits(repository, theirs, isFirstTime, message);
          now.set('head', history.head);
        });
        if (now.get('head') === (known ?? '')) summary.commits = 0;
      }
      await backUpIn(repository);
    }).catch((error: unknown) => planning.report.notes.push(toFailure(error).message));
  });
  return [bring, items.save(now)];
}
