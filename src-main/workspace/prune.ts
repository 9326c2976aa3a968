// Keeps the ledger within its retention. It runs before a sweep when it is due, never on a timer or in a turn.
import { DAY_MS } from '../contract/duration.ts';
import { retention } from '../contract/history-words.ts';
import type { Steps } from '../contract/steps.ts';
import { SLICE_MS } from '../platform/pace.ts';
import type { Database } from '../platform/sqlite.ts';
import { isMemory, isStanding } from './file-map.ts';
import type { ProposedWrite } from './proposals.ts';
import { lastChangeId } from './records.ts';

const BELIEVED_GAP_MS = 7 * DAY_MS;
const DUE_AFTER_BYTES = 32 * 1024 * 1024;
const PAGE_ROWS = 200;
const PAGES_AT_ONCE = 500;

const pragma = (database: Database, name: string) =>
  database.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
const sizeOf = (database: Database) => pragma(database, 'page_count') * pragma(database, 'page_size');

interface Row {
  id: number;
  workspace_id: number;
  path: string;
  before_hash: string | null;
  after_hash: string | null;
  turn_id: string | null;
  at: string;
  isWatched: number;
}

/** The size of a version, unless a file still holds it. */
const oldBytes = (database: Database, hash: string) =>
  database.get<{ size: number }>(
    'SELECT length(bytes) AS size FROM blobs WHERE hash = @hash AND NOT EXISTS (SELECT 1 FROM files WHERE hash = @hash)',
    { hash },
  )?.size ?? 0;

/** A change is no older than the one before it, whatever a clock that was set back said at the time. */
function firstChangeWithin(database: Database, days: number, nowMs: number): number {
  const times = [nowMs - days * DAY_MS, Math.max(nowMs, Date.now())].map((ms) => new Date(ms).toISOString());
  const first = 'SELECT id FROM changes WHERE at BETWEEN ? AND ? ORDER BY id LIMIT 1';
  return database.get<{ id: number }>(first, ...times)?.id ?? Infinity;
}

