// Joins the source's commits to the agent's own, and backs the import up. No commit here is ever replaced.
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

/** Commits go only while they are still the newest, and no remote may have them. */
export const historyKind: StepKind<{
  folder: string;
  hadRepository: boolean;
  before?: string;
  after?: string;
}> = {
  name: 'import-history',
  async undo({ folder, hadRepository, before, after }, work) {
    const workspace = workspaceAt(work, folder);
    if (!hasRepository(workspace)) return;
    await withRepository(workspace, async ({ git, head }) => {
      if (head !== after || (await git(['remote'])).trim()) return;
      if (!hadRepository) return rm(join(workspace.root, '.git'), { recursive: true, force: true });
      const input = `${before ? `update HEAD ${before}` : 'delete HEAD'}\ndelete ${INDEX_BASE}\n`;
      await git(['update-ref', '-m', 'apus: undo an import', '--stdin'], { input, env: apusIdentity });
      await git(['read-tree', before ?? '--empty']);
    });
  },
};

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

  await inSource(async ({ view, head, otherBranches }) => {
    const since = known ? [`^${known}`] : [];
    summary.commits = Number(await gitIn(view)(['rev-list', '--count', '--ignore-missing', head, ...since]));
    if (otherBranches.length > 0)
      planning.skip(what, `Only its current branch is imported, and not ${otherBranches.join(', ')}.`);
  });
  const now = new Map([['head', known ?? '']]);
  const bring = step(async (run) => {
    const workspace = workspaceAt(run, folder);
    const hadRepository = hasRepository(workspace);
    await withRepository(workspace, async (repository) => {
      const before = repository.head;
      try {
        if (summary.commits > 0) {
          await inSource(async (history) => {
            const message = `Bring over the history from ${productNames[planning.source.product]}\n`;
            await joinCommits(
              repository,
              await takeCommits(planning, repository, history, what),
              isFirstTime,
              message,
            );
            now.set('head', history.head);
          });
          if (now.get('head') === (known ?? '')) summary.commits = 0;
        }
        await backUpIn(repository);
      } finally {
        if (!hadRepository || repository.head !== before)
          run.note(historyKind, { folder, hadRepository, before, after: repository.head });
      }
    }).catch((error: unknown) => planning.report.notes.push(toFailure(error).message));
  });
  return [bring, items.save(now)];
}
