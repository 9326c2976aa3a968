// One process at a time runs a workspace's jobs. So a run that is open while no one holds the lock was cut off.
import type { JobRun } from '../../contract/jobs.ts';
import { isLocked, tryLock, type Release } from '../../platform/lock.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { putBack, unbegunRuns } from './claims.ts';
import { CUT_OFF, endRun, openRuns } from './runs.ts';

const lockOf = ({ paths, id }: Workspace) => paths.lock(`jobs-${id}`);
const held = new WeakMap<Database, Map<number, { users: number; release: Release }>>();

/** Undefined while another process has it. `cutOff` are the runs that the last holder left open. */
export function shareRunnerLock(workspace: Workspace): { release: Release; cutOff: JobRun[] } | undefined {
  const { database, id } = workspace;
  const locks = held.get(database) ?? new Map<number, { users: number; release: Release }>();
  held.set(database, locks);
  const taken = locks.has(id) ? undefined : tryLock(lockOf(workspace));
  if (taken) locks.set(id, { users: 0, release: taken });
  const lock = locks.get(id);
  if (!lock) return undefined;
  lock.users++;
  function release(): void {
    if (!lock || --lock.users > 0) return;
    locks.delete(id);
    lock.release();
  }
  try {
    if (taken) putBack(workspace);
    const cutOff = taken ? openRuns(workspace) : [];
    for (const run of cutOff) endRun(workspace, run.id, { status: 'interrupted', note: CUT_OFF });
    return { release, cutOff };
  } catch (error) {
    release();
    throw error;
  }
}

/** For a reader, which changes nothing. Call it before reading the runs. */
export function runsAsTheyStand(workspace: Workspace): (run: JobRun) => JobRun {
  const open = new Set(openRuns(workspace).map(({ id }) => id));
  if (open.size === 0 || isLocked(lockOf(workspace))) return (run) => run;
  const unbegun = new Set(unbegunRuns(workspace).map(({ runId }) => runId));
  return (run) => {
    if (run.status !== 'running' || !open.has(run.id)) return run;
    return unbegun.has(run.id)
      ? { ...run, status: 'missed', note: 'Apus stopped before its turn came.' }
      : { ...run, status: 'interrupted', note: CUT_OFF };
  };
}
