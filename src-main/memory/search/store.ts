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

export interface Writer {
  add: (passage: Omit<Passage, 'id'>, terms: string) => void;
  drop: (id: number) => void;
}

/** A write that was worked out beforehand. */
export type Write = (writer: Writer) => void;

// FTS5 wipes each term of a dropped passage from its page. Past this many, rewriting all pages once is quicker.
const MAX_WIPED_PASSAGES = 30;
const MERGED_PAGES = 100;

const command = (database: Database, name: string, value: number) =>
  database.run('INSERT INTO search_terms (search_terms, rank) VALUES (?, ?)', name, BigInt(value));

/** Within a transaction. The terms of what `work` drops stay on the disk until the pages are merged. */
function withoutWiping(database: Database, work: () => void): void {
  command(database, 'secure-delete', 0);
  work();
  command(database, 'secure-delete', 1);
}

/** Within a transaction, before the conversations are deleted. That alone would do, but slowly for long ones. */
export function dropFromIndex(database: Database, conversations: string[]): void {
  const keys = JSON.stringify(conversations);
  const passages = `FROM search_passages
    WHERE turn IN (SELECT position FROM turns WHERE conversation IN (SELECT value FROM json_each(?)))`;
  if (database.all(`SELECT id ${passages}`, keys).length <= MAX_WIPED_PASSAGES) return;
  withoutWiping(database, () => database.run(`DELETE ${passages}`, keys));
  database.run(`INSERT INTO search_terms (search_terms) VALUES ('optimize')`);
}

/** Rewrites the terms' pages, which leaves out whatever has been dropped. */
export async function mergePages(database: Database): Promise<void> {
  const changes = () => database.get<{ count: number }>('SELECT total_changes() AS count')?.count ?? 0;
  // A negative number starts the merge of everything, and a merge with nothing to do counts as one change.
  for (let pages = -MERGED_PAGES; ; pages = MERGED_PAGES) {
    const before = changes();
    commitLightly(database, () => command(database, 'merge', pages));
    if (changes() - before < 2) return;
    await breathe();
  }
}

/** What a power cut takes from the index is read again, so a commit need not wait for the disk. */
function commitLightly(database: Database, work: () => void): void {
  database.run('PRAGMA synchronous = NORMAL');
  try {
    database.transaction(work);
  } finally {
    database.run('PRAGMA synchronous = FULL');
  }
}

function countTerms(terms: string): number {
  let count = 0;
  for (let at = 0; at < terms.length; at++) if (terms.charCodeAt(at) <= 32) count++;
  return count + 1;
}

export async function writeInSlices(database: Database, source: Iterable<Write>): Promise<void> {
  const writes: Write[] = [];
  const added: [id: number | bigint, terms: string][] = [];
  let dropped = 0;
  let needsMerge = false as boolean;
  const writer: Writer = {
    add({ path, turn, line, day, text }, terms) {
      const { lastInsertRowid } = database.run(
        'INSERT INTO search_passages (path, turn, line, day, term_count, text, terms) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[path, turn, line, day, countTerms(terms), text, terms],
      );
      added.push([lastInsertRowid, terms]);
    },
    drop: (id) => void (dropped += database.run('DELETE FROM search_passages WHERE id = ?', id).changes),
  };
  function writeSome(): void {
    const until = performance.now() + SLICE_MS;
    do writes.shift()?.(writer);
    while (writes.length > 0 && performance.now() < until);
    // Together and last, since FTS5 writes out a segment whenever another statement comes between.
    for (const row of added.splice(0))
      database.run('INSERT INTO search_terms (rowid, terms) VALUES (?, ?)', ...row);
  }
  async function flush(): Promise<void> {
    while (writes.length > 0) {
      await breathe();
      needsMerge = dropped > MAX_WIPED_PASSAGES;
      commitLightly(database, needsMerge ? () => withoutWiping(database, writeSome) : writeSome);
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
  if (needsMerge) await mergePages(database);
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
