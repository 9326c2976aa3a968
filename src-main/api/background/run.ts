// Runs a heartbeat, a reflection or boot, never two of a kind at once, and records how it went.
import {
  changeState,
  modelHashOf,
  runLock,
  stateOf,
  type RunState,
} from '../../automation/background/state.ts';
import { FAILURES_TO_TELL } from '../../automation/background/timing.ts';
import type { RunResult } from '../../contract/background.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { kindNames } from '../../contract/spend-words.ts';
import { tryLock } from '../../platform/lock.ts';
import { maskKeys } from '../../platform/masking.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { deliver } from '../deliver.ts';
import type { Host } from '../host.ts';
import { overBudget } from '../meter.ts';
import { perform, type Ending } from './perform.ts';

const MAX_RESULT_CHARS = 2000;
// It outlasts another process's look at whether the lock is held.
const LOCK_PATIENCE_MS = 20;

function afterFailure(host: Host, workspace: Workspace, run: BackgroundRun, ending: Ending): RunState {
  const { text: problem, needsOwner, sessionKey } = ending;
  const before = stateOf(workspace, run);
  const failures = (before.failures ?? 0) + 1;
  const name = kindNames[run];
  const isPausing = needsOwner && run !== 'boot';
  // One that could not even begin, as when its file is blocked, will not mend itself either.
  const isTelling = isPausing || run === 'boot' || !sessionKey || failures >= FAILURES_TO_TELL;
  const text = isPausing
    ? `${name} is paused. ${problem} Once that is mended, resume it in Schedules, or with "apus background resume ${run}".`
    : `${name} failed${failures > 1 ? ` ${failures} times in a row` : ''}. ${problem} Apus will try again.`;
  if (isTelling && !before.isTold) deliver(host, workspace.agent.id, { from: name, text, isNotice: true });
  const pause = { at: new Date().toISOString(), problem, modelHash: modelHashOf(workspace) };
  return { failures, isTold: before.isTold || isTelling, pause: isPausing ? pause : undefined };
}

export async function runBackground(
  host: Host,
  workspace: Workspace,
  run: BackgroundRun,
  signal?: AbortSignal,
): Promise<RunResult> {
  const at = new Date().toISOString();
  function save(change: RunState): void {
    changeState(workspace, run, change);
    host.emit({ type: 'background.changed', agentId: workspace.agent.id });
  }

  const refusal = overBudget(host, workspace, run);
  if (refusal) {
    const last: RunResult = { at, outcome: 'skipped', text: refusal.message };
    // The rest of the day's are the same, and an idle gateway writes nothing.
    if (stateOf(workspace, run).last?.text !== last.text) save({ last });
    return last;
  }

  const release = tryLock(runLock(workspace, run), LOCK_PATIENCE_MS);
  if (!release) throw new ApusError('conflict', `${kindNames[run]} is running already. Wait for it to end.`);
  try {
    // Saved before the model is asked, so that a crash does not bring the run round again at once.
    const onStart = (sessionKey: string) => save({ last: { at, outcome: 'running', text: '', sessionKey } });
    const ending = await perform(host, workspace, run, { signal, onStart }).catch(
      (error: unknown): Ending => ({ outcome: 'failed', text: maskKeys(toFailure(error).message) }),
    );
    const { outcome, sessionKey } = ending;
    const last = { at, outcome, sessionKey, text: ending.text.slice(0, MAX_RESULT_CHARS).toWellFormed() };
    if (outcome === 'failed') save({ last, ...afterFailure(host, workspace, run, ending) });
    else if (outcome === 'stopped' || outcome === 'skipped') save({ last });
    else save({ last, doneAt: at, failures: 0, isTold: false, pause: undefined });
    return last;
  } finally {
    release();
  }
}
