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
  mend: (database, damaged) => damaged.forEach((table) => database.exec(afterLossOf[table] ?? '')),
};
