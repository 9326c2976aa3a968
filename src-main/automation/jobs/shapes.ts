// A job as people and similar agents write it, in the one shape that is then checked.
// What is not understood is passed on as it is, so that the check names it.
import { lengthMs } from '../../contract/duration.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { sha256 } from '../../platform/text.ts';

export type Fields = Record<string, unknown>;
/** A null or an empty text is a field left out. */
const fieldsOf = (value: unknown): Fields =>
  isRecord(value)
    ? Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null && each !== ''))
    : {};
const asText = (value: unknown) => (typeof value === 'number' ? String(value) : value);
const asNumber = (value: unknown) => (typeof value === 'string' ? Number(value) : value);
const says = (value: unknown, words: RegExp) =>
  (typeof value === 'string' || typeof value === 'boolean' || typeof value === 'number') &&
  words.test(String(value));
const YES = /^(true|yes|on|1)$/i;
const NO = /^(false|no|off|none|0)$/i;

export const slugOf = (name: string) =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/g)
    ?.join('-')
    .slice(0, 24)
    .replace(/-$/, '') ?? 'job';

/** What `scheduleIn` reads beside `schedule`, or in its place. */
export const SCHEDULE_FIELDS = [
  'cron',
  'expr',
  'every',
  'everyMs',
  'at',
  'atMs',
  'tz',
  'timezone',
  'timeZone',
];

/** Where `candidateOf` looks for the message, in its order. */
export const MESSAGE_KEYS = ['message', 'text', 'prompt'].flatMap((name) => [['payload', name], [name]]);

/** The names of the options of `cron add` do too, in `schedule` or beside it. */
function scheduleIn(entry: Fields): Fields {
  const given =
    typeof entry.schedule === 'string' ? { cron: entry.schedule } : fieldsOf(entry.schedule ?? entry);
  const every = asText(given.every);
  const times = {
    cron: given.expr ?? given.cron,
    every: asNumber(given.everyMs) ?? (typeof every === 'string' ? lengthMs(every, 's') : every),
    at: given.at ?? (typeof given.atMs === 'number' ? new Date(given.atMs).toJSON() : undefined),
  };
  const kinds = Object.entries(times).flatMap(([kind, time]) => (time === undefined ? [] : kind));
  return {
    kind: given.kind ?? (kinds.length === 1 ? kinds[0] : undefined),
    ...{ expr: times.cron, everyMs: times.every, at: times.at },
    tz: [given, entry].map(({ tz, timezone, timeZone }) => tz ?? timezone ?? timeZone).find(Boolean),
  };
}

function deliveryIn({ delivery }: Fields, payload: Fields): unknown {
  const wish = delivery ?? payload.deliver;
  if (wish === undefined || says(wish, NO) || says(fieldsOf(wish).mode, NO)) return undefined;
  if (typeof wish === 'string' && !says(wish, YES)) return { channel: wish };
  if (!isRecord(wish) && !says(wish, YES)) return wish;
  const { channel, to } = isRecord(wish) ? fieldsOf(wish) : payload;
  return { channel: channel === 'last' ? undefined : channel, to: asText(to) };
}

export function candidateOf(written: unknown) {
  const entry = fieldsOf(written);
  const payload = { ...entry, ...fieldsOf(entry.payload) };
  const name = entry.name ?? asText(entry.id);
  return {
    ...entry,
    id:
      asText(entry.id) ??
      (typeof name === 'string' ? `${slugOf(name)}-${sha256(name).slice(0, 4)}` : undefined),
    name,
    schedule: scheduleIn(entry),
    message: payload.message ?? payload.text ?? payload.prompt,
    delivery: deliveryIn(entry, payload),
    missedRuns: isRecord(entry.missedRuns)
      ? { graceSeconds: asNumber(entry.missedRuns.graceSeconds) }
      : entry.missedRuns,
  };
}

export const isSwitchedOff = (written: unknown) => says(fieldsOf(written).enabled, NO);
