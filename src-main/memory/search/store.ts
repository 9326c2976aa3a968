// Writing to the index, in transactions so short that no turn waits on one.
import { setImmediate as breathe } from 'node:timers/promises';
import { withLock } from '../../platform/lock.ts';
import type { Database } from '../../platform/sqlite.ts';
import { SLICE_MS } from '../../workspace/slices.ts';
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

function countTerms(terms: string): number {
  let count = 0;
  for (let at = 0; at < terms.length; at++) if (terms.charCodeAt(at) <= 32) count++;
  return count + 1;
}

/** Does as many as fit in a slice of time, and takes those off the list. */
function commit(database: Database, writes: Write[]): void {
  const added: [id: number | bigint, terms: string][] = [];
  const until = performance.now() + SLICE_MS;
  do {
    writes.shift()?.(({ path, turn, line, day, text }, terms) => {
      const { lastInsertRowid } = database.run(
        'INSERT INTO search_passages (path, turn, line, day, term_count, text, terms) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[path, turn, line, day, countTerms(terms), text, terms],
      );
      added.push([lastInsertRowid, terms]);
    });
  } while (writes.length > 0 && performance.now() < until);
  // Together and last, since FTS5 writes out a segment whenever another statement comes between.
  for (const row of added) database.run('INSERT INTO search_terms (rowid, terms) VALUES (?, ?)', ...row);
}

export async function writeInSlices(database: Database, source: Iterable<Write>): Promise<void> {
  const writes: Write[] = [];
  async function flush(): Promise<void> {
    while (writes.length > 0) {
      await breathe();
      // What a power cut takes from the index is read again, so a commit need not wait for the disk.
      database.run('PRAGMA synchronous = NORMAL');
      try {
        database.transaction(() => commit(database, writes));
      } finally {
        database.run('PRAGMA synchronous = FULL');
      }
    }
    await breathe();
  }
  let until = performance.now() + SLICE_MS;
  for (const write of source) {
    writes.push(write);
    if (performance.now() < until) continue;
    await flush();
    until = performance.now() + SLICE_MS;
  }
  await flush();
}

/** Nothing is lost: the next search reads everything again. */
export function clearIndex(database: Database): void {
  database.transaction(() => {
    // The terms go at once, which is far quicker than passage by passage.
    database.run('INSERT INTO search_clearing DEFAULT VALUES');
    database.run(`INSERT INTO search_terms (search_terms) VALUES ('delete-all')`);
    for (const table of ['passages', 'files', 'clearing']) database.run(`DELETE FROM search_${table}`);
    database.run('INSERT OR IGNORE INTO search_unread SELECT position FROM turns');
  });
}
