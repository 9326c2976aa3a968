// What becomes of a job whose time has come. It is all written down before any run starts.
import type { JobDefinition } from '../../contract/jobs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Claim } from './claims.ts';
import { addRun, hasRunFor, isRunning, type NewRun } from './runs.ts';
import { latestRun, nextRun, runsAfter } from './schedule.ts';
import { paused, saveState, statesWhere, userZoneOf, type JobState } from './state.ts';

/** A run that is noticed within this time is not a missed one. */
const ON_TIME_MS = 10_000;
const MAX_LISTED = 20;
const AWAY = 'Apus was not running, or the computer was asleep.';

/** Enabled, for its first time after `after`. A time that has had its run gets no second when the clock is set back. */
export function planned(
  workspace: Workspace,
  state: JobState,
  after: number,
  zone = userZoneOf(workspace),
): JobState {
  for (const nextAt of runsAfter(state.job.schedule, zone, after)) {
    if (!hasRunFor(workspace, state.job.id, nextAt))
      return { ...state, status: 'on', reason: null, nextAt, plannedAt: after, zone };
  }
  return paused(state, 'Its time has passed.', 'finished');
}

export interface Moment {
  now: number;
  /** When the job was found to be due. It is earlier than `now` if another process was running jobs. */
  noticedAt: number;
  /** When the gateway started. */
  watchingSince: number;
}

/** Each time from `dueAt` until now. Only the last can be run. */
function timesDue(job: JobDefinition, zone: string, dueAt: number, moment: Moment): [NewRun[], NewRun] {
  const { schedule, missedRuns: rule = 'catch-up' } = job;
  const latest = latestRun(schedule, zone, dueAt, moment.now);
  const missed: NewRun[] = [];
  let at = dueAt;
  for (; at < latest && missed.length < MAX_LISTED; at = nextRun(schedule, zone, at) ?? latest)
    missed.push({ status: 'missed', cause: 'schedule', dueAt: at, note: AWAY });
  if (at < latest) {
    const note = `${AWAY} This stands for all the later runs that were missed too.`;
    missed.push({ status: 'missed', cause: 'schedule', dueAt: at, note });
  }

  const lateMs = moment.noticedAt - latest;
  const last = { cause: 'schedule', dueAt: latest } as const;
  if (lateMs <= ON_TIME_MS && (latest >= moment.watchingSince || moment.now < moment.watchingSince))
    return [missed, { ...last, status: 'running' }];
  if (rule === 'catch-up' || (rule !== 'skip' && lateMs <= rule.graceSeconds * 1000))
    return [missed, { ...last, status: 'running', cause: 'catch-up' }];
  const why =
    rule === 'skip' ? 'This job skips the runs that it misses.' : 'By then its grace time was over.';
  return [missed, { ...last, status: 'skipped', note: `${AWAY} ${why}` }];
}

/** Takes up to `most` of the jobs that are due, and moves each on to its next time, in one commit. */
export function claimDue(workspace: Workspace, moment: Moment, most: number): Claim[] {
  const { now } = moment;
  const zone = userZoneOf(workspace);
  return workspace.database.transaction(() =>
    statesWhere(
      workspace,
      'agent_id = ? AND next_at <= ? ORDER BY next_at LIMIT ?',
      workspace.agent.id,
      now,
      most,
    ).map((due) => {
      const [missed, last] = timesDue(due.job, due.zone, due.nextAt ?? now, moment);
      const run: NewRun = isRunning(workspace, due.job.id)
        ? { ...last, status: 'skipped', note: 'Its last run was still going.' }
        : last;
      for (const each of missed) addRun(workspace, due.job, each, now);
      const runId = addRun(workspace, due.job, run, now);
      saveState(
        workspace,
        planned(workspace, due, due.job.schedule.kind === 'every' ? run.dueAt : now, zone),
      );
      return { jobId: due.job.id, runId, run };
    }),
  );
}

/** Works out again the times that were planned in another zone, or before the clock was set back. */
export function followClock(workspace: Workspace, now: number): boolean {
  const zone = userZoneOf(workspace);
  const stale = () =>
    statesWhere(
      workspace,
      'agent_id = ? AND next_at > ? AND (zone != ? OR planned_at > ?)',
      workspace.agent.id,
      now,
      zone,
      now,
    );
  if (stale().length === 0) return false;
  workspace.database.transaction(() => {
    for (const state of stale()) {
      const anew = planned(workspace, state, now, zone);
      if (state.job.schedule.kind === 'every')
        anew.nextAt = Math.min(anew.nextAt ?? now, state.nextAt ?? now);
      // In the new zone its one time has passed already, so it is a missed run and not a finished job.
      saveState(workspace, anew.nextAt === null ? { ...state, nextAt: now, plannedAt: now, zone } : anew);
    }
  });
  return true;
}
