import { ApusError } from '../contract/error.ts';
import { dropFromIndex } from '../memory/search/store.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Database } from '../platform/sqlite.ts';
import { subagentKey } from './conversation-key.ts';
import { findSession, lastTurns } from './conversations.ts';

export function renameConversation(database: Database, key: string, title: string): void {
  findSession(database, key);
  database.run('UPDATE conversations SET title = ? WHERE key = ?', maskKeys(title).replace(/\s+/g, ' '), key);
}

/** Their subagents go with them, and so do the receipts and files that no other conversation uses. */
export function dropConversations(database: Database, keys: string[]): void {
  dropFromIndex(database, keys);
  for (const key of keys) {
    for (const { id } of database.all<{ id: string }>('SELECT id FROM turns WHERE conversation = ?', key)) {
      const first = subagentKey(id, 1);
      database.run('DELETE FROM conversations WHERE key >= ? AND key < ?', first, `${first.slice(0, -1)}~`);
    }
    database.run('DELETE FROM conversations WHERE key = ?', key);
    database.run('DELETE FROM chosen_folders WHERE conversation = ?', key);
  }
  database.run('DELETE FROM attachments WHERE hash NOT IN (SELECT hash FROM attachment_uses)');
  database.run(
    `WITH receipts AS (SELECT DISTINCT receipt_hash AS hash FROM turns WHERE receipt_hash IS NOT NULL)
       DELETE FROM pieces WHERE hash NOT IN (
         SELECT hash FROM receipts
         UNION SELECT value FROM receipts JOIN pieces USING (hash), json_each(pieces.text, '$.pieceHashes')
         UNION SELECT opening_hash FROM conversations WHERE opening_hash IS NOT NULL)`,
  );
}

export function deleteConversation(database: Database, key: string, areTurnsRunning: () => boolean): void {
  database.transaction(() => {
    findSession(database, key);
    if (lastTurns(database, key, 1)[0]?.status === 'running' && areTurnsRunning())
      throw new ApusError('conflict', 'The agent is still answering in that conversation. Stop it first.');
    dropConversations(database, [key]);
  });
  // The write-ahead log still holds its text.
  database.get('PRAGMA wal_checkpoint(TRUNCATE)');
}
