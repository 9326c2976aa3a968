import type { Database } from '../../platform/sqlite.ts';
import type { PlanAuthor } from './step.ts';

/** The newest that has something left to undo. */
export const newestRun = (database: Database, author: PlanAuthor) =>
  database.get<{ id: number; at: string; finished: number }>(
    `SELECT * FROM plan_runs WHERE author = ? AND EXISTS (SELECT 1 FROM plan_notes WHERE run_id = plan_runs.id)
     ORDER BY id DESC LIMIT 1`,
    author,
  );

export function lastRunIn(database: Database, author: PlanAuthor) {
  const run = newestRun(database, author);
  const titles = 'SELECT title FROM plan_notes WHERE run_id = ? GROUP BY plan ORDER BY min(id)';
  return (
    run && { at: run.at, titles: database.all<{ title: string }>(titles, run.id).map(({ title }) => title) }
  );
}
