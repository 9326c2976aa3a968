// The record of each run, skip and failure.
import type { JobDefinition, JobRun } from '../../contract/jobs.ts';
import { unflushed } from '../../platform/unflushed.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Of each job, this many runs are kept, and as many that did not start, so that skips cannot crowd out results. */
const KEPT_RUNS = 50;
const MAX_RESULT_CHARS = 4000;

export type NewRun = Pick<JobRun, 'status' | 'cause' | 'note'> & { dueAt: number };
export type Ending = Pick<JobRun, 'status' | 'note' | 'result' | 'tokens'>;

export function addRun({ database, id }: Workspace, job: JobDefinition, run: NewRun, now: number): number {
  const { status, cause, dueAt, note } = run;
  const { lastInsertRowid } = database.run(
    'INSERT INTO job_runs (workspace_id, job_id, name, status, cause, due_at, started_at, note) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, job.id, job.name, status, cause, dueAt, status === 'running' ? now : null, note],
  );
  database.run(
    `DELETE FROM job_runs WHERE id IN (
       SELECT id FROM job_runs WHERE workspace_id = ? AND job_id = ? AND (started_at IS NULL) = ?
       ORDER BY id DESC LIMIT -1 OFFSET ${KEPT_RUNS})`,
    ...[id, job.id, Number(status !== 'running')],
  );
  return Number(lastInsertRowid);
}

export const noteConversation = ({ database }: Workspace, runId: number, sessionKey: string) =>
  void unflushed(database, () =>
    database.run('UPDATE job_runs SET session_key = ? WHERE id = ?', sessionKey, runId),
  );

export function endRun({ database }: Workspace, runId: number, ending: Ending, now?: number): void {
  const { status, note, result = '', tokens } = ending;
  const kept =
    result.length > MAX_RESULT_CHARS ? `${result.slice(0, MAX_RESULT_CHARS).toWellFormed()}…` : result;
  database.run(
    'UPDATE job_runs SET status = ?, note = coalesce(?, note), result = ?, tokens = ?, ended_at = ? WHERE id = ?',
    ...[status, note, kept || null, tokens, now, runId],
  );
}

/** `where` is SQL of our own, with `?` for each of the values. */
export const runsWhere = ({ database, id }: Workspace, where: string, ...values: unknown[]): JobRun[] =>
  database
    .all<object>(
      `SELECT id, job_id AS jobId, name, status, cause, due_at AS dueAt, started_at AS startedAt, ended_at AS endedAt,
         note, result, session_key AS sessionKey, tokens
       FROM job_runs WHERE workspace_id = ? AND ${where}`,
      ...[id, ...values],
    )
    .map((row) => {
      const fields = Object.entries(row).flatMap(([key, value]: [string, unknown]) =>
        value === null ? [] : [[key, key.endsWith('At') ? new Date(value as number).toISOString() : value]],
      );
      return Object.fromEntries(fields) as JobRun;
    });

export const openRuns = (workspace: Workspace) => runsWhere(workspace, `status = 'running'`);

export const isRunning = ({ database, id }: Workspace, jobId: string) =>
  database.get(
    `SELECT 1 FROM job_runs WHERE workspace_id = ? AND job_id = ? AND status = 'running'`,
    id,
    jobId,
  ) !== undefined;

/** The run that is under way, or else the latest record. */
export const lastRunOf = (workspace: Workspace, jobId: string) =>
  runsWhere(workspace, `job_id = ? AND status = 'running'`, jobId).at(0) ??
  runsWhere(workspace, 'job_id = ? ORDER BY id DESC LIMIT 1', jobId).at(0);

export const hasRunFor = ({ database, id }: Workspace, jobId: string, dueAt: number) =>
  database.get(
    `SELECT 1 FROM job_runs WHERE workspace_id = ? AND job_id = ? AND due_at = ? AND started_at IS NOT NULL AND cause != 'manual'`,
    ...[id, jobId, dueAt],
  ) !== undefined;

export const CUT_OFF =
  'Apus stopped during this run. It is not repeated, since part of it may have been done.';
