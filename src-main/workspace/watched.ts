// Reads from the disk the state of every file that has, or should have, a baseline.
import { lstatSync, statSync, type Dirent, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import { atOnce, type Steps } from '../contract/steps.ts';
import { settledStamp } from '../platform/files.ts';
import { recent } from '../platform/recent.ts';
import { baselineLinks, isWatchedName, setBaseline, type Baseline } from './baselines.ts';
import { foldName } from './file-map.ts';
import { entryAt, linkAt } from './guarded.ts';
import { locateIfAllowed } from './locate-if-allowed.ts';
import { knownFile, remember } from './records.ts';
import { takeSnapshot } from './snapshot.ts';
import { entriesOf, isSkipped } from './walk.ts';
import { isForeign, type Workspace } from './workspace.ts';

export const UNREADABLE = 'unreadable';

function statsBy(stat: typeof lstatSync, file: string): Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** No program can set a file's ctime, so no edit keeps this as it was. */
const asMark = (stats: Stats | undefined) => (stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '');
export const markOf = (file: string) => asMark(statsBy(statSync, file));

/** A file's hash, or a folder's identity and entries. It holds for as long as the mark does. */
type Sight = { mark: string } & ({ hash: string | null } | { identity: string; entries: Dirent[] });
const lastSights = recent<Map<string, Sight>>(20);

export interface Watched {
  states: Map<string, Baseline>;
  /** Each file and folder that was looked at. Undefined if one is too fresh for its mark to be relied on. */
  marks: Map<string, string> | undefined;
}

function hashAt(workspace: Workspace, path: string, stamp: string | undefined): string | null {
  const known = knownFile(workspace, path);
  if (stamp && known?.stamp === stamp) return known.hash;
  try {
    return takeSnapshot({ path, real: join(workspace.root, path) })?.hash ?? null;
  } catch {
    return UNREADABLE;
  }
}

/** A link is followed only if it is the one in the baseline, or `alsoFollows` says so. */
export function* reading(
  workspace: Workspace,
  alsoFollows: (link: string) => boolean = () => false,
): Steps<Watched> {
  const { root, database, id } = workspace;
  const found: Watched = { states: new Map(), marks: new Map() };
  const accepted = new Map(baselineLinks(workspace).map((baseline) => [baseline.path, baseline]));
  const seenFolders = new Set<string>();

  const [before, sights] = [lastSights.get(root), new Map<string, Sight>()];

  /** Undefined for a link that is not followed, or whose target has been visited in its place. */
  function* lookAnew(state: Baseline, file: string, mark: string): Steps<Sight | undefined> {
    const { path } = state;
    let stats = entryAt(workspace, path);
    if (path && stats?.isSymbolicLink()) {
      state.link = linkAt(workspace, path) ?? null;
      found.states.set(path, state);
      const location = locateIfAllowed(workspace, path);
      if (location && location.ledgerPath !== path) state.leadsTo = location.ledgerPath;
      const baseline = accepted.get(path);
      if (baseline?.link !== state.link && !alsoFollows(path)) return;
      // The place that it led to stays watched, even if that has gone or become a link itself.
      if (baseline?.leadsTo && baseline.link === state.link) {
        yield* visit(baseline.leadsTo);
        if (!location || linkAt(workspace, baseline.leadsTo)) return void (state.leadsTo = baseline.leadsTo);
      }
      if (!location) return;
      if (state.leadsTo) return void (yield* visit(state.leadsTo));
      stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    }
    const stamp = stats && settledStamp(stats);
    if (stats && !stamp) found.marks = undefined;
    if (!stats?.isFile() && !stats?.isDirectory()) return;
    const sight = stats.isFile()
      ? { mark, hash: hashAt(workspace, path, stamp) }
      : { mark, identity: `${stats.dev}:${stats.ino}`, entries: entriesOf(workspace, path) };
    const hasFailed = sight.hash === UNREADABLE || sight.entries?.length === 0;
    if (stamp && !state.link && !hasFailed) sights.set(path, sight);
    return sight;
  }

  function* visit(path: string, isWanted: (child: string) => boolean = () => true): Steps {
    if (found.states.has(path)) return;
    const file = path && sep === '/' ? `${root}/${path}` : join(root, path);
    const own = statsBy(lstatSync, file);
    const mark = own?.isSymbolicLink() ? markOf(file) : asMark(own);
    found.marks?.set(file, mark);
    const state: Baseline = { path, hash: null, link: null, leadsTo: null };
    const known = own?.isSymbolicLink() ? undefined : before?.get(path);
    if (known?.mark === mark) sights.set(path, known);
    const sight = known?.mark === mark ? known : yield* lookAnew(state, file, mark);
    if (!sight) return;
    if ('hash' in sight) return void found.states.set(path, { ...state, hash: sight.hash });
    if (seenFolders.has(sight.identity)) return;
    if (path && workspace.foreign.includes(file) && isForeign(workspace, file)) return;
    seenFolders.add(sight.identity);
    for (const entry of sight.entries) {
      const child = path ? `${path}/${entry.name}` : entry.name;
      if (!path && foldName(child) === 'cron' && !entry.isFile()) yield* visit(child, isWatchedName);
      else if (isWanted(child) && !isSkipped(path, entry)) yield* visit(child);
    }
    yield;
  }

  yield* visit('', isWatchedName);
  const gitRules = database.all<{ path: string }>(
    `SELECT path FROM files INDEXED BY git_rules WHERE workspace_id = @id AND path LIKE '%/.git%'
     UNION SELECT path FROM baselines WHERE workspace_id = @id AND path LIKE '%/.git%'`,
    { id },
  );
  for (const { path } of gitRules) if (isWatchedName(path)) yield* visit(path);
  lastSights.set(root, sights);
  return found;
}

export const readWatched = (...how: Parameters<typeof reading>) => atOnce(reading(...how));

/** Makes what is there now the baseline, and keeps its bytes. Call it in a transaction. */
export function takeAsBaseline(workspace: Workspace, state: Baseline): void {
  const { path, hash } = state;
  if (hash && hash !== UNREADABLE && !knownFile(workspace, path)) {
    remember(workspace, path, takeSnapshot({ path, real: join(workspace.root, path) }));
  }
  setBaseline(workspace, state);
}

/** Accepts a link, and what it leads to unless that was watched already. Call it in a transaction. */
export function acceptLink(workspace: Workspace, path: string): void {
  setBaseline(workspace, { path, hash: null, link: null, leadsTo: null });
  const before = readWatched(workspace).states;
  for (const state of readWatched(workspace, (link) => link === path || !before.has(link)).states.values()) {
    if (state.path === path || !before.has(state.path)) takeAsBaseline(workspace, state);
  }
}

/** The first sight of a folder, or of one that was just restored, sets every baseline. */
export function adoptBaselines(workspace: Workspace): void {
  const { database, id } = workspace;
  database.transaction(() => {
    for (const table of ['baselines', 'outside_edits'])
      database.run(`DELETE FROM ${table} WHERE workspace_id = ?`, id);
    for (const state of readWatched(workspace, () => true).states.values()) takeAsBaseline(workspace, state);
    database.run('UPDATE workspaces SET adopted = 1 WHERE id = ?', id);
  });
}
