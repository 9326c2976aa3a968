import { constants, copyFileSync, lstatSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { ApusError } from '../../contract/error.ts';
import { errorCode, explained, ifPresent, statIfPresent } from '../../platform/files.ts';
import { isInside, makeFolder, resolveUserPath } from '../../platform/paths.ts';
import { changeFile } from '../../workspace/ledger.ts';
import { deleteOrPropose, moveOrPropose, type Outcome } from '../../workspace/move-and-delete.ts';
import { leadsToStanding } from '../../workspace/review-rules.ts';
import { takeSnapshot } from '../../workspace/snapshot.ts';
import { reachOf, type Reach } from '../reach.ts';
import { findTarget, type Target } from './target.ts';
import { noSuchFile, seenName } from './text.ts';
import { defineTool, proposed, type ToolScope } from './tool.ts';

const MAX_FILES = 200;

const isFolder = ({ real }: Target) => statIfPresent(real)?.isDirectory() ?? false;

function findSource(reach: Reach, name: string): Target {
  const target = findTarget(reach, name, 'write');
  // Acting through a link would take the file that it points to, and leave the link.
  if (ifPresent(() => lstatSync(resolveUserPath(name, reach.cwd)))?.isSymbolicLink())
    throw new ApusError('forbidden', `${target.path} is a link, so it was left alone.`);
  if (!statIfPresent(target.real)) throw noSuchFile(target);
  if ([reach.cwd, reach.workspace.root].some((folder) => isInside(target.real, folder)))
    throw new ApusError('forbidden', `${target.path} is a folder that you work in, so it was left alone.`);
  return target;
}

/** Every file and folder in a source, innermost first. All are judged before any is touched. */
function contentsOf(reach: Reach, source: Target, found: Target[] = []): Target[] {
  const names = isFolder(source) ? explained('read', source.path, () => readdirSync(source.real)) : [];
  for (const name of names) contentsOf(reach, findSource(reach, join(source.real, name)), found);
  if (found.push(source) > MAX_FILES)
    throw new ApusError('too_large', `That is more than ${MAX_FILES} files, so nothing was done. Use exec.`);
  return found;
}

/** One that still holds a file, whose change waits for the owner, stays. */
function removeIfEmpty({ path, real }: Target): Outcome {
  if (readdirSync(real).length === 0) explained('delete', path, () => rmdirSync(real));
  return 'done';
}

function deleteOne({ workspace, by }: ToolScope, target: Target): Outcome {
  if (isFolder(target)) return removeIfEmpty(target);
  if (target.location) return deleteOrPropose(workspace, target.location.path, by);
  explained('delete', target.path, () => rmSync(target.real));
  return 'done';
}

const taken = ({ path }: Target) =>
  new ApusError('conflict', `${path} already exists, so nothing was moved.`);

function moveOne(scope: ToolScope, from: Target, to: Target): Outcome {
  const { workspace, by } = scope;
  if (isFolder(from)) {
    if (readdirSync(from.real).length === 0) makeFolder(to.real);
    return removeIfEmpty(from);
  }
  if (from.location && to.location) return moveOrPropose(workspace, from.location.path, to.location.path, by);
  if (to.location) {
    if (leadsToStanding(workspace, to.location))
      throw new ApusError('forbidden', `${to.path} would be an instruction. Propose it with write instead.`);
    const bytes = takeSnapshot(from)?.bytes;
    if (!bytes) throw new ApusError('too_large', `${from.path} is too large to move this way. Use exec.`);
    changeFile(workspace, to.location, by, (current) => {
      if (current) throw taken(to);
      return bytes;
    });
    return deleteOne(scope, from);
  }
  makeFolder(dirname(to.real));
  try {
    if (!from.location) return (renameSync(from.real, to.real), 'done');
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
  }
  if (!statIfPresent(from.real)?.isFile()) throw noSuchFile(from);
  copyFileSync(from.real, to.real, constants.COPYFILE_EXCL);
  return deleteOne(scope, from);
}

export const move = defineTool({
  kind: 'writing',
  description: 'Move or rename a file or folder.',
  input: z.object({ from: z.string(), to: z.string() }),
  async run({ from, to }, scope) {
    const reach = await reachOf(scope);
    const source = findSource(reach, from);
    const named = findTarget(reach, to, 'write');
    const isInto = isFolder(named) || (/[\\/]$/.test(to) && !isFolder(source));
    const goal = isInto ? findTarget(reach, join(named.real, basename(source.real)), 'write') : named;
    if (statIfPresent(goal.real)) throw taken(goal);
    if (isInside(source.real, goal.real))
      throw new ApusError('invalid_input', `${source.path} cannot be moved into itself.`);
    const pairs = contentsOf(reach, source).map((each) => {
      const rest = each.real.slice(source.real.length);
      return [each, rest ? findTarget(reach, goal.real + rest, 'write') : goal] as const;
    });
    const outcomes = pairs.map((pair) => explained('move', pair[0].path, () => moveOne(scope, ...pair)));
    const hash = scope.seen.get(seenName(source));
    if (hash) scope.seen.set(seenName(goal), hash);
    return outcomes.includes('proposed')
      ? proposed(scope, source.path)
      : `Moved ${source.path} to ${goal.path}.`;
  },
});

export const remove = defineTool({
  kind: 'writing',
  description: 'Delete a file or folder.',
  input: z.object({ path: z.string() }),
  async run({ path }, scope) {
    const reach = await reachOf(scope);
    const source = findSource(reach, path);
    const contents = contentsOf(reach, source);
    if (!source.location && contents.length > 1) {
      await scope.approve({
        question: 'Delete this folder and all in it? It is outside the workspace, so this cannot be undone.',
        detail: source.real,
        needs: [{ key: ['delete', source.real], allows: `The folder ${source.real} may be deleted` }],
      });
    }
    // Judged again, since the wait may have been long.
    const outcomes = contents.map(({ real }) => deleteOne(scope, findSource(reach, real)));
    return outcomes.includes('proposed') ? proposed(scope, source.path) : `Deleted ${source.path}.`;
  },
});
