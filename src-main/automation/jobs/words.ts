// A schedule in plain words, and what it will do.
import cronstrue from 'cronstrue';
import { DAY_MS } from '../../contract/duration.ts';
import { durationInWords } from '../../contract/job-words.ts';
import type { Schedule } from '../../contract/jobs.ts';
import type { Steps } from '../../contract/steps.ts';
import { localTime } from '../../platform/clock.ts';
import { fixedTime, runsAfter, timesOfDay, zoneOf } from './schedule.ts';

const SAMPLED_RUNS = 400;

export function timeInWords(at: number, zone: string): string {
  const { weekday, date, time } = localTime(new Date(at), zone);
  return `${weekday} ${date} ${time}`;
}

function cronInWords(expr: string): string {
  try {
    const words = cronstrue.toString(expr, { use24HourTimeFormat: true });
    return words
      .replace(/^At ([\d:, ]+(?:and [\d:]+)?)$/, 'Every day at $1')
      .replace(/^At ([\d:]+), only on ([A-Z]\w+day(?:(?:,|,? and) \w+day)*)$/, 'Every $2 at $1')
      .replace(/^At ([\d:]+), Monday through Friday$/, 'Every weekday at $1');
  } catch {
    // croner reads a few forms that cronstrue does not.
    return `On the schedule ${expr}`;
  }
}

export function scheduleInWords(schedule: Schedule, userZone: string): string {
  if (schedule.kind === 'every')
    return `Every ${durationInWords(schedule.everyMs / 1000).replace(/^1 /, '')}`;
  const zone = zoneOf(schedule, userZone);
  const words =
    schedule.kind === 'cron'
      ? cronInWords(schedule.expr)
      : `Once, on ${timeInWords(fixedTime(schedule.at, zone), zone)}`;
  return zone === userZone ? words : `${words} (${zone})`;
}

/** On average. It is 0 for a job that runs once. */
export function* runsPerDay(schedule: Schedule, userZone: string, now: number): Steps<number> {
  if (schedule.kind === 'every') return DAY_MS / schedule.everyMs;
  const times: number[] = [];
  for (const time of runsAfter(schedule, userZone, now).take(SAMPLED_RUNS)) {
    times.push(time);
    yield;
  }
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  if (times.length < 2) return 0;
  // A sample of less than a week may be one busy hour, so then the times of day are counted.
  const perDay = ((times.length - 1) * DAY_MS) / (last - first);
  return last - first < 7 * DAY_MS && schedule.kind === 'cron' ? timesOfDay(schedule.expr) : perDay;
}
