// When a background run may happen, from the config. Each decision is given the time.
import type { Agent } from '../../config/agents.ts';
import { agentDefaults, type Config } from '../../config/schema.ts';
import { durationMs, type ActiveHours } from '../../contract/background.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { localTime } from '../../platform/clock.ts';

const DAY_MINUTES = 1440;
const MINUTE_MS = 60_000;
const USUAL_IDLE = '15m';

const usualIntervals = { heartbeat: agentDefaults.heartbeat.every, reflection: '6h' };

export interface Timing {
  isOn: boolean;
  every?: string;
  idleFor?: string;
  activeHours?: ActiveHours;
}

/** An agent that sets one key keeps the shared values of the others. */
export function timingOf(config: Config, { id }: Agent, run: BackgroundRun): Timing {
  if (run === 'boot') return { isOn: config.hooks.internal.entries['boot-md'].enabled };
  const { defaults, entries } = config.agents;
  const set: NonNullable<typeof defaults.contemplation> =
    run === 'heartbeat'
      ? { enabled: true, ...defaults.heartbeat, ...entries[id]?.heartbeat }
      : { ...defaults.contemplation, ...entries[id]?.contemplation };
  const isZero = set.every !== undefined && durationMs(set.every) === 0;
  const every = (!isZero && set.every) || usualIntervals[run];
  const idleFor = set.idleFor ?? (durationMs(every) < durationMs(USUAL_IDLE) ? every : USUAL_IDLE);
  return {
    isOn: !!set.enabled && !isZero,
    every,
    idleFor: run === 'reflection' ? idleFor : undefined,
    activeHours: activeMinutes(set.activeHours) < DAY_MINUTES ? set.activeHours : undefined,
  };
}

const minutesOf = (time: string) => Number(time.slice(0, -3)) * 60 + Number(time.slice(-2));
const minutesFrom = (from: string, to: string) =>
  (minutesOf(to) - minutesOf(from) + DAY_MINUTES) % DAY_MINUTES;
const activeMinutes = (hours?: ActiveHours) => (hours && minutesFrom(hours.start, hours.end)) || DAY_MINUTES;

/** 0 within the hours. Otherwise at most an hour, since the clocks may change on the way. */
export function waitForHoursMs(hours: ActiveHours | undefined, nowMs: number, zone?: string): number {
  if (!hours) return 0;
  const { time } = localTime(new Date(nowMs), zone);
  if (minutesFrom(hours.start, time) < activeMinutes(hours)) return 0;
  return Math.min(minutesFrom(time, hours.start), 60) * MINUTE_MS - (nowMs % MINUTE_MS);
}

export function runsPerDay({ every, activeHours }: Timing): number {
  if (!every) return 0;
  const allDay = (DAY_MINUTES * MINUTE_MS) / durationMs(every);
  return activeHours && allDay > 1
    ? Math.ceil((activeMinutes(activeHours) * MINUTE_MS) / durationMs(every))
    : allDay;
}

/** So many failures in a row are told to the owner, and slow the tries down. */
export const FAILURES_TO_TELL = 3;

export function gapMs(everyMs: number, failures: number): number {
  if (failures < FAILURES_TO_TELL) return everyMs;
  return Math.max(everyMs, Math.min(everyMs * 2 ** (failures - FAILURES_TO_TELL + 1), 60 * MINUTE_MS));
}
