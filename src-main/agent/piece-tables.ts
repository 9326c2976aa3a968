// Texts by their hash, so that what did not change between turns is stored once. Each goes with the last row that
// names it, so deleting a conversation never has to read the others.
const dropIfUnused = (hash: string) => `
  DELETE FROM pieces WHERE hash = ${hash}
    AND NOT EXISTS (SELECT 1 FROM turns WHERE receipt_hash = ${hash})
    AND NOT EXISTS (SELECT 1 FROM conversations WHERE opening_hash = ${hash})
    AND NOT EXISTS (SELECT 1 FROM receipt_pieces WHERE piece = ${hash});`;

const following = (table: string, column: string) => `
  CREATE INDEX ${table}_by_${column} ON ${table} (${column}) WHERE ${column} IS NOT NULL;
  CREATE TRIGGER ${table}_drop_piece AFTER DELETE ON ${table} BEGIN ${dropIfUnused(`old.${column}`)} END;
  CREATE TRIGGER ${table}_swap_piece AFTER UPDATE OF ${column} ON ${table}
    BEGIN ${dropIfUnused(`old.${column}`)} END;`;

export const pieceTables = `
  CREATE TABLE pieces (hash TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
  CREATE TABLE receipt_pieces (
    receipt TEXT NOT NULL REFERENCES pieces ON DELETE CASCADE,
    piece TEXT NOT NULL,
    PRIMARY KEY (receipt, piece)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER receipt_added AFTER INSERT ON pieces WHEN new.text GLOB '{*' AND json_valid(new.text) BEGIN
    INSERT OR IGNORE INTO receipt_pieces
      SELECT new.hash, value FROM json_each(new.text, '$.pieceHashes') WHERE type = 'text';
  END;
  ${following('turns', 'receipt_hash')}
  ${following('conversations', 'opening_hash')}
  ${following('receipt_pieces', 'piece')}
`;
