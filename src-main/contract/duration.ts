export const DAY_MS = 86_400_000;

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
const AMOUNT =
  /(\d+(?:\.\d+)?)\s*(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)\s*/g;

/** "90s", "20 minutes", "1h30m". A number alone needs `bareUnit`. NaN for anything else. */
export function lengthMs(written: string, bareUnit: 's' | 'm' | '' = ''): number {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/^[\d.]+$/, `$&${bareUnit}`);
  if (!text || text.length > 40 || text.replace(AMOUNT, '')) return NaN;
  const parts = [...text.matchAll(AMOUNT)].map(
    ([, amount, unit = '']) =>
      Number(amount) * (unit === 'ms' ? 1 : UNIT_MS[unit[0] as keyof typeof UNIT_MS]),
  );
  return Math.round(parts.reduce((sum, ms) => sum + ms));
}
