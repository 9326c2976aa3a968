// Records what changed outside the ledger, in slices short enough that nothing waits on them.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { atOnce, type Steps } from '../contract/steps.ts';
import { removeAbandoned } from '../platform/abandoned.ts';
import { stampOf, statIfPresent } from '../platform/files.ts';
import { logFailure } from '../platform/log.ts';
import { SLICE_MS } from '../platform/pace.ts';
import { afterRebuild } from '../platform/rebuilding.ts';
import { entryAt, guardOf, knownLinks } from './guarded.ts';
import { intentFiles } from './intents.ts';
import { mayHoldKeys } from './key-files.ts';
import { catchUp } from './ledger.ts';
import { locateIfAllowed } from './locate-if-allowed.ts';
import { hasVanished } from './presence.ts';
import { isPruningDue, prune } from './prune.ts';
import { foldersAbove } from './put-entry.ts';
import { isAdopted, knownFile } from './records.ts';
import { abandonedCommands, runningCommands } from './running-commands.ts';
import { inSlices } from './slices.ts';
import { takeSnapshot } from './snapshot.ts';
import { settle } from './take-back.ts';
import { survey, type Survey } from './walk.ts';
import { adoptBaselines, reading } from './watched.ts';
import type { Workspace } from './workspace.ts';

// No save takes this long, so a temporary file of this age was left by a crash, whoever has that process id now.
const LEFT_BEHIND_MS = 60_000;
const PAGE_ROWS = 500;

/** A file that cannot be read must not hide the others; doctor reports those that matter. */
function unlessUnreadable(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof ApusError || (error as NodeJS.ErrnoException).syscall)) throw error;
  }
}

/** Brings the ledger up to date with one name. Call it in a transaction. */
export const look = (workspace: Workspace, path: string) =>
  unlessUnreadable(() => {
    const known = knownFile(workspace, path);
    // The ledger makes no copy of a file of keys unless it is guarded, or about to be replaced.
    if (!known && mayHoldKeys(path) && !guardOf(workspace, path)) return;
    const stats = statIfPresent(join(workspace.root, path));
    if (stats && stampOf(stats) === known?.stamp) return;
    const location = stats?.isFile() ? locateIfAllowed(workspace, path) : undefined;
    // It has gone, was renamed to another letter case, or became a link.
    if (known && location?.ledgerPath !== path) catchUp(workspace, path, undefined);
    if (location) catchUp(workspace, location.ledgerPath, takeSnapshot(location));
  });

export function* lookAt(workspace: Workspace, paths: Iterable<string>): Steps {
  const waiting = [...paths].reverse();
  // A folder that has gone with its disk has not had its files deleted.
  while (waiting.length > 0 && !hasVanished(workspace)) {
    workspace.database.transaction(() => {
      const until = performance.now() + SLICE_MS;
      do look(workspace, waiting.pop() as string);
      while (waiting.length > 0 && performance.now() < until);
    });
    yield;
  }
}

/** False for a file that cannot be looked at, too. */
function hasStamp({ root }: Workspace, path: string, stamp: string | null): boolean {
  try {
    const stats = stamp && statIfPresent(`${root}/${path}`);
    return !!stats && stampOf(stats) === stamp;
  } catch {
    return false;
  }
}

/** Its `paths` are only those that were not just as the ledger knew them. */
function* lookAtAll(workspace: Workspace): Steps<Survey> {
  const found = yield* survey(workspace);
  const paths = new Set<string>();
  for (const path of found.paths) if (paths.add(path).size % PAGE_ROWS === 0) yield;
  for (let after: string | undefined = ''; after !== undefined; yield) {
    const page: { path: string; stamp: string | null }[] = workspace.database.all(
      'SELECT path, stamp FROM files WHERE workspace_id = ? AND path > ? ORDER BY path LIMIT ?',
      ...[workspace.id, after, PAGE_ROWS],
    );
    for (const { path, stamp } of page) {
      // One that the survey did not meet may lie behind a new link, with its old stamp.
      if (paths.has(path) && hasStamp(workspace, path, stamp)) paths.delete(path);
      else paths.add(path);
    }
    after = page.at(-1)?.path;
  }
  yield* lookAt(workspace, paths);
  return { ...found, paths: [...paths] };
}

