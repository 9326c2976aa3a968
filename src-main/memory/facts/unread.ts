// The owner's messages that facts have not been drawn from yet.
import type { Database } from '../../platform/sqlite.ts';

export interface OwnersMessage {
  turnId: string;
  text: string;
  at: string;
  /** The owner's local time. */
  stamp: string;
  isRunning: boolean;
  /** Its conversation had read text from outside. */
  untrusted: boolean;
}

export const hasUnread = (database: Database) => database.get('SELECT 1 FROM unread_turns') !== undefined;

/** Oldest first. */
export function unreadMessages(database: Database): OwnersMessage[] {
  return database
    .all<OwnersMessage>(
      `SELECT id AS turnId, body ->> 'text' AS text, body ->> 'at' AS at, body ->> 'stamp' AS stamp,
         body ->> 'status' = 'running' AS isRunning, body ->> 'untrusted' AS untrusted
       FROM unread_turns CROSS JOIN turns ON id = turn_id ORDER BY +position`,
    )
    .map((row) => ({ ...row, isRunning: !!row.isRunning, untrusted: !!row.untrusted }));
}

/** Gives those that were still unread. */
export const markRead = (database: Database, messages: readonly OwnersMessage[]) =>
  database.transaction(() =>
    messages.filter(
      ({ turnId }) => database.run('DELETE FROM unread_turns WHERE turn_id = ?', turnId).changes,
    ),
  );
