import { ApusError } from '../contract/error.ts';
import { mergePages, writeInSlices, type Write } from '../memory/search/store.ts';
import { maskKeys } from '../platform/masking.ts';
import { emptyLog } from '../platform/sqlite-thread.ts';
import type { Database } from '../platform/sqlite.ts';
import { subagentKey } from './conversation-key.ts';
import { lastTurns } from './conversations.ts';
import type { Conversations } from './read-session.ts';
import { findSession } from './sessions.ts';

export function renameConversation(database: Database, key: string, title: string): void {
  findSession(database, key);
  database.run('UPDATE conversations SET title = ? WHERE key = ?', maskKeys(title).replace(/\s+/g, ' '), key);
}

// Wiping a turn's words from the search index is slow. Past this many, rewriting all of its pages once is quicker.
const MAX_WIPED_TURNS = 100;
const TURNS_AT_ONCE = 50;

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

/** The positions of its turns, a few at a time and oldest first. */
function* turnsIn(database: Database, key: string): Generator<number[]> {
  const sql = `SELECT position FROM turns WHERE conversation = ? AND position > ? ORDER BY position LIMIT ${TURNS_AT_ONCE}`;
  const following = (after: number) =>
    database.all<{ position: number }>(sql, key, after).map(({ position }) => position);
  for (let some = following(0); some.length > 0; some = following(Math.max(...some))) yield some;
}

const AMONG = 'IN (SELECT value FROM json_each(?))';

/** Many in one statement, since the index writes out a segment for each. Wiping is so slow that it goes one by one. */
function* dropPassages(database: Database, key: string, wipes: boolean): Generator<Write> {
  for (const turns of turnsIn(database, key)) {
    const ids = database
      .all<{ id: number }>(
        `SELECT id FROM search_passages WHERE turn ${AMONG} ORDER BY id`,
        JSON.stringify(turns),
      )
      .map(({ id }) => id);
    while (ids.length > 0) {
      const some = JSON.stringify(ids.splice(0, wipes ? 1 : TURNS_AT_ONCE));
      yield () => database.run(`DELETE FROM search_passages WHERE id ${AMONG}`, some);
    }
  }
}

/** In slices, oldest turns first. If it is cut off, what is left is a shorter conversation that can be deleted again. */
export async function deleteConversation({ database, areTurnsRunning }: Conversations, key: string) {
  function checkIdle(): void {
    if (lastTurns(database, key, 1)[0]?.status === 'running' && areTurnsRunning())
      throw new ApusError('conflict', 'The agent is still answering in that conversation. Stop it first.');
  }
  findSession(database, key);
  checkIdle();
  const isLong = turnsIn(database, key)
    .flatMap((turns) => turns)
    .drop(MAX_WIPED_TURNS)
    .some(() => true);
  await writeInSlices(database, dropPassages(database, key, !isLong), { wipes: !isLong });
  if (isLong) {
    await mergePages(database);
    const drops = turnsIn(database, key).map((turns) => () => {
      const sql = `DELETE FROM turns WHERE position ${AMONG} AND body ->> 'status' != 'running' RETURNING id`;
      for (const { id } of database.all<{ id: string }>(sql, JSON.stringify(turns)))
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
  await emptyLog(database);
}
