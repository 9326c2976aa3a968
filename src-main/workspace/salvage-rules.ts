// What makes the state database whole again when some of its rows could not be read.
import type { SalvageRules } from '../platform/salvage.ts';

// With part of the ledger, files would seem new or edited, so they count as accepted as they are.
const ADOPT_AGAIN = 'UPDATE workspaces SET adopted = 0';

/** For a table that lost rows: what would mislead without them. */
const afterLossOf: Record<string, string> = {
  files: ADOPT_AGAIN,
  baselines: ADOPT_AGAIN,
  blobs: 'UPDATE files SET stamp = NULL WHERE hash NOT IN (SELECT hash FROM blobs)',
  review_ids:
    'UPDATE review_ids SET last = (SELECT ifnull(max(id), 0) FROM (SELECT id FROM proposals UNION SELECT id FROM outside_edits))',
  incoming_files: 'DELETE FROM incoming_files; DELETE FROM remotes',
  job_states: 'DELETE FROM job_files',
  plan_notes: 'DELETE FROM plan_runs',
};

export const salvageRules: SalvageRules = {
  derived: /^clean_/,
  mend(database, damaged, read) {
    // All history hangs on these few rows, and their index holds what matters of them.
    for (const row of read('SELECT id, path FROM workspaces INDEXED BY sqlite_autoindex_workspaces_1'))
      database.prepare('INSERT OR IGNORE INTO workspaces (id, path) VALUES (?, ?)').run(row);
    for (const table of damaged) database.exec(afterLossOf[table] ?? '');
  },
};
