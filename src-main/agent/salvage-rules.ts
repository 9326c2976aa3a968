// What makes an agent's database whole again when some of its rows could not be read.
import type { SalvageRules } from '../platform/salvage.ts';

export const salvageRules: SalvageRules = {
  derived: /^(search_(?!left_out)|meaning_|receipt_pieces$)/,
  mend(database) {
    database.exec(`
      DELETE FROM turns WHERE NOT json_valid(body);
      INSERT OR IGNORE INTO conversations (key, title, updated_at)
        SELECT conversation, substr(body ->> 'text', 1, 60), max(body ->> 'at') FROM turns GROUP BY conversation;
      UPDATE conversations SET opening_hash = NULL, opened_on = NULL WHERE opening_hash NOT IN (SELECT hash FROM pieces);
      -- Setting one that is null already would have facts drawn from an imported turn.
      UPDATE turns SET receipt_hash = NULL WHERE receipt_hash NOT NULL AND receipt_hash NOT IN (SELECT hash FROM pieces);
    `);
  },
};
