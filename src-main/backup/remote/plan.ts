// Decides what a remote commit changes here, or that it must not be taken in.
import { isUnfitForWindows } from '../../platform/windows-names.ts';
import { foldName, RITUAL_FILE, standardFile, standardFiles } from '../../workspace/file-map.ts';
import { templateOf } from '../../workspace/seed.ts';
import { blobId } from '../objects.ts';
import { RemoteError } from './transport.ts';
import { isSame, type Tree, type TreeEntry } from './tree.ts';

export interface Step {
  path: string;
  /** The blob that both sides grew from. */
  baseId?: string;
  /** Absent: it was deleted there. */
  theirs?: TreeEntry;
}

export const diverged = (what: string) =>
  new RemoteError(
    'diverged',
    `${what} Sync has stopped, and your files here are untouched. To keep the files of both, join them under ` +
      `Backup, or with "apus backup sync --join". Otherwise choose another, empty place.`,
  );

const holdsAnAgent = (tree: Tree) =>
  [...tree.keys()].some((path) => standardFile(path) || /^memory\//i.test(path));

/** `join` brings in what is new and deletes nothing. */
export function planMerge(base: Tree, mine: Tree, theirs: Tree, join: boolean): Step[] {
  if (!join && holdsAnAgent(base) && !holdsAnAgent(theirs))
    throw diverged("All of the agent's files have been deleted from the second copy.");
  return [...new Set([...base.keys(), ...theirs.keys()])]
    .map((path) => ({ path, baseId: base.get(path)?.id, theirs: theirs.get(path) }))
    .filter(({ path, theirs: entry }) => !isSame(entry, base.get(path)) && !isSame(entry, mine.get(path)));
}

async function untouchedTemplates(tree: Tree): Promise<Set<string>> {
  const seeded = standardFiles.filter((file) => file.required || file.starter).map(({ path }) => path);
  const found = new Set<string>();
  for (const path of [...seeded, '.gitignore']) {
    const id = tree.get(path)?.id;
    if (id && id === (await blobId(id.length === 64 ? 'sha256' : 'sha1', Buffer.from(templateOf(path)))))
      found.add(path);
  }
  return found;
}

// What a host offers to put in a new repository.
const isBoilerplate = (path: string) => /^((readme|licen[cs]e)(\.\w+)?|\.gitignore)$/i.test(path);

/** For histories with no commit in common. A template that no one has touched gives way to the other side. */
export async function planJoin(
  mine: Tree,
  theirs: Tree,
  { join, isFirst }: { join: boolean; isFirst: boolean },
): Promise<Step[]> {
  const [myTemplates, theirTemplates] = [await untouchedTemplates(mine), await untouchedTemplates(theirs)];
  const isAgent = holdsAnAgent(theirs);
  const isNewHere = isAgent && myTemplates.size === mine.size;
  const isNewThere = [...theirs.keys()].every((path) => theirTemplates.has(path) || isBoilerplate(path));
  if (!join && !isFirst) {
    throw new RemoteError(
      'other',
      'This computer has started a fresh history, unrelated to the old one that the second copy still holds, so sync ' +
        'has stopped. Connect a new, empty second copy, and delete the old one if it holds a secret.',
    );
  }
  if (!join && !isNewHere && !isNewThere)
    throw diverged('The second copy and this computer have unrelated histories, each with work of its own.');
  const myNames = new Set([...mine.keys()].map(foldName));
  return [...new Set([...myTemplates, ...theirs.keys()])].flatMap((path): Step | [] => {
    const entry = theirs.get(path);
    if (isSame(entry, mine.get(path))) return [];
    if (!entry && (!isAgent || path === '.gitignore')) return [];
    if (myTemplates.has(path) && isAgent) return { path, baseId: mine.get(path)?.id, theirs: entry };
    // A ritual that is over here never comes back.
    const isOver = path === RITUAL_FILE && holdsAnAgent(mine);
    if (isOver || (theirTemplates.has(path) && myNames.has(foldName(path)))) return [];
    return { path, theirs: entry };
  });
}

// Any spelling that some system takes for git's own folder or for a way out, and bytes that are not UTF-8.
const isUnsafeName = (name: string) =>
  /^(\.{0,2}|(\.git|git~\d)[. ]*(:.*)?)$|\uFFFD/i.test(name.replace(/\p{Cf}/gu, ''));

/** Git cannot hold such a name, so it could only be dropped. Nothing is, unasked. */
export function checkNames(steps: Step[]): void {
  const unfit =
    process.platform === 'win32' && steps.find(({ path, theirs }) => theirs && isUnfitForWindows(path));
  if (unfit)
    throw new RemoteError(
      'other',
      `The second copy holds ${JSON.stringify(unfit.path)}, a name that Windows cannot use, so nothing was taken ` +
        'from it. Rename that file on the computer that made it.',
    );
  const unsafe = steps.find(({ path }) => path.split(/[/\\]/).some(isUnsafeName));
  if (!unsafe) return;
  throw new RemoteError(
    'other',
    `The second copy holds a file named ${JSON.stringify(unsafe.path)}, which is not safe to write, so nothing was ` +
      `taken from it. Remove that file there, and check who has access.`,
  );
}
