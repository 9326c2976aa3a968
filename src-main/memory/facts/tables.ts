import { audiences } from '../../contract/common.ts';

const isOwnersOwn = audiences
  .filter((audience) => audience !== 'main')
  .map((audience) => `new.conversation NOT GLOB '${audience}:*'`)
  .join(' AND ');

/** In an agent's database. */
export const unreadTurnTables = `
  -- The owner's turns that facts have not been drawn from yet. Only a turn that runs here enters, and only once,
  -- so an import or a restore costs nothing and brings back nothing that was forgotten.
  CREATE TABLE unread_turns (turn_id TEXT PRIMARY KEY REFERENCES turns (id) ON DELETE CASCADE) STRICT, WITHOUT ROWID;
  CREATE TRIGGER turn_is_unread AFTER UPDATE OF receipt_hash ON turns
  WHEN old.receipt_hash IS NULL AND ${isOwnersOwn}
  BEGIN INSERT OR IGNORE INTO unread_turns VALUES (new.id); END;
`;
