// A run that the owner asks for, in any process and whether or not the job is on.
import { setTimeout as sleep } from 'node:timers/promises';
import { findState } from '../../automation/jobs/listing.ts';
import { addRun, isRunning, runsWhere } from '../../automation/jobs/runs.ts';
import { ApusError } from '../../contract/error.ts';
import type { JobRun } from '../../contract/jobs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Host } from '../host.ts';
import { jobsFileOf } from './open.ts';
import { beginRunning, carryOut } from './run.ts';

const LOCK_RETRY_MS = 100;

export async function runNow(host: Host, workspace: Workspace, wanted: string): Promise<JobRun> {
  const state = findState(workspace, await jobsFileOf(host, workspace), wanted);
  const { job } = state;
  function refuseOverlap(): void {
    if (isRunning(workspace, job.id))
      throw new ApusError('conflict', `"${job.name}" is running already. Wait for that run to end.`);
  }
  let release;
  while (!(release = beginRunning(host, workspace))) {
    refuseOverlap();
    await sleep(LOCK_RETRY_MS);
  }
  try {
    refuseOverlap();
    const runId = addRun(
      workspace,
      job,
      { status: 'running', cause: 'manual', dueAt: Date.now() },
      Date.now(),
    );
    await carryOut(host, workspace, { state, runId, cause: 'manual' });
    return runsWhere(workspace, 'id = ?', runId)[0] as JobRun;
  } finally {
    release();
  }
}
