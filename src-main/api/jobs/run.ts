// One run of a job, from its claim to the delivery of its result.
import { setTimeout as sleep } from 'node:timers/promises';
import { shareRunnerLock } from '../../automation/jobs/runner-lock.ts';
import { CUT_OFF, endRun, noteConversation, type Ending } from '../../automation/jobs/runs.ts';
import { paused, saveState, stateOf, type JobState } from '../../automation/jobs/state.ts';
import { toFailure } from '../../contract/error.ts';
import type { JobRun } from '../../contract/jobs.ts';
import { todayOf } from '../../memory/today.ts';
import type { Release } from '../../platform/lock.ts';
import { unflushed } from '../../platform/unflushed.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { deliver, isOwnerOnly } from '../deliver.ts';
import type { Host } from '../host.ts';
import { runUnattended, type Outcome } from '../unattended.ts';
import { announceRuns, destinationOf, tellOwner } from './open.ts';

const MAX_FAILURES = 3;
const MAX_RUN_MINUTES = 30;
const SOON_MS = 3_600_000;
const RECONNECT_WAITS_MS = [1000, 10_000, 30_000, 60_000];
// Trouble with this computer, which passes without the job being mended.
const PASSING = ['keychain_unavailable', 'file_failed', 'workspace_missing'];
const SILENCE = /^[\s\p{P}`]*(NO\\?_REPLY[\s\p{P}`]*)?$/u;

/** Tells of a run that came to nothing, unless the job has another chance soon. */
export function tellIfLost(host: Host, workspace: Workspace, jobId: string, what: string): void {
  const state = stateOf(workspace, jobId);
  const isLost = state?.status === 'finished' || (state?.nextAt ?? 0) - Date.now() >= SOON_MS;
  if (state && isLost) tellOwner(host, workspace, `The job "${state.job.name}" ${what}`);
}

/** Undefined while another process runs jobs. */
export function beginRunning(host: Host, workspace: Workspace): Release | undefined {
  const lock = shareRunnerLock(workspace);
  try {
    for (const run of lock?.cutOff ?? [])
      if (run.cause !== 'manual') tellIfLost(host, workspace, run.jobId, `did not finish. ${CUT_OFF}`);
  } catch (error) {
    lock?.release();
    throw error;
  }
  return lock?.release;
}

/** A computer that has just woken has no network yet. An attempt that never reached the model did nothing. */
async function onceConnected(attempt: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
  for (const waitMs of RECONNECT_WAITS_MS) {
    const outcome = await attempt();
    if (outcome.turn?.parts.length !== 0 || !outcome.isOffline) return outcome;
    await sleep(waitMs, undefined, { signal }).catch(() => undefined);
  }
  return attempt();
}

function endingOf({ status, text, failure, turn }: Outcome, isOverTime: boolean): Ending {
  const tokens = turn && turn.usage.inputTokens + turn.usage.outputTokens;
  if (status === 'done') return { status, result: text, tokens };
  if (isOverTime)
    return { status: 'failed', note: `It was stopped after ${MAX_RUN_MINUTES} minutes.`, tokens };
  if (status === 'stopped')
    return { status: 'interrupted', note: 'It was stopped before it had finished.', tokens };
  // None is the job's fault.
  const isHeldBack = ['over_budget', 'needs_review', ...PASSING].includes(failure?.code ?? '');
  return { status: isHeldBack ? 'skipped' : 'failed', note: failure?.message, tokens };
}

/** Gives how many have failed in a row. */
function countFailures(workspace: Workspace, jobId: string, { status, note }: Ending): number {
  const state = stateOf(workspace, jobId);
  if (!state || (status !== 'failed' && status !== 'done')) return 0;
  const failures = status === 'failed' ? state.failures + 1 : 0;
  const isFailing = failures >= MAX_FAILURES && state.status === 'on';
  const counted = { ...state, failures };
  if (failures !== state.failures)
    saveState(
      workspace,
      isFailing ? paused(counted, `It failed ${failures} times in a row. ${note}`, 'failing') : counted,
    );
  return state.status === 'on' || state.status === 'finished' ? failures : 0;
}