const SETTLE_BATCH = 50;

function* closing(workspace: Workspace, commandId: number): Steps<number | undefined> {
  const { database } = workspace;
  database.run('UPDATE commands SET ended = 1 WHERE id = ?', commandId);
  const { paths, links: linksNow } = yield* lookAtAll(workspace);
  const links = knownLinks(workspace);
  const guarded = paths.filter((path) => guardOf(workspace, path, links));
  // A changed link and the files in its place are judged at one time.
  const linked = [...linksNow, ...links.map(({ path }) => path)];
  const isLinked = new Set(linked);
  const byLink = guarded.filter((path) => foldersAbove(path).some((folder) => isLinked.has(folder)));
  if (statIfPresent(workspace.root)) settle(workspace, [...linked, ...byLink]);
  for (let at = 0; at < guarded.length && statIfPresent(workspace.root); at += SETTLE_BATCH, yield) {
    settle(workspace, guarded.slice(at, at + SETTLE_BATCH));
  }
  const proposalId = runningCommands(workspace).find(({ id }) => id === commandId)?.proposalId;
  database.run('DELETE FROM commands WHERE id = ?', commandId);
  return proposalId ?? undefined;
}

/** Records what a command did, takes back what needs review, and gives the id of that proposal. */
export const closeCommand = (workspace: Workspace, commandId: number) =>
  inSlices(closing(workspace, commandId));

/** Finishes the record of any command whose process was killed. */
export function* closingAbandoned(workspace: Workspace): Steps {
  for (const { id, lock } of abandonedCommands(workspace)) {
    if (!statIfPresent(workspace.root)) return;
    yield* closing(workspace, id);
    rmSync(workspace.paths.lock(lock), { force: true });
  }
}

async function pruneIfDue({ database }: Workspace): Promise<void> {
  if (!isPruningDue(database)) return;
  await inSlices(prune(database)).catch((error: unknown) => logFailure('pruning the history', error));
}

export async function sweepPaths(workspace: Workspace, paths: Iterable<string>): Promise<void> {
  await afterRebuild(workspace.paths);
  await pruneIfDue(workspace);
  await inSlices(closingAbandoned(workspace));
  await inSlices(lookAt(workspace, paths));
}

export async function sweepAndSurvey(workspace: Workspace): Promise<Survey> {
  await inSlices(closingAbandoned(workspace));
  const intents = intentFiles(workspace);
  const found = await inSlices(lookAtAll(workspace));
  // What they were about is recorded now, unless the folder is away.
  if (!hasVanished(workspace)) for (const file of intents) rmSync(file, { force: true });
  for (const folder of new Set(found.temporary.map(dirname))) removeAbandoned(join(workspace.root, folder));
  for (const path of found.temporary) {
    unlessUnreadable(() => {
      const ageMs = Date.now() - Number(entryAt(workspace, path)?.ctimeMs);
      if (ageMs > LEFT_BEHIND_MS) rmSync(join(workspace.root, path), { force: true });
    });
  }
  // Adopting is one transaction, which is short once the files have been read.
  if (!isAdopted(workspace)) await inSlices(reading(workspace));
  adoptIfNew(workspace);
  return found;
}

function adoptIfNew(workspace: Workspace): void {
  if (!isAdopted(workspace) && statIfPresent(workspace.root)) {
    workspace.database.transaction(() => isAdopted(workspace) || adoptBaselines(workspace));
  }
}

/** For a folder that is in use before the ledger has seen it: until then, no outside edit would be noticed. */
export function adoptAtOnce(workspace: Workspace): void {
  atOnce(lookAtAll(workspace));
  adoptIfNew(workspace);
}

export async function sweep(workspace: Workspace): Promise<void> {
  await afterRebuild(workspace.paths);
  await pruneIfDue(workspace);
  await sweepAndSurvey(workspace);
}
