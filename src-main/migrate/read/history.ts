// A workspace's commits. Git never runs in the source, and never reads its config, hooks or index.
import * as fs from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { gitIn } from '../../backup/git.ts';
import { linesOf } from '../../backup/objects.ts';
import { resolveRef } from '../../backup/repository.ts';
import { ApusError } from '../../contract/error.ts';
import { withScratch } from './scratch.ts';

export interface History {
  /** A bare repository that borrows the source's objects. Write no object to it: git would touch theirs. */
  view: string;
  head: string;
  isShallow: boolean;
  /** Branches, tags and the stash, which stay behind. */
  otherRefs: string[];
}

const kindOf = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false });

/** Undefined if there is no commit. */
export async function withHistory<Result>(workspace: string, use: (history: History) => Promise<Result>) {
  const gitFolder = join(workspace, '.git');
  if (!kindOf(gitFolder)) return undefined;
  if (!kindOf(gitFolder)?.isDirectory() || kindOf(join(gitFolder, 'objects'))?.isSymbolicLink())
    throw new ApusError('git_failed', 'It only points to a repository that lies elsewhere.');
  if (kindOf(join(gitFolder, 'reftable')))
    throw new ApusError('git_failed', 'It keeps its branches in git’s reftable format, which is not read.');
  if (!kindOf(join(gitFolder, 'HEAD')) || !kindOf(join(gitFolder, 'objects'))) return undefined;
  return withScratch(async (view) => {
    for (const folder of ['objects/info', 'refs']) fs.mkdirSync(join(view, folder), { recursive: true });
    fs.writeFileSync(join(view, 'objects/info/alternates'), `${join(gitFolder, 'objects')}\n`);
    const filter = (path: string) => !!(kindOf(path)?.isFile() || kindOf(path)?.isDirectory());
    for (const name of ['HEAD', 'refs', 'packed-refs', 'shallow'])
      await cp(join(gitFolder, name), join(view, name), { recursive: true, filter });
    const git = gitIn(view);
    const head = await resolveRef(git, 'HEAD');
    const current = (await git(['symbolic-ref', '--quiet', 'HEAD'], { mayAnswerNo: true })).trim();
    const otherRefs = linesOf(
      await git(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/tags', 'refs/stash']),
    )
      .filter((ref) => ref !== current)
      .map((ref) => ref.replace(/^refs\/((heads|tags)\/)?/, ''));
    if (!head && otherRefs.length > 0)
      throw new ApusError('git_failed', 'Its current branch has no commit. Check out the one that you want.');
    if (!head) return undefined;
    for (const name of ['HEAD', 'refs', 'packed-refs'])
      await rm(join(view, name), { recursive: true, force: true });
    fs.mkdirSync(join(view, 'refs'));
    fs.writeFileSync(join(view, 'HEAD'), `${head}\n`);
    return use({ view, head, isShallow: !!kindOf(join(view, 'shallow')), otherRefs });
  });
}
