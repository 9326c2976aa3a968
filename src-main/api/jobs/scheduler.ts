// Runs one agent's jobs. One alarm waits for the next that is due, and nothing is read until it rings or a job changes.
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { claimDue, followClock, type Claim } from '../../automation/jobs/due.ts';
import { JOBS_FILE } from '../../automation/jobs/file.ts';
import { firstDueAt, hasOpenRuns } from '../../automation/jobs/state.ts';
import { setAlarm } from '../../platform/clock.ts';
import { statIfPresent } from '../../platform/files.ts';
import { logFailure } from '../../platform/log.ts';
import { resolveName } from '../../workspace/locate.ts';
import { isSetUp } from '../../workspace/stage.ts';
import { watchFile, type Watcher } from '../../workspace/watcher.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Host } from '../host.ts';
import { announce, openJobs } from './open.ts';
import { beginRunning, carryOut, tellIfLost } from './run.ts';

const MAX_AT_ONCE = 100;
// Few enough that starting them does not hold up the gateway.
const MAX_IN_ONE_COMMIT = 5;
const RETRY_MS = { lock: 500, trouble: 30_000 };

export function startScheduler(host: Host, agentId: string, watchingSince: number) {
  const closing = new AbortController();
  const running = new Set<Promise<void>>();
  let cancelAlarm: (() => void) | undefined;
  let watched: { key: string | undefined; watcher: Watcher } | undefined;
  /** Since when jobs that are due have been waiting their turn. That does not make them missed. */
  let waitingSince: number | undefined;
  let looking = Promise.resolve();
  let isLookWanted = false;

  async function watch(file: string | undefined): Promise<void> {
    // A watcher goes deaf when its folder is removed, as git does with an empty one.
    const key = file && `${file} ${statIfPresent(dirname(file))?.birthtimeNs}`;
    if (watched?.key === key) return;
    await watched?.watcher.close();
    watched = file === undefined ? undefined : { key, watcher: watchFile(file, look) };
    // For a change made before the watcher could hear it.
    void watched?.watcher.ready.then(look);
  }

  function start(workspace: Workspace, { state, runId, run }: Claim): void {
    if (run.status !== 'running')
      return tellIfLost(host, workspace, state.job.id, `was skipped. ${run.note}`);
    const release = beginRunning(host, workspace);
    const work: Promise<void> = carryOut(host, workspace, {
      state,
      runId,
      cause: run.cause,
      closing: closing.signal,
    })
      .catch((error: unknown) => logFailure(`running the job ${state.job.id}`, error))
      .finally(() => {
        release?.();
        running.delete(work);
        if (waitingSince !== undefined) look();
      });
    running.add(work);
  }

  /** Gives when to look again. */
  async function runWhatIsDue(): Promise<number | undefined> {
    const workspace = host.workspace(agentId);
    // Its disk is not there. What falls due meanwhile is a missed run.
    if (!isSetUp(workspace))
      return Math.max(firstDueAt(workspace) ?? Infinity, Date.now() + RETRY_MS.trouble);
    await openJobs(host, workspace);
    await watch(resolveName(workspace, JOBS_FILE).real);
    if (closing.signal.aborted) return undefined;
    const now = Date.now();
    if (followClock(workspace, now)) announce(host, workspace);
    const isDue = () => (firstDueAt(workspace) ?? Infinity) <= now;
    if (isDue() || (running.size === 0 && hasOpenRuns(workspace))) {
      const noticedAt = (waitingSince ??= now);
      const release = beginRunning(host, workspace);
      if (!release) return now + RETRY_MS.lock;
      try {
        const most = Math.min(MAX_IN_ONE_COMMIT, MAX_AT_ONCE - running.size);
        const claims = claimDue(workspace, { now, noticedAt, watchingSince }, most);
        for (const claim of claims) start(workspace, claim);
        if (claims.some(({ run }) => run.status !== 'running')) announce(host, workspace);
      } finally {
        release();
      }
    }
    if (!isDue()) waitingSince = undefined;
    // The next run to end makes room.
    else if (running.size >= MAX_AT_ONCE) return undefined;
    return firstDueAt(workspace);
  }

  function look(): void {
    if (isLookWanted || closing.signal.aborted) return;
    isLookWanted = true;
    looking = looking.then(async () => {
      await nextTurn();
      isLookWanted = false;
      cancelAlarm?.();
      const at = await runWhatIsDue().catch((error: unknown) => {
        logFailure(`the jobs of ${agentId}`, error);
        return Date.now() + RETRY_MS.trouble;
      });
      if (at !== undefined) cancelAlarm = setAlarm(at, look);
    });
  }

  return {
    look,
    async stop(): Promise<void> {
      closing.abort();
      await looking;
      cancelAlarm?.();
      await Promise.all([watch(undefined), ...running]);
    },
  };
}
export type Scheduler = ReturnType<typeof startScheduler>;