/** Drops the changes that are past the retention, and gives the versions that the rest need. */
function* dropOldChanges(
  database: Database,
  newest: number,
  maxBytes: number,
  nowMs: number,
): Steps<Set<string>> {
  const [firstOfToday, firstKept] = [
    firstChangeWithin(database, 1, nowMs),
    firstChangeWithin(database, retention.days, nowMs),
  ];
  const needed = new Set<string>();
  const counts = new Map<string, number>();
  let total = 0;
  const isKept = (row: Row) => {
    const key = `${row.workspace_id}/${row.path}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    const isGuarded = row.isWatched || isStanding(row.path) || isMemory(row.path);
    const ageMs = nowMs - Date.parse(row.at);
    const isSafe =
      ageMs < DAY_MS || row.id >= firstOfToday || (isGuarded && (counts.get(key) ?? 0) <= retention.versions);
    const hashes = [row.before_hash, row.after_hash].filter(
      (hash): hash is string => !!hash && !needed.has(hash),
    );
    for (const hash of hashes) total += oldBytes(database, hash);
    const isExpired = ageMs > retention.days * DAY_MS && row.id < firstKept;
    if (!isSafe && (isExpired || total > maxBytes)) return false;
    for (const hash of hashes) needed.add(hash);
    return true;
  };
  for (let before: number | undefined = newest + 1; before !== undefined; yield) {
    const page: Row[] = database.all(
      `SELECT *, EXISTS (SELECT 1 FROM baselines WHERE workspace_id = changes.workspace_id AND path = changes.path)
       AS isWatched FROM changes WHERE id < ? ORDER BY id DESC LIMIT ?`,
      ...[before, PAGE_ROWS],
    );
    const old = page.filter((row) => !isKept(row));
    before = page.at(-1)?.id;
    if (old.length === 0) continue;
    database.transaction(() => {
      for (const { id } of old) database.run('DELETE FROM changes WHERE id = ?', id);
      for (const turnId of new Set(old.flatMap((row) => row.turn_id ?? []))) {
        database.run('UPDATE changes SET turn_pruned = 1 WHERE turn_id = ? AND NOT turn_pruned', turnId);
      }
    });
  }
  return needed;
}

/** Asked anew in each transaction, since other processes go on writing. */
function inUse(database: Database, newest: number): Set<string | null | undefined> {
  const rows = database.all<{ hash: string | null }>(
    `SELECT hash FROM baselines UNION ALL SELECT before_hash FROM changes WHERE id > @newest
     UNION ALL SELECT after_hash FROM changes WHERE id > @newest`,
    { newest },
  );
  const proposed = database
    .all<{ writes: string }>('SELECT writes FROM proposals')
    .flatMap(({ writes }) => JSON.parse(writes) as ProposedWrite[]);
  return new Set([
    ...rows.map(({ hash }) => hash),
    ...proposed.flatMap(({ hash, baseHash }) => [hash, baseHash]),
  ]);
}

function* dropUnusedVersions(database: Database, newest: number, needed: Set<string>): Steps {
  for (let after: string | undefined = ''; after !== undefined; yield) {
    const page: { hash: string }[] = database.all(
      'SELECT hash FROM blobs WHERE hash > ? ORDER BY hash LIMIT ?',
      after,
      PAGE_ROWS,
    );
    after = page.at(-1)?.hash;
    for (const unused = page.filter(({ hash }) => !needed.has(hash)); unused.length > 0; yield) {
      database.transaction(() => {
        const used = inUse(database, newest);
        const until = performance.now() + SLICE_MS;
        do {
          const { hash } = unused.pop() as { hash: string };
          if (used.has(hash)) continue;
          database.run(
            'DELETE FROM blobs WHERE hash = @hash AND NOT EXISTS (SELECT 1 FROM files WHERE hash = @hash)',
            { hash },
          );
        } while (unused.length > 0 && performance.now() < until);
      });
    }
  }
}

function* freeDisk(database: Database): Steps {
  // The switch needs a VACUUM. The first pruning comes before the first sweep, while the database is empty.
  if (pragma(database, 'auto_vacuum') === 0) {
    database.run('PRAGMA auto_vacuum = INCREMENTAL');
    database.run('VACUUM');
  }
  const free = pragma(database, 'freelist_count');
  for (let left = free; left > 0; left -= PAGES_AT_ONCE, yield) {
    database.transaction(() => {
      for (let page = 0; page < Math.min(left, PAGES_AT_ONCE); page++)
        database.run('PRAGMA incremental_vacuum(1)');
    });
  }
  if (free > 0) database.get('PRAGMA wal_checkpoint(PASSIVE)');
}

const lastPruning = (database: Database) =>
  database.get<{ at_ms: number; bytes: number }>('SELECT at_ms, bytes FROM pruning');

export function* prune(database: Database, maxBytes = retention.megabytes * 1e6): Steps {
  const noteDone = () =>
    database.run('INSERT OR REPLACE INTO pruning VALUES (1, ?, ?)', Date.now(), sizeOf(database));
  // After a long gap the clock may be wrong, so nothing ages until the next pruning finds it still there.
  const lastMs = lastPruning(database)?.at_ms ?? Date.now();
  const nowMs = Date.now() - lastMs > BELIEVED_GAP_MS ? lastMs : Date.now();
  // Noted at the start too, so that two sweeps do not both do it.
  noteDone();
  const newest = lastChangeId(database);
  yield* dropUnusedVersions(database, newest, yield* dropOldChanges(database, newest, maxBytes, nowMs));
  yield* freeDisk(database);
  noteDone();
}

export function isPruningDue(database: Database): boolean {
  const last = lastPruning(database);
  return (
    !last || Math.abs(Date.now() - last.at_ms) > DAY_MS || sizeOf(database) - last.bytes > DUE_AFTER_BYTES
  );
}
