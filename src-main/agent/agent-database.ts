// One agent's own database: its conversations and the receipts of their turns.
import { unreadTurnTables } from '../memory/facts/tables.ts';
import { meaningTables } from '../memory/meaning/tables.ts';
import { searchTables } from '../memory/search/tables.ts';
import { openDatabase, type Database } from '../platform/sqlite.ts';
import { sha256 } from '../platform/text.ts';
import { pieceTables } from './piece-tables.ts';
import { salvageRules } from './salvage-rules.ts';

const migrations = [
  `
  CREATE TABLE conversations (
    key TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    -- The daily logs as they were when it opened or rolled over, and the user's date then.
    opening_hash TEXT,
    opened_on TEXT,
    -- The model is sent only the turns after this one.
    fresh_after INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX conversations_by_time ON conversations (updated_at);
  CREATE TABLE turns (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    receipt_hash TEXT,
    -- JSON: a StoredTurn.
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turns_by_conversation ON turns (conversation, position);
  CREATE INDEX running_turns ON turns (position) WHERE body ->> 'status' = 'running';
  CREATE TABLE queued (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    body TEXT NOT NULL
  ) STRICT;
  CREATE TABLE attachments (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE attachment_uses (
    turn_id TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    hash TEXT NOT NULL,
    PRIMARY KEY (turn_id, hash)
  ) STRICT, WITHOUT ROWID;
  -- Not tied to a conversation's row, since the folder can be chosen before the first message.
  CREATE TABLE chosen_folders (conversation TEXT PRIMARY KEY, folder TEXT NOT NULL) STRICT;
  -- The same, for its model and persona.
  CREATE TABLE choices (conversation TEXT PRIMARY KEY, model TEXT, persona TEXT) STRICT;
  CREATE TRIGGER drop_choices AFTER DELETE ON conversations
    BEGIN DELETE FROM choices WHERE conversation = old.key; END;
  -- The version of each file that the agent last read in a conversation.
  CREATE TABLE seen_files (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (conversation, path)
  ) STRICT, WITHOUT ROWID;
  ` +
    pieceTables +
    searchTables +
    meaningTables +
    unreadTurnTables,
];

export function openAgentDatabase(file: string): Database {
  const database = openDatabase(file, migrations, salvageRules);
  // A conversation that is deleted must not linger in free pages.
  database.get('PRAGMA secure_delete = ON');
  // The driver's 16 MiB would slowly fill with old turns, which the system caches anyway.
  database.run('PRAGMA cache_size = -2000');
  return {
    ...database,
    close() {
      // So that the file alone is whole, even while another process still has it open.
      database.get('PRAGMA wal_checkpoint(PASSIVE)');
      database.close();
    },
  };
}

export function storePiece(database: Database, text: string): string {
  const hash = sha256(text);
  if (!database.get('SELECT 1 FROM pieces WHERE hash = ?', hash)) {
    database.run('INSERT INTO pieces VALUES (?, ?)', hash, text);
  }
  return hash;
}

export function loadPiece(database: Database, hash: string): string {
  return database.get<{ text: string }>('SELECT text FROM pieces WHERE hash = ?', hash)?.text ?? '';
}
