export { counted as count } from '../../src-main/contract/counts.ts';

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const formats = new Map<string, Intl.DateTimeFormat>();

/** As `toLocaleString`, which makes a new format each time, and so takes most of the time of a long list. */
export function formatDate(at: string | number, options: Intl.DateTimeFormatOptions): string {
  // A format keeps the zone that it was made in, and the computer may have travelled.
  const key = JSON.stringify([options, new Date().getTimezoneOffset()]);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(undefined, options);
  formats.set(key, format);
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? String(at) : format.format(date);
}

/** "just now", "2 minutes ago", "yesterday"; a date once it is a month old. */
export function timeAgo(at: string, nowMs: number): string {
  const ageMs = nowMs - Date.parse(at);
  if (ageMs < MINUTE_MS) return 'just now';
  if (ageMs < HOUR_MS) return relative.format(-Math.floor(ageMs / MINUTE_MS), 'minute');
  if (ageMs < DAY_MS) return relative.format(-Math.floor(ageMs / HOUR_MS), 'hour');
  if (ageMs < 30 * DAY_MS) return relative.format(-Math.floor(ageMs / DAY_MS), 'day');
  return formatDate(at, { dateStyle: 'medium' });
}

export function fullTime(at: string): string {
  return formatDate(at, { dateStyle: 'full', timeStyle: 'short', hourCycle: 'h23' });
}

/** On the 24-hour clock, as schedules and daily notes have it. */
export const timeOfDay = (at: string | number, timeZone?: string) =>
  formatDate(at, { timeStyle: 'short', hourCycle: 'h23', timeZone });

export const lineRanges = (ranges: { from: number; to: number }[]) =>
  ranges.map(({ from, to }) => (from === to ? `line ${from}` : `lines ${from}–${to}`)).join(', ');
