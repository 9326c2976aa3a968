// Messages that have come in. Each is stored before the service is told so, and kept until its answer is in the outbox.
import { daysAgo } from '../platform/clock.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Incoming } from './channel.ts';

// Telegram keeps an unconfirmed message for one.
const REMEMBERED_DAYS = 2;

export interface Waiting {
  message: Incoming;
  /** The turn that was last started for it. */
  turnId: string | null;
  tries: number;
}

/** False if it has been heard before. */
export function storeIncoming(database: Database, conversation: string, message: Incoming): boolean {
  const quoted = message.quoted && { ...message.quoted, text: maskKeys(message.quoted.text) };
  const body = JSON.stringify({ ...message, text: maskKeys(message.text), quoted });
  return database.transaction(() => {
    database.run('DELETE FROM incoming WHERE at < ? AND body IS NULL', daysAgo(REMEMBERED_DAYS));
    const sql = 'INSERT OR IGNORE INTO incoming (id, conversation, at, body) VALUES (?, ?, ?, ?)';
    return database.run(sql, message.id, conversation, new Date().toISOString(), body).changes > 0;
  });
}

export const conversationsWaiting = (database: Database) =>
  database
    .all<{ conversation: string }>('SELECT DISTINCT conversation FROM incoming WHERE body IS NOT NULL')
    .map(({ conversation }) => conversation);

export const waitingIn = (database: Database, conversation: string): Waiting[] =>
  database
    .all<Omit<Waiting, 'message'> & { body: string }>(
      `SELECT body, turn_id AS turnId, tries FROM incoming
       WHERE conversation = ? AND body IS NOT NULL ORDER BY position`,
      conversation,
    )
    .map(({ body, ...row }) => ({ ...row, message: JSON.parse(body) as Incoming }));

const idsOf = (messages: Incoming[]) => JSON.stringify(messages.map(({ id }) => id));
const AMONG = 'id IN (SELECT value FROM json_each(?))';

export const noteTurn = (database: Database, messages: Incoming[], turnId: string, isGuests: boolean) =>
  void database.run(
    `UPDATE incoming SET turn_id = ?, tries = tries + 1, is_guest_turn = ?, at = ? WHERE ${AMONG}`,
    ...[turnId, Number(isGuests), new Date().toISOString(), idsOf(messages)],
  );

/** False if they were closed already, as by /stop. */
export const closeIncoming = (database: Database, messages: Incoming[]) =>
  database.run(`UPDATE incoming SET body = NULL WHERE body IS NOT NULL AND ${AMONG}`, idsOf(messages))
    .changes > 0;

export const guestTurnsInADay = (database: Database) =>
  database.get<{ count: number }>(
    'SELECT count(DISTINCT turn_id) AS count FROM incoming WHERE is_guest_turn AND at > ?',
    daysAgo(1),
  )?.count ?? 0;

const TOGETHER_MS = 2000;

function belongsWith(last: Incoming, next: Incoming): boolean {
  if (last.sender.id !== next.sender.id || last.command || next.command) return false;
  if (last.album !== undefined && last.album === next.album) return true;
  return next.sentAtMs - last.sentAtMs <= TOGETHER_MS && Boolean(last.mayBeCut || next.forwardedFrom);
}

/** An album, a long text that was cut up, or forwards with their comment, are one message to their sender. */
export function nextBatch(waiting: Waiting[]): Waiting[] {
  const end = waiting.findIndex((row, at) => {
    const before = waiting[at - 1];
    if (!before) return false;
    return before.turnId ? row.turnId !== before.turnId : !belongsWith(before.message, row.message);
  });
  return end < 0 ? waiting : waiting.slice(0, end);
}

export const mayHaveMore = ({ album, mayBeCut, forwardedFrom }: Incoming) =>
  Boolean(album ?? (mayBeCut || forwardedFrom));
