// Runs that have been claimed begin here, a few at a time, so that a thousand at once leave room for a chat.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { beginRuns, putBack, type Claim } from '../../automation/jobs/claims.ts';
import type { Release } from '../../platform/lock.ts';
import { logFailure } from '../../platform/log.ts';
import type { Host } from '../host.ts';
import { announceRuns } from './open.ts';
import { carryOut } from './run.ts';

const MAX_AT_ONCE = 100;
const MAX_IN_ONE_COMMIT = 4;

/** `release` gives up its share of the runner's lock. */
export type Queued = Claim & { release: Release };

export function createRunQueue(host: Host, agentId: string, closing: AbortSignal) {
  const waiting: Queued[] = [];
  const running = new Set<Promise<void>>();
  let beginning: Promise<void> | undefined;

  const canBegin = () => waiting.length > 0 && running.size < MAX_AT_ONCE && !closing.aborted;

  async function begin(batch: Queued[]): Promise<void> {
    const unbegun = new Set(batch);
    try {
      const workspace = host.workspace(agentId);
      for (const { claim, state } of beginRuns(workspace, batch)) {
        unbegun.delete(claim);
        const { runId, run, release } = claim;
        const work: Promise<void> = carryOut(host, workspace, { state, runId, cause: run.cause, closing })
          .catch((error: unknown) => logFailure(`running the job ${state.job.id}`, error))
          .finally(() => {
            release();
            running.delete(work);
            proceed();
          });
        running.add(work);
        await nextTurn();
      }
      if (unbegun.size > 0) announceRuns(host, workspace);
    } catch (error) {
      // They stay claimed, and whoever next takes the lock puts them back.
      logFailure(`beginning jobs of ${agentId}`, error);
    }
    for (const { release } of unbegun) release();
  }

  async function beginAll(): Promise<void> {
    await nextTurn();
    while (canBegin())
      await begin(waiting.splice(0, Math.min(MAX_IN_ONE_COMMIT, MAX_AT_ONCE - running.size)));
    beginning = undefined;
  }

  function proceed(): void {
    if (canBegin()) beginning ??= beginAll();
  }

  return {
    add(claims: Queued[]): void {
      waiting.push(...claims);
      proceed();
    },
    isEmpty: () => waiting.length === 0 && running.size === 0 && !beginning,
    /** For when `closing` is aborted. */
    async close(): Promise<void> {
      await beginning;
      const unbegun = waiting.splice(0);
      try {
        if (unbegun.length > 0) putBack(host.workspace(agentId));
      } catch (error) {
        logFailure(`putting back jobs of ${agentId}`, error);
      }
      for (const { release } of unbegun) release();
      await Promise.all(running);
    },
  };
}
