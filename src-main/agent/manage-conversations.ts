import { ApusError } from '../contract/error.ts';
import { mergePages, writeInSlices, type Write } from '../memory/search/store.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Database } from '../platform/sqlite.ts';
import { subagentKey } from './conversation-key.ts';
import { findSession, lastTurns } from './conversations.ts';

export function renameConversation(database: Database, key: string, title: string): void {
  findSession(database, key);
  database.run('UPDATE conversations SET title = ? WHERE key = ?', maskKeys(title).replace(/\s+/g, ' '), key);
}

// Wiping a turn's words from the search index is slow. Past this many, rewriting all of its pages once is quicker.
const MAX_WIPED_TURNS = 100;
const ROWS_AT_ONCE = 500;

function dropSubagents(database: Database, turnId: string): void {
  const first = subagentKey(turnId, 1);
  database.run('DELETE FROM conversations WHERE key >= ? AND key < ?', first, `${first.slice(0, -1)}~`);
}

/** Their subagents go with them, and so do the receipts and files that no other conversation uses. */
export function dropConversations(database: Database, keys: string[]): void {
  for (const key of keys) {
    for (const { id } of database.all<{ id: string }>('SELECT id FROM turns WHERE conversation = ?', key))
      dropSubagents(database, id);
    database.run('DELETE FROM conversations WHERE key = ?', key);
    database.run('DELETE FROM chosen_folders WHERE conversation = ?', key);
  }
  database.run('DELETE FROM attachments WHERE hash NOT IN (SELECT hash FROM attachment_uses)');
}

/** Oldest first. */
function* turnsIn(database: Database, key: string) {
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: { position: number; id: string }[] = database.all(
      `SELECT position, id FROM turns WHERE conversation = ? AND position > ? ORDER BY position LIMIT ${ROWS_AT_ONCE}`,
      ...[key, after],
    );
    yield* rows;
    after = rows.at(-1)?.position;
  }
}

function* dropPassages(database: Database, key: string): Generator<Write> {
  for (const { position } of turnsIn(database, key))
    for (const { id } of database.all<{ id: number }>(
      'SELECT id FROM search_passages WHERE turn = ?',
      position,
    ))
      yield () => database.run('DELETE FROM search_passages WHERE id = ?', id);
}

/** In slices, oldest turns first. If it is cut off, what is left is a shorter conversation that can be deleted again. */
export async function deleteConversation(database: Database, key: string, areTurnsRunning: () => boolean) {
  function checkIdle(): void {
    if (lastTurns(database, key, 1)[0]?.status === 'running' && areTurnsRunning())
      throw new ApusError('conflict', 'The agent is still answering in that conversation. Stop it first.');
  }
  findSession(database, key);
  checkIdle();
  const isLong = !turnsIn(database, key).drop(MAX_WIPED_TURNS).next().done;
  await writeInSlices(database, dropPassages(database, key), { wipes: !isLong });
  if (isLong) {
    await mergePages(database);
    const drops = turnsIn(database, key).map(({ id }) => () => {
      if (database.run(`DELETE FROM turns WHERE id = ? AND body ->> 'status' != 'running'`, id).changes)
        dropSubagents(database, id);
    });
    checkIdle();
    await writeInSlices(database, drops, { wipes: true });
  }
  database.transaction(() => {
    checkIdle();
    dropConversations(database, [key]);
  });
  // The write-ahead log still holds its text.
  database.get('PRAGMA wal_checkpoint(TRUNCATE)');
}
