// Whether a heartbeat or a reflection should run now. It only reads, and loads nothing of the agent's runtime.
import { existsSync } from 'node:fs';
import { lastMemoryEditAt, lastOwnersTurn } from '../../automation/background/activity.ts';
import { modelHashOf, stateOf, type RunState } from '../../automation/background/state.ts';
import { hasTasks } from '../../automation/background/task-file.ts';
import { gapMs, timingOf, waitForHoursMs } from '../../automation/background/timing.ts';
import { durationMs } from '../../contract/background.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Host } from '../host.ts';

const SHORTEST_WAIT_MS = 1000;
// A turn that is still marked as running after this long was cut off.
const LONGEST_TURN_MS = 3_600_000;

const conversationsOf = (host: Host, { agent }: Workspace) =>
  existsSync(host.paths.agentDatabase(agent.id)) ? host.agentDatabase(agent.id) : undefined;

/** A pause ends by itself once the model's settings change, or a chat shows that the model works again. */
export function pauseOf(host: Host, workspace: Workspace, { pause }: RunState): RunState['pause'] {
  if (pause?.modelHash !== modelHashOf(workspace)) return undefined;
  return lastOwnersTurn(conversationsOf(host, workspace), pause.at)?.status === 'done' ? undefined : pause;
}

/** 0 once something has happened since the last reflection, and all has been quiet for long enough since. */
function waitForIdleMs(host: Host, workspace: Workspace, since: string, idleMs: number): number {
  const now = Date.now();
  const turn = lastOwnersTurn(conversationsOf(host, workspace), since);
  const times = [turn?.at, lastMemoryEditAt(workspace, since)].flatMap((at) => (at ? Date.parse(at) : []));
  const isAnswering = turn?.status === 'running' && now - Date.parse(turn.at) < LONGEST_TURN_MS;
  if (times.length === 0 || isAnswering) return Math.max(idleMs, SHORTEST_WAIT_MS);
  const quietMs = now - Math.max(...times);
  return quietMs < 0 ? 0 : Math.max(0, idleMs - quietMs);
}

/** 0: now. Otherwise, how long until it is worth looking again. `watchedSinceMs` stands in for a first run. */
export function waitMs(host: Host, workspace: Workspace, run: BackgroundRun, watchedSinceMs: number): number {
  const { agent, config } = workspace;
  const { isOn, every = '', idleFor, activeHours } = timingOf(config, agent, run);
  const [now, everyMs] = [Date.now(), durationMs(every)];
  if (!isOn || !agent.model || !hasTasks(workspace, run)) return everyMs;
  const state = stateOf(workspace, run);
  if (pauseOf(host, workspace, state)) return everyMs;
  const lastMs = Date.parse(state.last?.at ?? '');
  // A run that seems to lie ahead was made before the clock was set back.
  const fromMs = lastMs <= now ? lastMs : run === 'heartbeat' ? watchedSinceMs : -Infinity;
  return (
    Math.max(0, fromMs + gapMs(everyMs, state.failures ?? 0) - now) ||
    waitForHoursMs(activeHours, now, agent.settings.userTimezone) ||
    (idleFor ? waitForIdleMs(host, workspace, state.doneAt ?? '', durationMs(idleFor)) : 0)
  );
}
