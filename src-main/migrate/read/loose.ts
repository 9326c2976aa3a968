// Another program's data may hold anything anywhere. A value of the wrong kind reads as absent.
import { isRecord } from '../../platform/plain-data.ts';

export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields => (isRecord(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Ids are written as numbers too. Blank is absent. */
export const text = (value: unknown): string | undefined =>
  typeof value === 'number' || (typeof value === 'string' && value.trim()) ? `${value}` : undefined;

export const number = (value: unknown): number | undefined =>
  Number.isFinite(Number(text(value))) ? Number(value) : undefined;

/** From epoch seconds or milliseconds, or a date, which is local if it names no zone. */
export function timeMs(value: unknown): number | undefined {
  const count = number(value);
  const time = new Date(count === undefined ? (text(value) ?? NaN) : count < 1e11 ? count * 1000 : count);
  return time.getTime() > 0 && time.getUTCFullYear() < 10_000 ? time.getTime() : undefined;
}

export function parsedJson(json: unknown): unknown {
  try {
    return typeof json === 'string' ? JSON.parse(json) : undefined;
  } catch {
    return undefined;
  }
}

/** `api_key` and `apiKey` are one name. */
export const plainName = (name: string) => name.replaceAll('_', '').toLowerCase();

export const field = (from: unknown, name: string): unknown =>
  fields(from)[name] ?? Object.entries(fields(from)).find(([key]) => plainName(key) === plainName(name))?.[1];

export const withoutAbsent = <Value extends object>(value: Value) =>
  Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value;
