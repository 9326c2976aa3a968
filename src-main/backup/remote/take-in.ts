// Merges a fetched commit. HEAD takes the remote's version of each file that changed there; the disk then gets
// the merge of the two, and the next ordinary backup commits that, secret check and all. Git never writes a file.
import { lstatSync, rmdirSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { ifPresent } from '../../platform/files.ts';
import { backUpIn, moveHead } from '../commit.ts';
import { apusIdentity, asRecords } from '../git.ts';
import { isAncestor, type Repository } from '../repository.ts';
import { applyDeletions, applyIncoming } from './apply.ts';
import { addIncoming, listIncoming } from './incoming.ts';
import { nameBeside } from './merge-file.ts';
import { checkNames, planJoin, planMerge, type Step } from './plan.ts';
import { RemoteError } from './transport.ts';
import { readTree, type Tree } from './tree.ts';

function lookAt(root: string, path: string) {
  try {
    return ifPresent(() => lstatSync(joinPath(root, path), { throwIfNoEntry: false }));
  } catch {
    // Writing it will fail too, and say why.
    return undefined;
  }
}

function isFullFolder(root: string, path: string): boolean {
  try {
    rmdirSync(joinPath(root, path));
    return false;
  } catch {
    return true;
  }
}

/** A commit cannot hold a file and a folder of one name, so the one that arrives gets a name beside it. */
function setAside(root: string, step: Step, theirs: Tree): Step {
  const names = step.path.split('/');
  for (let count = 1; count <= names.length; count++) {
    const place = names.slice(0, count).join('/');
    const found = lookAt(root, place);
    if (!found) break;
    const isFolderWanted = count < names.length;
    if (isFolderWanted && found.isSymbolicLink()) {
      const why = `${place} is a link here and a folder in the second copy, and sync writes through no link.`;
      throw new RemoteError('other', `${why} Rename the link, or make it a folder.`);
    }
    if (isFolderWanted ? found.isDirectory() : !found.isDirectory() || !isFullFolder(root, place)) continue;
    const free = nameBeside(place, (name) => theirs.has(name) || lookAt(root, name) !== undefined);
    return { path: [free, ...names.slice(count)].join('/'), theirs: step.theirs };
  }
  return step;
}

async function mergeCommit(
  { git, inOwnIndex, head }: Repository,
  tip: string,
  steps: Step[],
): Promise<string> {
  await inOwnIndex(head ? ['read-tree', '--reset', head] : ['read-tree', '--empty']);
  const lines = steps.map(({ path, theirs }) => `${theirs?.mode ?? 0} ${theirs?.id ?? tip}\t${path}`);
  await inOwnIndex(['update-index', '--add', '--replace', '-z', '--index-info'], { input: asRecords(lines) });
  const tree = (await inOwnIndex(['write-tree'])).trim();
  const isBehind = !head || (await isAncestor(git, head, tip));
  if (isBehind && tree === (await git(['rev-parse', `${tip}^{tree}`])).trim()) return tip;
  const parents = (isBehind ? [tip] : [head, tip]).flatMap((parent) => ['-p', parent]);
  const input = 'Sync brought in changes from another computer\n';
  return (await git(['commit-tree', '--no-gpg-sign', ...parents, tree], { input, env: apusIdentity })).trim();
}

/** Gives the files that changed on the disk. Cut off at any point, it is finished or begun again by the next sync. */
export async function takeIn(
  repository: Repository,
  tip: string,
  options: { join: boolean; isFirst: boolean; signal?: AbortSignal },
): Promise<string[]> {
  await backUpIn(repository);
  const { workspace, git, head } = repository;
  const base = head && (await git(['merge-base', head, tip], { mayAnswerNo: true })).trim();
  if (base === tip) return [];
  const [mine, theirs] = [await readTree(git, head), await readTree(git, tip)];
  const steps = base
    ? planMerge(await readTree(git, base), mine, theirs, options.join)
    : await planJoin(mine, theirs, options);
  checkNames(steps);

  // Deletions come first: they make room for a file that was renamed, and doing one twice is harmless.
  const waiting = new Map(listIncoming(workspace).map(({ path, baseId }) => [path, baseId]));
  const removals = steps.filter((step) => !step.theirs);
  const deletable = (base && options.join ? [] : removals).flatMap(({ path, baseId: shared }) => {
    const baseId = waiting.has(path) ? waiting.get(path) : shared;
    return baseId ? { path, baseId } : [];
  });
  const deleted = await applyDeletions(repository, deletable);

  const arrivals = steps.filter((step) => step.theirs).map((step) => setAside(workspace.root, step, theirs));
  const commit = await mergeCommit(repository, tip, [...removals, ...arrivals]);
  addIncoming(workspace, commit, arrivals);
  await moveHead(repository, commit);
  return [...deleted, ...(await applyIncoming(repository, options.signal))];
}