export interface Run {
  state: JobState;
  runId: number;
  cause: JobRun['cause'];
  /** Aborted when Apus is closing. */
  closing?: AbortSignal;
}

/** For a run that has been claimed, under the runner's lock. */
export async function carryOut(
  host: Host,
  workspace: Workspace,
  { state, runId, cause, closing }: Run,
): Promise<void> {
  const { job } = state;
  const to = destinationOf(job);
  const holdsPrivate = state.isPrivate || job.private === true;
  const withMainPrompt = job.audience === 'main' && isOwnerOnly(host, to);
  const overTime = new AbortController();
  const timer = setTimeout(() => overTime.abort(), MAX_RUN_MINUTES * 60_000);
  const signal = closing ? AbortSignal.any([overTime.signal, closing]) : overTime.signal;
  const attempt = () =>
    runUnattended(host, workspace.agent.id, {
      kind: 'job',
      jobId: job.id,
      name: job.name,
      text: job.message,
      withMainPrompt,
      holdsPrivate,
      signal,
      onStart(sessionKey) {
        noteConversation(workspace, runId, sessionKey);
        announceRuns(host, workspace);
      },
    });
  const outcome = await (cause === 'catch-up' ? onceConnected(attempt, signal) : attempt());
  clearTimeout(timer);
  const ending = endingOf(outcome, overTime.signal.aborted);
  if (ending.status === 'done' && job.audience === 'main' && !withMainPrompt)
    ending.note = 'It ran without your private context, since others can read its result.';
  if (ending.status === 'interrupted' && closing?.aborted) ending.note = CUT_OFF;

  // Before the run is closed: a crash in between then costs no result.
  if (ending.status === 'done' && job.delivery && !SILENCE.test(outcome.text)) {
    // Asked again, since who the owner is can change during a run.
    const isWithheld = (holdsPrivate || withMainPrompt) && !isOwnerOnly(host, to);
    if (isWithheld) ending.note = 'The result went to you alone, since this job holds private context.';
    const delivery = { text: outcome.text, from: job.name, id: outcome.sessionKey, turnId: outcome.turn?.id };
    try {
      deliver(host, workspace.agent.id, { ...delivery, to: isWithheld ? undefined : to });
    } catch (error) {
      Object.assign(ending, {
        status: 'failed',
        note: `Its result could not be sent. ${toFailure(error).message}`,
      });
    }
  }
  const { database } = workspace;
  // After a power cut it would at worst be shown as interrupted.
  const failures = unflushed(database, () =>
    database.transaction(() => {
      endRun(workspace, runId, ending, Date.now());
      // A laptop on a train must not come home with its jobs paused.
      return outcome.isOffline ? 0 : countFailures(workspace, job.id, ending);
    }),
  );
  const after = stateOf(workspace, job.id);
  if (failures > 0 && after?.status === 'failing') {
    const wayOut = `Once that is mended, turn it on under Schedules, or with "apus cron enable ${job.id}".`;
    tellOwner(host, workspace, `The job "${job.name}" is paused. ${after.reason} ${wayOut}`);
  } else if (cause !== 'manual' && after?.status === 'on' && PASSING.includes(outcome.failure?.code ?? '')) {
    const id = `held-back:${outcome.failure?.code}:${todayOf(workspace)}`;
    tellOwner(host, workspace, `The job "${job.name}" was skipped, as others may be. ${ending.note}`, id);
  } else if (cause !== 'manual' && outcome.isOffline) {
    const id = `offline:${job.id}:${todayOf(workspace)}`;
    tellOwner(host, workspace, `The job "${job.name}" did not finish. ${ending.note}`, id);
  } else if (cause !== 'manual') {
    const isFirstLoss =
      failures === 1 ||
      ending.note === CUT_OFF ||
      (ending.status === 'skipped' && after?.status === 'finished');
    if (isFirstLoss) tellIfLost(host, workspace, job.id, `did not finish. ${ending.note}`);
  }
  announceRuns(host, workspace);
}
