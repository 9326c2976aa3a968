// Between the builder's plain choices and a schedule.
import { inUnits, secondsIn, type TimeUnit } from '../../src-main/contract/job-words.ts';
import type { Schedule } from '../../src-main/contract/jobs.ts';
import { formatDate } from '../lib/format.ts';

export interface When {
  mode: 'days' | 'month' | 'every' | 'once' | 'custom';
  /** 0 is Sunday. */
  days: number[];
  time: string;
  /** `L` is the last. */
  dayOfMonth: string;
  amount: number | null;
  unit: TimeUnit;
  /** YYYY-MM-DDTHH:MM, in the job's zone. */
  moment: string;
  expr: string;
  tz: string;
}

export const weekdays = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'].map((name, at) => ({
  name,
  day: (at + 1) % 7,
}));

// Swedish writes a date as ISO 8601 does.
const wallTime = (at: number, timeZone: string) =>
  new Date(at).toLocaleString('sv', { timeZone }).slice(0, 16).replace(' ', 'T');

export const inZone = (at: string, timeZone: string) =>
  formatDate(at, {
    timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });

export function whenOf(schedule: Schedule | undefined, userZone: string): When {
  const tz = (schedule?.kind !== 'every' && schedule?.tz) || '';
  const everyDay = weekdays.map(({ day }) => day);
  const moment = `${wallTime(Date.now() + 86_400_000, userZone).slice(0, 10)}T09:00`;
  const when: When = {
    mode: 'days',
    days: everyDay,
    time: '09:00',
    dayOfMonth: '1',
    amount: 1,
    unit: 'hour',
    moment,
    expr: '0 9 * * *',
    tz,
  };
  if (!schedule) return when;
  if (schedule.kind === 'every') return { ...when, mode: 'every', ...inUnits(schedule.everyMs / 1000) };
  if (schedule.kind === 'at') {
    const hasOffset = /[T ].*(Z|[+-][\d:]+)$/i.test(schedule.at);
    const local = hasOffset
      ? wallTime(Date.parse(schedule.at), tz || userZone)
      : schedule.at.replace(' ', 'T');
    return { ...when, mode: 'once', moment: local.includes('T') ? local : `${local}T00:00` };
  }
  const { expr } = schedule;
  const [, minute, hour = '', dayOfMonth = '', days = ''] =
    /^(\d\d?) (\d\d?) (\*|L|[1-9]|1\d|2[0-8]) \* (\*|1-5|[0-6](?:,[0-6])*)$/.exec(expr) ?? [];
  if (!minute || (dayOfMonth !== '*' && days !== '*')) return { ...when, mode: 'custom', expr };
  const timed = { ...when, expr, time: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}` };
  if (dayOfMonth !== '*') return { ...timed, mode: 'month', dayOfMonth };
  return {
    ...timed,
    days: days === '*' ? everyDay : days === '1-5' ? [1, 2, 3, 4, 5] : days.split(',').map(Number),
  };
}

/** A text says what is still to be chosen. */
export function scheduleOf(when: When): Schedule | string {
  const { mode, time, amount } = when;
  const tz = when.tz.trim() || undefined;
  if (mode === 'every')
    return amount
      ? { kind: 'every', everyMs: Math.round(amount * secondsIn(when.unit)) * 1000 }
      : 'Say how often.';
  if (mode === 'once') return when.moment ? { kind: 'at', at: when.moment, tz } : 'Choose a date and a time.';
  if (mode === 'custom') return { kind: 'cron', expr: when.expr, tz };
  if (!time) return 'Choose a time.';
  const [hour, minute] = time.split(':').map(Number);
  if (mode === 'month') return { kind: 'cron', expr: `${minute} ${hour} ${when.dayOfMonth} * *`, tz };
  const days = when.days.toSorted().join();
  if (!days) return 'Choose at least one day.';
  return {
    kind: 'cron',
    expr: `${minute} ${hour} * * ${when.days.length === 7 ? '*' : days === '1,2,3,4,5' ? '1-5' : days}`,
    tz,
  };
}
