// Writing to the index, in transactions so short that no turn waits on one.
import { withLock } from '../../platform/lock.ts';
import { rest, SLICE_MS } from '../../platform/pace.ts';
import { whileRebuilding } from '../../platform/rebuilding.ts';
import { fileOf, inThread, isLarge, longQuery } from '../../platform/sqlite-thread.ts';
import type { Database } from '../../platform/sqlite.ts';
import { unflushed } from '../../platform/unflushed.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Passage } from './passage.ts';

export interface Store {
  workspace: Workspace;
  /** The agent's own. */
  database: Database;
}

/** One writer at a time, in all processes. */
export const whileLocked = <Result>({ workspace }: Store, work: () => Promise<Result>) =>
  withLock(workspace.paths.lock(`search-${workspace.agent.id}`), work);

/** A write that was worked out beforehand. It may add passages, through `add`. */
export type Write = (add: (passage: Omit<Passage, 'id'>, terms: string) => void) => void;

/** SQLite's own default. */
const LOG_PAGES = 1000;
/** FTS5's own default. */
const AUTOMERGE_SEGMENTS = 4;
const MERGED_PAGES = 50;
/** Enough to keep up with what one slice writes. */
const MERGES_AFTER_A_SLICE = 4;
const CLEARED_AT_ONCE = 200;
const TERM_CHARS_AT_ONCE = 100_000;

const command = (database: Database, name: string, value: number) =>
  database.run('INSERT INTO search_terms (search_terms, rank) VALUES (?, ?)', name, BigInt(value));

/** Call it in a transaction. FTS5's own merging comes in bursts that are too long for a slice. */
function withSettings(database: Database, wipes: boolean, work: () => void): void {
  command(database, 'automerge', 0);
  if (!wipes) command(database, 'secure-delete', 0);
  work();
  if (!wipes) command(database, 'secure-delete', 1);
  command(database, 'automerge', AUTOMERGE_SEGMENTS);
}

/** False if there was nothing to merge. A negative number of pages starts the merge of everything. */
function mergeSome(database: Database, pages = MERGED_PAGES): Promise<boolean> {
  const changes = () => database.get<{ count: number }>('SELECT total_changes() AS count')?.count ?? 0;
  return commitLightly(database, () => {
    const before = changes();
    command(database, 'merge', pages);
    // A merge with nothing to do counts as one change.
    return changes() - before > 1;
  });
}

/** Rewrites the terms' pages, which leaves out whatever has been dropped. */
export async function mergePages(database: Database): Promise<void> {
  for (let more = await mergeSome(database, -MERGED_PAGES); more;) more = await mergeSome(database);
}

/**
 * One slice of work. What a power cut takes from the index is read again, so the commit need not wait for the disk.
 * Folding the log into the database does wait, so that is done apart.
 */
async function commitLightly<Result>(database: Database, work: () => Result): Promise<Result> {
  await rest();
  database.get('PRAGMA wal_autocheckpoint = 0');
  let result: Result;
  try {
    result = unflushed(database, () => database.transaction(work));
  } finally {
    database.get(`PRAGMA wal_autocheckpoint = ${LOG_PAGES}`);
  }
  const { log = 0, checkpointed = 0 } =
    database.get<Record<string, number>>('PRAGMA wal_checkpoint(NOOP)') ?? {};
  if (log - checkpointed >= LOG_PAGES) await longQuery(database, 'PRAGMA wal_checkpoint(PASSIVE)');
  return result;
}

function countTerms(terms: string): number {
  let count = 0;
  for (let at = 0; at < terms.length; at++) if (terms.charCodeAt(at) <= 32) count++;
  return count + 1;
}

/** Does as many as fit in a slice of time, and takes those off the list. */
function writeSome(database: Database, writes: Write[]): void {
  const added: [id: number | bigint, terms: string][] = [];
  let chars = 0;
  const until = performance.now() + SLICE_MS;
  do {
    writes.shift()?.(({ path, turn, line, day, text }, terms) => {
      const { lastInsertRowid } = database.run(
        'INSERT INTO search_passages (path, turn, line, day, term_count, text, terms) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[path, turn, line, day, countTerms(terms), text, terms],
      );
      added.push([lastInsertRowid, terms]);
      chars += terms.length;
    });
  } while (writes.length > 0 && chars < TERM_CHARS_AT_ONCE && performance.now() < until);
  // Together and last, since FTS5 writes out a segment whenever another statement comes between.
  for (const row of added) database.run('INSERT INTO search_terms (rowid, terms) VALUES (?, ?)', ...row);
}

/** Unless it `wipes`, which is slow, the terms of what it drops stay on the disk until the pages are merged. */
export async function writeInSlices(
  database: Database,
  source: Iterable<Write>,
  { wipes = false } = {},
): Promise<void> {
  const writes: Write[] = [];
  const write = () => writeSome(database, writes);
  async function flush(): Promise<void> {
    while (writes.length > 0) {
      await commitLightly(database, () => withSettings(database, wipes, write));
      for (let left = MERGES_AFTER_A_SLICE; left > 0 && (await mergeSome(database));) left--;
    }
    await rest();
  }
  let until = performance.now() + SLICE_MS;
  for (const each of source) {
    writes.push(each);
    if (performance.now() < until) continue;
    await flush();
    until = performance.now() + SLICE_MS;
  }
  await flush();
}

/** The terms go at once, which is far quicker than passage by passage. `finishClearing` takes the rest. */
export async function startClearing({ workspace, database }: Store): Promise<void> {
  const statements = [
    'INSERT INTO search_clearing DEFAULT VALUES',
    `INSERT INTO search_terms (search_terms) VALUES ('delete-all')`,
    'UPDATE search_files SET stamp = NULL',
    'INSERT OR IGNORE INTO search_unread SELECT position FROM turns',
  ];
  if (!isLarge(database)) return database.transaction(() => statements.forEach((sql) => database.run(sql)));
  const script = ['BEGIN IMMEDIATE', ...statements, 'COMMIT'].join(';');
  await whileRebuilding(workspace.paths, () => inThread(fileOf(database), script));
}

/** It does nothing unless a clearing has begun, perhaps in a process that was then killed. */
export async function finishClearing(database: Database): Promise<void> {
  while (database.get('SELECT 1 FROM search_clearing')) {
    await commitLightly(database, () => {
      if (database.run(`DELETE FROM search_passages LIMIT ${CLEARED_AT_ONCE}`).changes === 0)
        database.run('DELETE FROM search_clearing');
    });
  }
}
