export { counted as count } from '../../src-main/contract/counts.ts';

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** "just now", "2 minutes ago", "yesterday"; a date once it is a month old. */
export function timeAgo(at: string, nowMs: number): string {
  const ageMs = nowMs - Date.parse(at);
  if (ageMs < MINUTE_MS) return 'just now';
  if (ageMs < HOUR_MS) return relative.format(-Math.floor(ageMs / MINUTE_MS), 'minute');
  if (ageMs < DAY_MS) return relative.format(-Math.floor(ageMs / HOUR_MS), 'hour');
  if (ageMs < 30 * DAY_MS) return relative.format(-Math.floor(ageMs / DAY_MS), 'day');
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

export function fullTime(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'full', timeStyle: 'short', hourCycle: 'h23' });
}

/** On the 24-hour clock, as schedules and daily notes have it. */
export const timeOfDay = (at: string | number, timeZone?: string) =>
  new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short', hourCycle: 'h23', timeZone });

export const lineRanges = (ranges: { from: number; to: number }[]) =>
  ranges.map(({ from, to }) => (from === to ? `line ${from}` : `lines ${from}–${to}`)).join(', ');
