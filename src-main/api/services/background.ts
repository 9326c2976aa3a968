// Keeps the heartbeat's and reflection's time, and runs BOOT.md. What decides and runs them loads when first needed.
import { timingOf } from '../../automation/background/timing.ts';
import { durationMs } from '../../contract/background.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { setAlarm } from '../../platform/clock.ts';
import { logFailure } from '../../platform/log.ts';
import type { Host } from '../host.ts';
import type { Service } from './service.ts';

// After a start or a change of settings. A run that is overdue leaves the network this long to come up.
const FIRST_LOOK_MS = 60_000;

/** One agent's heartbeat or reflection. */
interface Watch {
  sinceMs: number;
  lookAtMs: number;
  /** The settings that `lookAtMs` follows from. */
  settings: string;
  isBusy?: boolean;
}

/** Runs it if it is due, and gives how long to wait for the next look. */
async function look(host: Host, agentId: string, run: BackgroundRun, sinceMs: number, signal: AbortSignal) {
  const { waitMs } = await import('../background/due.ts');
  const wait = () => waitMs(host, host.workspace(agentId), run, sinceMs);
  const before = signal.aborted ? Infinity : wait();
  if (before > 0) return before;
  await (await import('../background/run.ts')).runBackground(host, host.workspace(agentId), run, signal);
  return wait();
}

async function bootAll(host: Host, stopping: AbortSignal): Promise<void> {
  if (!host.config().hooks.internal.entries['boot-md'].enabled) return;
  const { boot } = await import('../background/boot.ts');
  // Agents that share a folder share its BOOT.md.
  const workspaces = host
    .workspaces()
    .filter(({ root }, at, all) => all.findIndex((each) => each.root === root) === at);
  await Promise.all(
    workspaces.map((each) =>
      boot(host, each, stopping).catch((error: unknown) => logFailure(`BOOT.md of ${each.agent.id}`, error)),
    ),
  );
}

export const startBackground: Service = (host) => {
  const stopping = new AbortController();
  const working = new Set([
    bootAll(host, stopping.signal).catch((error: unknown) => logFailure('BOOT.md', error)),
  ]);
  let watches = new Map<string, Watch>();
  let cancelAlarm = () => {};
  let plannedAtMs = 0;

  function start(agentId: string, run: BackgroundRun, watch: Watch, everyMs: number): void {
    watch.isBusy = true;
    const work = look(host, agentId, run, watch.sinceMs, stopping.signal)
      .catch((error: unknown) => logFailure(`the ${run} of ${agentId}`, error))
      .then((waitMs) => {
        // Still due after a run: it was skipped, or took longer than its interval.
        Object.assign(watch, { isBusy: false, lookAtMs: Date.now() + (waitMs || everyMs) });
        working.delete(work);
        plan();
      });
    working.add(work);
  }

  function follow(now: number): void {
    const config = host.config();
    const kept = new Map([...watches].filter(([, { isBusy }]) => isBusy));
    for (const agent of host.agents()) {
      for (const run of ['heartbeat', 'reflection'] as const) {
        const timing = timingOf(config, agent, run);
        const key = `${agent.id} ${run}`;
        if (!timing.isOn || kept.has(key)) continue;
        const everyMs = durationMs(timing.every ?? '');
        const settings = JSON.stringify([timing, agent, config.models, config.budget]);
        const old = watches.get(key);
        const watch =
          old?.settings === settings && now >= plannedAtMs
            ? old
            : {
                settings,
                sinceMs: Math.min(old?.sinceMs ?? now, now),
                lookAtMs: now + Math.min(everyMs, FIRST_LOOK_MS),
              };
        kept.set(key, watch);
        if (watch.lookAtMs <= now) start(agent.id, run, watch, everyMs);
      }
    }
    watches = kept;
  }

  function plan(): void {
    cancelAlarm();
    if (stopping.signal.aborted) return;
    const now = Date.now();
    try {
      follow(now);
      const waiting = [...watches.values()].filter(({ isBusy }) => !isBusy);
      if (waiting.length > 0)
        cancelAlarm = setAlarm(Math.min(...waiting.map(({ lookAtMs }) => lookAtMs)), plan);
    } catch (error) {
      logFailure('planning background runs', error);
      cancelAlarm = setAlarm(now + FIRST_LOOK_MS, plan);
    }
    plannedAtMs = now;
  }

  const stopListening = host.onEvent(({ type }) => type === 'config.changed' && plan());
  plan();
  return async () => {
    stopListening();
    stopping.abort();
    cancelAlarm();
    await Promise.all(working);
  };
};
