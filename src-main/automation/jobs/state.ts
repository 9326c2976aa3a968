// This machine's own state of each job. None of it is in the workspace, so none of it travels.
import type { Job, JobDefinition } from '../../contract/jobs.ts';
import { systemTimeZone } from '../../platform/clock.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface JobState {
  job: JobDefinition;
  agentId: string;
  status: Job['status'];
  reason: string | null;
  /** The agent wrote it, whatever the file says. */
  isPrivate: boolean;
  failures: number;
  nextAt: number | null;
  plannedAt: number;
  zone: string;
  absentSince: number | null;
}

type Row = Omit<JobState, 'job' | 'isPrivate'> & { definition: string; isPrivate: number };

export const userZoneOf = ({ agent }: Workspace) => agent.settings.userTimezone ?? systemTimeZone();

/** `where` is SQL of our own, with `?` for each of the values. */
export const statesWhere = ({ database, id }: Workspace, where = 'true', ...values: unknown[]): JobState[] =>
  database
    .all<Row>(
      `SELECT definition, agent_id AS agentId, status, reason, is_private AS isPrivate, failures, next_at AS nextAt,
         planned_at AS plannedAt, zone, absent_since AS absentSince
       FROM job_states WHERE workspace_id = ? AND ${where}`,
      ...[id, ...values],
    )
    .map(({ definition, isPrivate, ...row }) => ({
      ...row,
      job: JSON.parse(definition) as JobDefinition,
      isPrivate: isPrivate === 1,
    }));

export const stateOf = (workspace: Workspace, id: string) => statesWhere(workspace, 'id = ?', id).at(0);

export function saveState({ database, id }: Workspace, state: JobState): void {
  const { job, agentId, status, reason, isPrivate, failures, nextAt, plannedAt, zone, absentSince } = state;
  database.run(
    'INSERT OR REPLACE INTO job_states VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, job.id, agentId, JSON.stringify(job), status, reason, Number(isPrivate), failures],
    ...[nextAt, plannedAt, zone, absentSince],
  );
}

/** With their runs. */
export function forgetAbsent({ database, id }: Workspace, before: number): void {
  const absent = 'FROM job_states WHERE workspace_id = ? AND absent_since < ?';
  database.run(
    `DELETE FROM job_runs WHERE workspace_id = ? AND job_id IN (SELECT id ${absent})`,
    id,
    id,
    before,
  );
  database.run(`DELETE ${absent}`, id, before);
}

export const newState = (workspace: Workspace, job: JobDefinition): JobState => ({
  job,
  agentId: workspace.agent.id,
  status: 'paused',
  reason: null,
  isPrivate: false,
  failures: 0,
  nextAt: null,
  plannedAt: 0,
  zone: '',
  absentSince: null,
});

export const paused = (state: JobState, reason: string, status: Job['status'] = 'paused'): JobState => ({
  ...state,
  status,
  reason,
  nextAt: null,
});

/** Enabled here, even if it has no run left. */
export const isTrusted = ({ status }: JobState) => status === 'on' || status === 'finished';

/** When this agent's next job is due. */
export const firstDueAt = ({ database, id, agent }: Workspace) =>
  database.get<{ at: number | null }>(
    'SELECT min(next_at) AS at FROM job_states WHERE workspace_id = ? AND agent_id = ? AND next_at IS NOT NULL',
    ...[id, agent.id],
  )?.at ?? undefined;

export const hasOpenRuns = ({ database, id }: Workspace) =>
  database.get(`SELECT 1 FROM job_runs WHERE workspace_id = ? AND status = 'running'`, id) !== undefined;

/** A job that is enabled counts even while it cannot be read, since mending it sets it going again. */
export const hasWork = (workspace: Workspace) =>
  statesWhere(workspace, `agent_id = ? AND status = 'on' LIMIT 1`, workspace.agent.id).length > 0 ||
  hasOpenRuns(workspace);

export const pausedByFailures = (workspace: Workspace) =>
  statesWhere(workspace, `status = 'failing' AND absent_since IS NULL`).map(({ job, reason }) => ({
    id: job.id,
    name: job.name,
    reason: reason ?? '',
  }));
