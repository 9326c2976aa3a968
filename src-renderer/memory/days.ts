// Dates as YYYY-MM-DD. They are in the user's zone already, so they are counted and shown in UTC.
import { formatDate } from '../lib/format.ts';

const DAY_MS = 86_400_000;

export const dayName = (date: string, options: Intl.DateTimeFormatOptions) =>
  formatDate(date, { ...options, timeZone: 'UTC' });

const daysOn = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** `month` is YYYY-MM. */
export const monthBeside = (month: string, step: 1 | -1) => daysOn(`${month}-15`, step * 30).slice(0, 7);

/** Six weeks from the Monday on or before the first, so that every month takes the same room. */
export function weeksOf(month: string): string[] {
  const sinceMonday = (new Date(`${month}-01`).getUTCDay() + 6) % 7;
  return Array.from({ length: 42 }, (_, at) => daysOn(`${month}-01`, at - sinceMonday));
}
