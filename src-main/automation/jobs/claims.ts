// A run is claimed when it falls due, and begins when there is room. Until it has begun nothing of it is done, so it
// can still be called off, or be due again after a stop or a crash.
import type { Workspace } from '../../workspace/workspace.ts';
import { endRun, type NewRun } from './runs.ts';
import { isTrusted, saveState, stateOf, type JobState } from './state.ts';

export interface Claim {
  jobId: string;
  runId: number;
  run: NewRun;
}

export const unbegunRuns = ({ database, id }: Workspace) =>
  database.all<{ runId: number; jobId: string; dueAt: number }>(
    `SELECT id AS runId, job_id AS jobId, due_at AS dueAt FROM job_runs
     WHERE workspace_id = ? AND status = 'running' AND cause != 'manual' AND NOT has_begun`,
    id,
  );

/** The job as it is now. If that may no longer run, its run is closed. */
function stillWanted(workspace: Workspace, { jobId, runId }: Omit<Claim, 'run'>): JobState | undefined {
  const state = stateOf(workspace, jobId);
  if (state && isTrusted(state) && state.absentSince === null) return state;
  endRun(workspace, runId, {
    status: 'skipped',
    note: 'The job was paused or removed before its turn came.',
  });
  return undefined;
}

/** From this commit on, none of those that it gives is ever repeated. */
export const beginRuns = <One extends Claim>(workspace: Workspace, claims: One[]) =>
  workspace.database.transaction(() =>
    claims.flatMap((claim) => {
      const state = stillWanted(workspace, claim);
      if (state) workspace.database.run('UPDATE job_runs SET has_begun = 1 WHERE id = ?', claim.runId);
      return state ? [{ claim, state }] : [];
    }),
  );

/** Makes each run that has not begun due again, so that it goes by its job's rule for missed runs. */
export function putBack(workspace: Workspace): void {
  const unbegun = unbegunRuns(workspace);
  if (unbegun.length === 0) return;
  workspace.database.transaction(() => {
    for (const claim of unbegun) {
      const state = stillWanted(workspace, claim);
      if (!state) continue;
      workspace.database.run('DELETE FROM job_runs WHERE id = ?', claim.runId);
      saveState(workspace, { ...state, status: 'on', reason: null, nextAt: claim.dueAt });
    }
  });
}
