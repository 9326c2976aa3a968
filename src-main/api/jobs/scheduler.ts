// Runs one agent's jobs. One alarm waits for the next that is due, and nothing is read until it rings or a job changes.
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { claimDue, followClock, type Moment } from '../../automation/jobs/due.ts';
import { JOBS_FILE } from '../../automation/jobs/file.ts';
import { firstDueAt, hasOpenRuns } from '../../automation/jobs/state.ts';
import { setAlarm } from '../../platform/clock.ts';
import { statIfPresent } from '../../platform/files.ts';
import { logFailure } from '../../platform/log.ts';
import { afterRebuild } from '../../platform/rebuilding.ts';
import { resolveName } from '../../workspace/locate.ts';
import { isSetUp } from '../../workspace/stage.ts';
import type { Watcher } from '../../workspace/watch-tree.ts';
import { watchFile } from '../../workspace/watcher.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Host } from '../host.ts';
import { announce, announceRuns, openJobs } from './open.ts';
import { createRunQueue, type Queued } from './run-queue.ts';
import { beginRunning, tellIfLost } from './run.ts';

// Few enough that claiming them does not hold up the gateway.
const MAX_IN_ONE_COMMIT = 100;
const RETRY_MS = { lock: 500, trouble: 30_000 };

export function startScheduler(host: Host, agentId: string, watchingSince: number) {
  const closing = new AbortController();
  const queue = createRunQueue(host, agentId, closing.signal);
  let cancelAlarm: (() => void) | undefined;
  let watched: { key: string | undefined; watcher: Watcher } | undefined;
  /** Since when jobs that are due have been waiting for the lock. That does not make them missed. */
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

  /** All that was due at first is claimed before any of it begins, so that the last starts on time too. */
  async function claimAll(workspace: Workspace, moment: Moment): Promise<void> {
    const queued: Queued[] = [];
    let hasSkipped = false;
    try {
      for (let now = moment.now; ; now = Date.now()) {
        const claims = claimDue(workspace, { ...moment, now }, MAX_IN_ONE_COMMIT);
        for (const claim of claims) {
          const release = claim.run.status === 'running' && beginRunning(host, workspace);
          if (release) queued.push({ ...claim, release });
          else tellIfLost(host, workspace, claim.jobId, `was skipped. ${claim.run.note}`);
          hasSkipped ||= !release;
        }
        if (claims.length < MAX_IN_ONE_COMMIT || (firstDueAt(workspace) ?? Infinity) > moment.now) break;
        await nextTurn();
      }
    } finally {
      queue.add(queued);
    }
    if (hasSkipped) announceRuns(host, workspace);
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
    if ((firstDueAt(workspace) ?? Infinity) <= now || (queue.isEmpty() && hasOpenRuns(workspace))) {
      const noticedAt = (waitingSince ??= now);
      const release = beginRunning(host, workspace);
      if (!release) return now + RETRY_MS.lock;
      await claimAll(workspace, { now, noticedAt, watchingSince }).finally(release);
    }
    waitingSince = undefined;
    return firstDueAt(workspace);
  }

  function look(): void {
    if (isLookWanted || closing.signal.aborted) return;
    isLookWanted = true;
    looking = looking.then(async () => {
      await nextTurn();
      await afterRebuild(host.paths);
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
      await Promise.all([watch(undefined), queue.close()]);
    },
  };
}
export type Scheduler = ReturnType<typeof startScheduler>;
