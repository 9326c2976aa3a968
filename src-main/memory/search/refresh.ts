// Brings the index up to date. Every search begins with it, so the index is never stale, and costs nothing between.
import { basename } from 'node:path';
import type { Steps } from '../../contract/steps.ts';
import { longQuery } from '../../platform/sqlite-thread.ts';
import type { Database } from '../../platform/sqlite.ts';
import { inSlices } from '../../workspace/slices.ts';
import { trustedTargets } from '../../workspace/trust.ts';
import { cutUp, termsOfText } from './cut.ts';
import { findFiles, readFile, searchedParts, type MemoryFile } from './files.ts';
import { startLookout, type Lookout } from './lookout.ts';
import { termsOfLine } from './terms.ts';
import {
  finishClearing,
  startClearing,
  whileLocked,
  writeInSlices,
  type Store,
  type Write,
} from './store.ts';

const ROWS_AT_ONCE = 2000;

export interface Index extends Store {
  /** What was said in a stored turn, and on which day. Undefined for one that is not searched. */
  readTurn: (conversation: string, body: string) => { text: string; day: string } | undefined;
}

/** They begin the lines of a turn, and are not searched. */
const SPEAKERS = /^(Owner|Agent): /gm;
const DATE_IN_NAME = /(?<!\d)\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)/;

const dropPassages = (database: Database, passages: { id: number }[]) =>
  passages.map(
    ({ id }) =>
      () =>
        database.run('DELETE FROM search_passages WHERE id = ?', id),
  );

const passagesOf = (database: Database, path: string) =>
  database.all<{ id: number; text: string }>('SELECT id, text FROM search_passages WHERE path = ?', path);

function* readAgain(database: Database, file: MemoryFile): Generator<Write> {
  const { path, stamp } = file;
  const day = DATE_IN_NAME.exec(path)?.[0] ?? null;
  // "kitchen-plans.md" may never say "kitchen".
  let title =
    day || file.factsOn || !path.includes('/') ? '' : termsOfLine(basename(path).replace(/\.\w+$/, ''));
  const before = Map.groupBy(passagesOf(database, path), ({ text }) => text);
  yield () =>
    database.run('INSERT INTO search_files (path) VALUES (?) ON CONFLICT DO UPDATE SET stamp = NULL', path);
  for (const part of searchedParts(file, readFile(file) ?? '')) {
    for (const { line, text } of cutUp(part)) {
      const same = before.get(text)?.pop();
      if (same) yield () => database.run('UPDATE search_passages SET line = ? WHERE id = ?', line, same.id);
      else {
        const terms = (title && `${title} `) + termsOfText(text);
        yield (add) => add({ path, turn: null, line, day, text }, terms);
      }
      title = '';
    }
  }
  yield* dropPassages(database, [...before.values()].flat());
  yield () => database.run('UPDATE search_files SET stamp = ? WHERE path = ?', stamp ?? null, path);
}

export function* dropFile(database: Database, path: string): Generator<Write> {
  yield () => database.run('UPDATE search_files SET stamp = NULL WHERE path = ?', path);
  yield* dropPassages(database, passagesOf(database, path));
  yield () => database.run('DELETE FROM search_files WHERE path = ?', path);
}

function* compare(
  { workspace, database }: Index,
  lookout: Lookout,
): Steps<{ changed: MemoryFile[]; gone: string[] }> {
  const files = yield* findFiles(workspace, lookout);
  const stamps = new Map<string, string | null>();
  for (let after: string | undefined = ''; after !== undefined; yield) {
    const rows: { path: string; stamp: string | null }[] = database.all(
      `SELECT path, stamp FROM search_files WHERE path > ? ORDER BY path LIMIT ${ROWS_AT_ONCE}`,
      after,
    );
    for (const { path, stamp } of rows) stamps.set(path, stamp);
    after = rows.at(-1)?.path;
  }
  const changed: MemoryFile[] = [];
  for (const [at, file] of files.entries()) {
    if (!file.stamp || file.stamp !== stamps.get(file.path)) changed.push(file);
    stamps.delete(file.path);
    if (at % ROWS_AT_ONCE === 0) yield;
  }
  return { changed, gone: [...stamps.keys()] };
}

