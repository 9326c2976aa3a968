// Messages on their way out. Any process may add one; whichever holds the channel's lock sends them.
import type { ChannelName } from '../contract/channels.ts';
import { daysAgo } from '../platform/clock.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Address, Outgoing } from './channel.ts';

const REMEMBERED_DAYS = 30;

/** A message that no one asked for. */
export interface Alert {
  id: string;
  agentId: string;
  from: string;
  text: string;
  untrusted?: boolean;
  isNotice?: boolean;
}

export interface Letter extends Outgoing {
  /** What the app shows if this cannot be sent. It is taken off once the app has shown it. */
  alert?: Alert;
}

export interface Unsent {
  id: string;
  at: string;
  partsSent: number;
  /** Its next part was handed to the network, and no answer was noted. */
  isInFlight: number;
  notBeforeMs: number;
  letter: Letter;
}

export const wasPosted = (database: Database, id: string) =>
  !!database.get('SELECT 1 FROM outbox WHERE id = ?', id);

/** A second one with the same id is dropped. With no letter, only the id is noted. */
export function post(database: Database, id: string, letter?: Letter): void {
  if (wasPosted(database, id)) return;
  const { channel, chat } = letter?.address ?? { channel: 'app', chat: '' };
  database.transaction(() => {
    database.run('DELETE FROM outbox WHERE at < ? AND body IS NULL', daysAgo(REMEMBERED_DAYS));
    database.run(
      'INSERT OR IGNORE INTO outbox (id, channel, chat, at, body) VALUES (?, ?, ?, ?, ?)',
      ...[id, channel, chat, new Date().toISOString(), letter ? JSON.stringify(letter) : null],
    );
  });
}

export const chatsWaiting = (database: Database, channel: ChannelName) =>
  database
    .all<{ chat: string }>('SELECT DISTINCT chat FROM outbox WHERE channel = ? AND body IS NOT NULL', channel)
    .map(({ chat }) => chat);

/** Oldest first. */
export const unsentTo = (database: Database, { channel, chat }: Address, limit = -1): Unsent[] =>
  database
    .all<Omit<Unsent, 'letter'> & { body: string }>(
      `SELECT id, at, body, parts_sent AS partsSent, is_in_flight AS isInFlight, not_before AS notBeforeMs
       FROM outbox WHERE channel = ? AND chat = ? AND body IS NOT NULL ORDER BY position LIMIT ?`,
      ...[channel, chat, limit],
    )
    .map(({ body, ...row }) => ({ ...row, letter: JSON.parse(body) as Letter }));

export const noteProgress = (database: Database, id: string, partsSent: number, isInFlight: boolean) =>
  void database.run(
    'UPDATE outbox SET parts_sent = ?, is_in_flight = ? WHERE id = ?',
    ...[partsSent, Number(isInFlight), id],
  );

export const holdUntil = (database: Database, id: string, timeMs: number) =>
  void database.run('UPDATE outbox SET not_before = ? WHERE id = ?', Math.ceil(timeMs), id);

export const closeLetter = (database: Database, id: string) =>
  void database.run('UPDATE outbox SET body = NULL WHERE id = ? AND body IS NOT NULL', id);

export const noteShownInApp = (database: Database, id: string) =>
  void database.run(`UPDATE outbox SET body = json_remove(body, '$.alert') WHERE id = ?`, id);

/** The message that a reply refers to stays behind in the old chat. */
export const readdress = (database: Database, { channel, chat }: Address, to: string) =>
  void database.run(
    `UPDATE outbox SET chat = @to, body = json_remove(json_set(body, '$.address.chat', @to), '$.replyTo')
     WHERE channel = @channel AND chat = @chat AND body IS NOT NULL`,
    { channel, chat, to },
  );

/** A question does not outlive the process that asked it. */
export const dropQuestions = (database: Database) =>
  void database.run(`UPDATE outbox SET body = NULL WHERE body IS NOT NULL AND body -> 'buttons' IS NOT NULL`);
