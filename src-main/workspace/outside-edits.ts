// Where the disk differs from the baselines. Each difference waits, under an id, until the owner answers.
import type { OutsideEdit } from '../contract/history.ts';
import type { Steps } from '../contract/steps.ts';
import { sha256 } from '../platform/text.ts';
import { baselineLinks, isWatchedName, listBaselines, setBaseline, type Baseline } from './baselines.ts';
import { foldName } from './file-map.ts';
import { hasVanished } from './presence.ts';
import { nextReviewId } from './proposals.ts';
import { foldersAbove } from './put-entry.ts';
import { isAdopted, lastChangeId } from './records.ts';
import { runningCommands } from './running-commands.ts';
import { urgently } from './slices.ts';
import { closingAbandoned, look, lookAt } from './sweep.ts';
import { markOf, reading, readWatched, UNREADABLE, type Watched } from './watched.ts';
import type { Workspace } from './workspace.ts';

export interface Drift {
  path: string;
  baseline?: Baseline;
  now?: Baseline;
}

export type StoredEdit = Omit<OutsideEdit, 'files'> & { fingerprint: string; told: number };

const linkChanged = ({ baseline, now }: Drift) => (baseline?.link ?? null) !== (now?.link ?? null);

/** One group for each answer: a link goes with the files in its place, and a name with its other spellings. */
export function driftsOf(workspace: Workspace, { states }: Watched): Map<string, Drift[]> {
  const baselines = new Map(listBaselines(workspace).map((baseline) => [baseline.path, baseline]));
  const ledTo = new Set([...states.values()].map(({ leadsTo }) => leadsTo));
  const isWatched = (path: string) =>
    states.has(path) ||
    isWatchedName(path) ||
    foldName(path) === 'cron' ||
    [...foldersAbove(path), path].some((place) => ledTo.has(place));
  const drifts = [...new Set([...baselines.keys(), ...states.keys()])]
    .map((path) => ({ path, baseline: baselines.get(path), now: states.get(path) }))
    .filter((drift) => linkChanged(drift) || drift.baseline?.hash !== drift.now?.hash)
    .filter(({ path }) => isWatched(path));
  const relinked = new Set(drifts.filter(linkChanged).map(({ path }) => path));
  return Map.groupBy(drifts, ({ path }) =>
    foldName(foldersAbove(path).find((folder) => relinked.has(folder)) ?? path),
  );
}

export function describeDrifts(
  { database, id }: Workspace,
  drifts: Drift[],
): Omit<StoredEdit, 'id' | 'told'> {
  const main = (drifts.find(linkChanged) ?? drifts.find(({ baseline }) => baseline) ?? drifts[0]) as Drift;
  const lastChanges = drifts.map(({ path }) =>
    database.get<{ id: number; author: 'outside' | 'sync'; at: string }>(
      `SELECT id, author, at FROM changes WHERE workspace_id = ? AND path = ? AND author IN ('outside', 'sync')
       ORDER BY id DESC LIMIT 1`,
      ...[id, path],
    ),
  );
  const { path, baseline, now } = main;
  const last = linkChanged(main) ? undefined : lastChanges[drifts.indexOf(main)];
  const plainKind = !baseline ? 'created' : now ? 'edited' : drifts.length > 1 ? 'renamed' : 'deleted';
  // A later write through the ledger is no new outside edit, so the file's hash is not part of this.
  const facts = drifts.map((each, at) => [
    each.path,
    each.now?.link,
    each.now?.hash === UNREADABLE,
    lastChanges[at]?.id,
  ]);
  return {
    path,
    kind: linkChanged(main) && now ? 'relinked' : plainKind,
    author: last?.author ?? 'outside',
    at: last?.at ?? new Date().toISOString(),
    fingerprint: sha256(JSON.stringify(facts)),
  };
}

export const storedEdits = ({ database, id }: Workspace) =>
  database.all<StoredEdit & { name: string }>(
    'SELECT * FROM outside_edits WHERE workspace_id = ? ORDER BY id DESC',
    id,
  );

