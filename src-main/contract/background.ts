import * as z from 'zod';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d+(?:\.\d+)?)\s*(ms|[smhd])\s*/g;

/** "90s", "30m", "1h30m". A bare number is minutes. NaN for anything else. */
export function durationMs(written: string): number {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/^[\d.]+$/, '$&m');
  if (!text || text.length > 40 || text.replace(AMOUNT, '')) return NaN;
  return [...text.matchAll(AMOUNT)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
    0,
  );
}

const HOW_LONG = 'write a length of time of up to a year, such as "45s", "30m", "2h" or "1d"';
export const duration = z.string(HOW_LONG).refine((text) => durationMs(text) <= 366 * UNIT_MS.d, HOW_LONG);
export const interval = duration.refine(
  (text) => !(durationMs(text) > 0 && durationMs(text) < 1000),
  'the shortest is "1s", and "0m" turns it off',
);

const timeOfDay = z
  .string()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'write a time of day, such as "08:00"');
/** In the user's zone. An end before the start is on the next day; equal times mean all day. */
export const activeHours = z.object({ start: timeOfDay, end: timeOfDay });
export type ActiveHours = z.infer<typeof activeHours>;

export const backgroundProcedures = {};
