// When a schedule falls due. Each function is given the time, and keeps no state.
import { Cron, CronDate, CronPattern } from 'croner';
import { lengthMs } from '../../contract/duration.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { Schedule } from '../../contract/jobs.ts';
import { daysAfter, localTime } from '../../platform/clock.ts';

const MAX_PATTERNS = 5000;
/** With its last answer: the first run after `after`. Jobs that share a time ask the same thing, and croner is slow. */
interface Pattern {
  cron: Cron;
  after: number;
  next?: number;
}
const patterns = new Map<string, Pattern>();

function patternOf(expr: string, timezone: string): Pattern {
  const key = `${timezone} ${expr}`;
  let pattern = patterns.get(key);
  if (pattern) return pattern;
  try {
    // croner would take text with a colon for a date.
    if (!expr || expr.includes(':')) throw new Error('it needs five parts');
    pattern = { cron: new Cron(expr, { timezone, sloppyRanges: true }), after: Infinity };
  } catch (error) {
    const cause = toFailure(error).message.replace(/^CronPattern: |\.$/g, '');
    throw new ApusError(
      'invalid_input',
      `"${expr}" is not a cron expression (${cause}). Give minute, hour, day, month and weekday, as in "30 7 * * 1".`,
    );
  }
  if (patterns.size >= MAX_PATTERNS) patterns.clear();
  patterns.set(key, pattern);
  return pattern;
}

function nextOf(pattern: Pattern, after: number): number | undefined {
  if (after < pattern.after || after >= (pattern.next ?? Infinity))
    Object.assign(pattern, { after, next: pattern.cron.nextRun(new Date(after))?.getTime() });
  return pattern.next;
}

const unreadable = (text: string, otherWays = '') =>
  new ApusError('invalid_input', `"${text}" is not a time. Write it as "2030-01-15 17:00"${otherWays}.`);
const SPOKEN = ', "17:00", "tomorrow 9am" or "in 20 minutes"';

const DATE_AND_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ]([01]?\d|2[0-3]):([0-5]\d)(:[0-5]\d(?:\.\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** A date, with or without a time and an offset. */
export function fixedTime(text: string, zone: string, otherWays?: string): number {
  const [, date = '', hour = '0', minute = '00', seconds = ':00', offset] = DATE_AND_TIME.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  if (new Date(date).toJSON()?.slice(0, 10) !== date) throw unreadable(text, otherWays);
  const local = `${date}T${hour.padStart(2, '0')}:${minute}${seconds}`;
  const at = offset
    ? Date.parse(local + offset.replace(/^(.\d\d)$/, '$1:00'))
    : new CronDate(local, zone).getTime();
  if (Number.isNaN(at)) throw unreadable(text, otherWays);
  return at;
}

const CLOCK = /^(?:(today|tomorrow),? )?(?:at )?(\d\d?)(?::(\d\d))?(:\d\d)? ?(am|pm)?(?: (today|tomorrow))?$/;

/** A time as people say it. A time of day alone is the next such time. */
export function spokenTime(text: string, zone: string, now: number): number {
  const words = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const wait = lengthMs(words.replace(/^(in |\+)/, ''));
  if (!Number.isNaN(wait)) return now + wait;
  const [, before, hour, minute, seconds = '', half, after] = CLOCK.exec(words) ?? [];
  if (!minute && !half) return fixedTime(text.trim(), zone, SPOKEN);
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59) throw unreadable(text, SPOKEN);
  const time = `${half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : hour}:${minute ?? '00'}${seconds}`;
  const today = localTime(new Date(now), zone).date;
  const inDays = (days: number) => fixedTime(`${daysAfter(today, days)} ${time}`, zone);
  const day = before ?? after;
  return inDays(day === 'tomorrow' || (!day && inDays(0) <= now) ? 1 : 0);
}

export const zoneOf = (schedule: Schedule, userZone: string) =>
  (schedule.kind !== 'every' && schedule.tz) || userZone;

/** Throws if it cannot be read. */
export function checkSchedule(schedule: Schedule): void {
  if (schedule.kind === 'cron') patternOf(schedule.expr, 'UTC');
  if (schedule.kind === 'at') fixedTime(schedule.at, 'UTC');
}

/** The first run after `after`, if there is one. An interval counts from there. */
export function nextRun(schedule: Schedule, userZone: string, after: number): number | undefined {
  const zone = zoneOf(schedule, userZone);
  if (schedule.kind === 'every') return after + schedule.everyMs;
  if (schedule.kind === 'cron') return nextOf(patternOf(schedule.expr, zone), after);
  const at = fixedTime(schedule.at, zone);
  return at > after ? at : undefined;
}

export function* runsAfter(schedule: Schedule, userZone: string, after: number): Generator<number> {
  for (let at = nextRun(schedule, userZone, after); at !== undefined; at = nextRun(schedule, userZone, at))
    yield at;
}

/** The latest run that is due by `now`, given one that is. It halves the span, since that may hold millions. */
export function latestRun(schedule: Schedule, userZone: string, due: number, now: number): number {
  if (schedule.kind === 'every') return now - ((now - due) % schedule.everyMs);
  let [latest, limit] = [due, now];
  for (let from = due; latest < limit; from = Math.floor((latest + limit) / 2)) {
    const next = nextRun(schedule, userZone, from);
    if (next !== undefined && next <= limit) latest = next;
    else limit = from;
  }
  return latest;
}

/** How often a cron expression fires on a day that it fires at all. */
export function timesOfDay(expr: string): number {
  const { second, minute, hour } = new CronPattern(expr, undefined, { sloppyRanges: true });
  return [second, minute, hour].reduce((times, field) => times * field.filter(Boolean).length, 1);
}
