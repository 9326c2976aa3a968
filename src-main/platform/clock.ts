// Dates and times as the user sees them, in their own zone.
import { DAY_MS } from '../contract/duration.ts';

const formats = new Map<string, Intl.DateTimeFormat>();

export const systemTimeZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';

/** Node reads the system's zone once, and again only when TZ is set or unset. True if it has changed. */
export function redetectTimeZone(): boolean {
  if (process.env.TZ !== undefined) return false;
  const before = systemTimeZone();
  delete process.env.TZ;
  formats.clear();
  return systemTimeZone() !== before;
}

export interface LocalTime {
  /** YYYY-MM-DD */
  date: string;
  /** HH:MM */
  time: string;
  weekday: string;
  zone: string;
}

/** With no zone, the system's. */
export function localTime(at: Date, zone?: string): LocalTime {
  // The offset is in the key so that a laptop which has travelled gets a new format.
  const key = zone ?? `system${at.getTimezoneOffset()}`;
  let format = formats.get(key);
  if (!format) {
    format = new Intl.DateTimeFormat('en', {
      timeZone: zone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
    formats.set(key, format);
  }
  const part = Object.fromEntries(format.formatToParts(at).map(({ type, value }) => [type, value]));
  return {
    date: `${part.year}-${part.month}-${part.day}`,
    time: `${part.hour}:${part.minute}`,
    weekday: part.weekday ?? '',
    zone: zone ?? (format.resolvedOptions().timeZone || 'UTC'),
  };
}

/** Dates are YYYY-MM-DD. */
export const daysAfter = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** As an ISO time, to compare with a stored one. */
export const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

const GLANCE_MS = 1000;

/**
 * Rings once, when the wall clock reaches `atMs` or is set back. A timer does not count time asleep, so this one
 * glances at the clock each second, which touches no disk. Returns the function that cancels it.
 */
export function setAlarm(atMs: number, ring: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (since: number) => {
    const glance = () => {
      const now = Date.now();
      if (now >= atMs || now < since - GLANCE_MS) ring();
      else wait(now);
    };
    timer = setTimeout(glance, Math.max(0, Math.min(atMs - since, GLANCE_MS)));
  };
  wait(Date.now());
  return () => clearTimeout(timer);
}