function* unreadTurns(database: Database): Generator<number> {
  const sql = `SELECT turn FROM search_unread WHERE turn > ? ORDER BY turn LIMIT ${ROWS_AT_ONCE}`;
  for (let after: number | undefined = 0; after !== undefined;) {
    const turns: number[] = database.all<{ turn: number }>(sql, after).map(({ turn }) => turn);
    yield* turns;
    after = turns.length < ROWS_AT_ONCE ? undefined : turns.at(-1);
  }
}

function* readTurns({ database, readTurn }: Index): Generator<Write> {
  for (const turn of unreadTurns(database)) {
    // Read in the transaction, since another process may be changing or deleting it.
    yield (add) => {
      const row = database.get<{ conversation: string; body: string }>(
        'SELECT conversation, body FROM turns WHERE position = ? AND position NOT IN search_left_out',
        turn,
      );
      const { text = '', day = null } = (row && readTurn(row.conversation, row.body)) ?? {};
      database.run('DELETE FROM search_passages WHERE turn = ?', turn);
      database.run('DELETE FROM search_unread WHERE turn = ?', turn);
      for (const piece of cutUp({ line: 1, text }))
        add({ path: null, turn, day, ...piece }, termsOfText(piece.text.replace(SPEAKERS, '')));
    };
  }
}

/** What else decides which files belong in the index, and whether another process has written to it. */
const circumstances = ({ workspace, database }: Index) =>
  JSON.stringify([
    workspace.root,
    workspace.foreign,
    trustedTargets(workspace),
    database.get('PRAGMA data_version'),
  ]);

/** It falls if the database has been replaced or purged. */
const filesDone = (database: Database) =>
  database.get<{ count: number }>('SELECT count(stamp) AS count FROM search_files')?.count;

const lastLooks = new WeakMap<Database, { lookout: Lookout; circumstances: string; filesDone?: number }>();

/** For whoever takes files out of the index. */
export function lookAgain(database: Database): void {
  lastLooks.get(database)?.lookout.stop();
  lastLooks.delete(database);
}

async function refreshFiles(index: Index): Promise<number> {
  const { database } = index;
  lookAgain(database);
  const look = { lookout: startLookout(), circumstances: circumstances(index) };
  const { changed, gone } = await inSlices(compare(index, look.lookout));
  function* writes() {
    for (const path of gone) yield* dropFile(database, path);
    for (const file of changed) yield* readAgain(database, file);
  }
  await writeInSlices(database, writes());
  lastLooks.set(database, { ...look, filesDone: filesDone(database) });
  return changed.length;
}

/** Gives the number of files that it read. */
export async function refreshIndex(index: Index, { rebuild = false } = {}): Promise<number> {
  const { database } = index;
  async function isCurrent(): Promise<boolean> {
    const last = lastLooks.get(database);
    if (rebuild || !last || !(await last.lookout.isQuiet())) return false;
    return last.circumstances === circumstances(index) && last.filesDone === filesDone(database);
  }
  if ((await isCurrent()) && !database.get('SELECT 1 FROM search_unread')) return 0;
  return whileLocked(index, async () => {
    const needsLook = !(await isCurrent());
    if (rebuild) await startClearing(index);
    await finishClearing(database);
    const read = needsLook ? await refreshFiles(index) : 0;
    // Deleting a conversation wipes only what the index then holds of it, so no older version may linger.
    await writeInSlices(database, readTurns(index), { wipes: true });
    return read;
  });
}

export async function describeIndex(database: Database) {
  const [counts] = (await longQuery(
    database,
    `SELECT (SELECT count(DISTINCT path) FROM search_passages) AS files,
     (SELECT count(DISTINCT turn) FROM search_passages WHERE turn IS NOT NULL) AS turns`,
  )) as [{ files: number; turns: number }];
  const skipped = await longQuery<{ path: string }>(
    database,
    'SELECT path FROM search_files f WHERE NOT EXISTS (SELECT 1 FROM search_passages WHERE path = f.path)',
  );
  return { ...counts, skipped: skipped.map(({ path }) => path) };
}
