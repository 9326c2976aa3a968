// The days that a question speaks of. Memory is of the past, so "March" and "Monday" look back.
import { DAY_MS } from '../../contract/duration.ts';
import { daysAfter } from '../../platform/clock.ts';
import { folded } from './terms.ts';

/** Both ends count. They are YYYY-MM-DD, or MM-DD for those days of any year. */
export interface Period {
  from: string;
  to: string;
}

export interface Dated {
  period: Period;
  /** The words that name it, folded. */
  words: string;
  /** They mean other days in another day's note, so they are not worth looking for. */
  isRelative: boolean;
}

export const TOLD_WITHIN_DAYS = 14;
const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const weekdays = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const counts = 'a two three four five six seven eight nine ten'.split(' ');
const LONG_MONTH = 'january|february|april|june|july|august|september|october|november|december';
const MONTH = `(${LONG_MONTH}|march|sept|${months.join('|')})\\b\\.?`;
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`((?:19|20)\d\d)\b`;

/** Months and days may overflow: day 0 is the last of the month before. */
const dateOf = (year: number, month: number, day: number) =>
  new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
const monthOf = (name = '') => Number(name) || months.indexOf(name.slice(0, 3)) + 1;
const oneDay = (date: string): Period => ({ from: date, to: date });
const wholeMonths = (year: number, month: number, count = 1): Period => ({
  from: dateOf(year, month, 1),
  to: dateOf(year, month + count, 0),
});

function calendar(year: string | undefined, monthName: string | undefined, day?: string): Period | undefined {
  const month = monthOf(monthName);
  if (month < 1 || month > 12 || Number(day) < 1 || Number(day) > 31) return undefined;
  const inYear = Number(year ?? 2000);
  const period = day ? oneDay(dateOf(inYear, month, Number(day))) : wholeMonths(inYear, month);
  return year ? period : { from: period.from.slice(5), to: period.to.slice(5) };
}

type Rule = [pattern: string, read: (...groups: (string | undefined)[]) => Period | undefined];

const onTheCalendar: Rule[] = [
  [String.raw`\b${YEAR}[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)`, calendar],
  [String.raw`(?:(\d{4})\s?[年년]\s?)?(\d\d?)\s?[月월](?:\s?(\d\d?)\s?[日号일])?`, calendar],
  // 3/5/2023 is in March or in May, by the writer's country; only a number over 12, or dots, can tell.
  [
    String.raw`\b(\d\d?)([./])(\d\d?)\2${YEAR}`,
    (first, mark, second, year) =>
      mark === '.' || Number(first) > 12
        ? calendar(year, second, first)
        : Number(second) > 12
          ? calendar(year, first, second)
          : undefined,
  ],
  [`\\b${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`, (day, month, year) => calendar(year, month, day)],
  [`\\b${MONTH} (?:the )?${DAY}\\b(?:,? ?${YEAR})?`, (month, day, year) => calendar(year, month, day)],
  [`\\b${MONTH},? (?:of )?${YEAR}`, (month, year) => calendar(year, month)],
];

const vague: Rule[] = [
  // "May" and "march" are verbs too, and "Jan" is a name.
  [
    `(?:(?<=\\b(?:in|of|during|since|early|late|mid)[ -])|\\b(?=${LONG_MONTH}))${MONTH}`,
    (month) => calendar(undefined, month),
  ],
  // Not the number in "INV-2042" or "ticket #2019".
  [`(?<![^ (])${YEAR}(?![-_])`, (year) => wholeMonths(Number(year), 1, 12)],
];

const MAY_BE_RELATIVE = /last|this|past|ago|day|tonight|[^\0-\x7f]/;

function fromToday(today: string): Rule[] {
  const [year = 0, month = 0] = today.split('-').map(Number);
  const weekday = new Date(today).getUTCDay();
  const monday = daysAfter(today, -((weekday + 6) % 7));
  function ago(count: number, unit = ''): Period {
    if (unit === 'year') return wholeMonths(year - count, 1, 12);
    if (unit === 'month') return wholeMonths(year, month - count);
    if (unit === 'day') return oneDay(daysAfter(today, -count));
    return {
      from: daysAfter(monday, (unit === 'weekend' ? 5 : 0) - 7 * count),
      to: daysAfter(monday, 6 - 7 * count),
    };
  }
  const COUNT = `(\\d{1,3}|one|${counts.join('|')})`;
  const countOf = (text = '') => Number(text) || counts.indexOf(text) + 1 || 1;
  const daysIn: Record<string, number> = { day: 1, week: 7, month: 31, year: 366 };
  const word = (words: string, count: number, unit: string): Rule => [folded(words), () => ago(count, unit)];
  return [
    [
      `\\b${MONTH},? (?:of )?(last|this) year\\b`,
      (name, which) => wholeMonths(year - Number(which === 'last'), monthOf(name)),
    ],
    [
      `\\b(last|this(?: past)?) ${MONTH}`,
      (which, name) => wholeMonths(year - Number(which !== 'this' && monthOf(name) >= month), monthOf(name)),
    ],
    [`\\b${COUNT} (day|week|month|year)s? ago\\b`, (count, unit) => ago(countOf(count), unit)],
    [
      `\\b(?:the last|past|last(?= \\w+ \\w+s\\b)) (?:${COUNT} )?(day|week|month|year)s?\\b(?! of)`,
      (count, unit = '') => ({ from: daysAfter(today, -countOf(count) * (daysIn[unit] ?? 1)), to: today }),
    ],
    [
      String.raw`\b(last|this) (weekend|week|month|year)\b(?! of)`,
      (which, unit) => ago(Number(which === 'last'), unit),
    ],
    [
      `\\b(?:last|on) (${weekdays.join('|')})\\b`,
      (name = '') => ago((weekday - weekdays.indexOf(name) + 7) % 7 || 7, 'day'),
    ],
    word(String.raw`\bday before yesterday\b|前天|一昨日|おととい|그저께`, 2, 'day'),
    word(String.raw`\b(?:yesterday|last night)\b|昨天|昨日|昨晚|きのう|어제`, 1, 'day'),
    word(String.raw`\b(?:today|tonight|this (?:morning|afternoon|evening))\b|今天|今日|오늘`, 0, 'day'),
    word('上周|上週|上个星期|先週|지난 ?주', 1, 'week'),
    word('上个月|上個月|先月|지난 ?달', 1, 'month'),
    word('去年|昨年|작년', 1, 'year'),
  ];
}

/** `question` is folded, with single spaces. The first rule that fits decides. */
export function findDate(question: string, today: () => string): Dated | undefined {
  // Finding the user's date takes a new process longer than the search does.
  const relative = MAY_BE_RELATIVE.test(question) ? fromToday(today()) : [];
  for (const rule of [...onTheCalendar, ...relative, ...vague]) {
    const [words, ...groups] = new RegExp(rule[0]).exec(question) ?? [];
    const period = words && rule[1](...groups);
    if (period) return { period, words, isRelative: relative.includes(rule) };
  }
  return undefined;
}

/** 1 within the period, fading to 0 outside it; more slowly after it, since things are told some days later. */
export function closeness(day: string, { from, to }: Period): number {
  const year = from.length < day.length ? day.slice(0, 5) : '';
  if (day >= year + from && day <= year + to) return 1;
  const gapMs = Math.max(
    Date.parse(day) - Date.parse(year + to),
    3 * (Date.parse(year + from) - Date.parse(day)),
  );
  return 0.7 * Math.max(0, 1 - gapMs / DAY_MS / TOLD_WITHIN_DAYS) || 0;
}