/** Reads the disk ahead of a transaction, in which the function that it gives is called. A write since means reading again. */
export function* readingAhead(workspace: Workspace): Steps<() => Watched> {
  const { database } = workspace;
  let before = lastChangeId(database);
  let watched = yield* reading(workspace);
  yield;
  // Keeping the bytes of many edits would be most of the transaction.
  yield* lookAt(
    workspace,
    [...driftsOf(workspace, watched).values()].flat().map(({ path }) => path),
  );
  if (lastChangeId(database) !== before)
    [before, watched] = [lastChangeId(database), yield* reading(workspace)];
  return () => (lastChangeId(database) === before ? watched : readWatched(workspace));
}

/** Brings the waiting edits in line with the disk. Call it in a transaction, so that no write is half done. */
export function compare(workspace: Workspace, watched: Watched): Map<string, Drift[]> {
  const { database, id } = workspace;
  const groups = driftsOf(workspace, watched);
  const stored = new Map(storedEdits(workspace).map((edit) => [edit.name, edit]));
  for (const [name, drifts] of groups) {
    for (const { path } of drifts) look(workspace, path);
    const { path, kind, author, at, fingerprint } = describeDrifts(workspace, drifts);
    if (stored.get(name)?.fingerprint === fingerprint) continue;
    database.run(
      'INSERT OR REPLACE INTO outside_edits VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)',
      ...[nextReviewId(workspace), id, name, path, kind, author, at, fingerprint],
    );
  }
  for (const [name, edit] of stored)
    if (!groups.has(name)) database.run('DELETE FROM outside_edits WHERE id = ?', edit.id);
  // What a link no longer leads to needs no baseline.
  for (const baseline of groups.size === 0 && stored.size > 0 ? listBaselines(workspace) : []) {
    if (!watched.states.has(baseline.path)) setBaseline(workspace, { ...baseline, hash: null, link: null });
  }
  return groups;
}

interface Look {
  /** What decides which files are watched. */
  reach: string;
  marks: [string, string][];
  /** How many edits waited. A damaged database may lose some, though no file has moved. */
  waiting: number;
}
const lastLooks = new WeakMap<object, Map<number, Look>>();

function* isAsItWas(marks: Look['marks']): Steps<boolean> {
  for (const [file, mark] of marks) {
    if (markOf(file) !== mark) return false;
    yield;
  }
  return true;
}

function* comparing(workspace: Workspace): Steps<Watched['marks']> {
  // What a running command does to these files is not in force, and will be taken back.
  const isComparable = () =>
    isAdopted(workspace) && runningCommands(workspace).length === 0 && !hasVanished(workspace);
  if (!isComparable()) return undefined;
  const read = yield* readingAhead(workspace);
  yield;
  return workspace.database.transaction(() => {
    if (!isComparable()) return undefined;
    const watched = read();
    compare(workspace, watched);
    return watched.marks;
  });
}

/** Newest first. While nothing has moved, this costs one `stat` for each watched file and folder. */
export function* findingEdits(workspace: Workspace): Steps<(StoredEdit & { name: string })[]> {
  const { database, id, root } = workspace;
  yield* closingAbandoned(workspace);
  const looks = lastLooks.get(database) ?? new Map<number, Look>();
  lastLooks.set(database, looks);
  const trusted = database.all('SELECT target FROM trusted_targets WHERE workspace_id = ?', id);
  const reach = JSON.stringify([root, baselineLinks(workspace), trusted]);
  const last = looks.get(id);
  if (last?.reach === reach && (yield* isAsItWas(last.marks))) {
    const edits = storedEdits(workspace);
    if (edits.length === last.waiting) return edits;
  }
  looks.delete(id);
  const marks = yield* comparing(workspace);
  const edits = storedEdits(workspace);
  if (marks) looks.set(id, { reach, marks: [...marks], waiting: edits.length });
  return edits;
}

export const waitingEdits = (workspace: Workspace) => urgently(findingEdits(workspace));
