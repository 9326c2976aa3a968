// Changes to the text of cron/jobs.json. All that they are not about keeps its bytes.
import { isDeepStrictEqual } from 'node:util';
import { withValue, writtenAt, type Key } from '../../config/syntax.ts';
import { ApusError } from '../../contract/error.ts';
import { MAX_JOBS, type JobDefinition } from '../../contract/jobs.ts';
import { entryOf, JOBS_FILE, readJobs, type JobsFile } from './file.ts';
import { MESSAGE_KEYS, SCHEDULE_FIELDS } from './shapes.ts';

const laidOut = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export function checkReadable(file: JobsFile): JobsFile {
  if (file.isBroken)
    throw new ApusError('invalid_input', `${file.problems[0]?.message} Mend it first; it was left as it is.`);
  return file;
}

/** If a program laid it out, with no comments, it can be written anew from its data and lose nothing. */
function plain(text: string) {
  const [indent, end] = [/^\{\n([ \t]+)/.exec(text)?.[1], text.slice(text.trimEnd().length)];
  try {
    const data = JSON.parse(text) as { jobs?: unknown[] };
    if (!indent || JSON.stringify(data, null, indent) + end !== text) return undefined;
    return {
      jobs: data.jobs ?? [],
      with: (jobs: unknown[]) => JSON.stringify({ ...data, jobs }, null, indent) + end,
    };
  } catch {
    return undefined;
  }
}

/** Adds those of the jobs whose ids it does not hold yet. `text` is undefined if there is no file. */
export function withJobs(text = '', jobs: JobDefinition[]): string {
  const file = checkReadable(readJobs(text));
  const count = file.jobs.length + file.problems.length;
  const ids = new Set([...file.jobs.map(({ job }) => job.id), ...file.problems.map(({ id }) => id)]);
  const added = jobs.filter(({ id }) => !ids.has(id) && ids.add(id)).map(entryOf);
  if (added.length === 0) return text;
  if (count + added.length > MAX_JOBS)
    throw new ApusError('too_large', `An agent can have at most ${MAX_JOBS} jobs. Remove some first.`);
  // All at once where that loses nothing, since each splice reads the whole text.
  const whole = plain(text.trim() === '' ? laidOut({ version: 1, jobs: [] }) : text);
  if (whole) return whole.with([...whole.jobs, ...added]);
  if (count === 0) return withValue(text, ['jobs'], added);
  return added.reduce((soFar, entry, at) => withValue(soFar, ['jobs', String(count + at)], entry), text);
}

function placeOf(text: string, id: string) {
  const { jobs, problems } = checkReadable(readJobs(text));
  const written = jobs.find(({ job }) => job.id === id);
  const index = written?.index ?? problems.find((each) => each.id === id)?.index;
  if (index === undefined) throw new ApusError('not_found', `${JOBS_FILE} no longer holds the job "${id}".`);
  return { written, index };
}

/** `edit` is given a text, and the entry's key in it. That is the entry alone, where this loses nothing. */
function withEntry(text: string, index: number, edit: (text: string, key: Key) => string): string {
  const whole = plain(text);
  if (!whole) return edit(text, ['jobs', String(index)]);
  // Inside an object, whose quoted name tells the splice that this is plain JSON.
  const { jobs } = JSON.parse(edit(laidOut({ jobs: [whole.jobs[index]] }), ['jobs', '0'])) as {
    jobs: unknown[];
  };
  return whole.with(whole.jobs.toSpliced(index, 1, ...jobs));
}

export const withoutJob = (text: string, id: string) =>
  withEntry(text, placeOf(text, id).index, (part, key) => withValue(part, key, undefined));

function withMessage(text: string, key: Key, message: string): string {
  const entry = JSON.stringify(writtenAt(text, key));
  const place = MESSAGE_KEYS.find((inner) => writtenAt(entry, inner)) ?? ['payload', 'message'];
  return withValue(text, [...key, ...place], message);
}

/** The short form goes, or its zone would stay in force. */
const withSchedule = (text: string, key: Key, schedule: unknown) =>
  Object.keys(writtenAt(text, key) as object)
    .filter((name) => SCHEDULE_FIELDS.includes(name))
    .reduce(
      (soFar, name) => withValue(soFar, [...key, name], undefined),
      withValue(text, [...key, 'schedule'], schedule),
    );

/** Writes only the fields that differ. */
function withFields(text: string, key: Key, old: JobDefinition, changed: JobDefinition): string {
  const [before, after] = [entryOf(old), entryOf(changed)];
  // An id that was made from the name must be written down before the name changes.
  if (!writtenAt(text, [...key, 'id'])) delete before.id;
  return Object.keys({ ...before, ...after })
    .filter((name) => !isDeepStrictEqual(before[name], after[name]))
    .reduce((soFar, name) => {
      if (name === 'payload') return withMessage(soFar, key, changed.message);
      if (name === 'schedule') return withSchedule(soFar, key, after.schedule);
      // Removing it could bring an older way of asking for delivery back into force.
      return withValue(
        soFar,
        [...key, name],
        after[name] ?? (name === 'delivery' ? { mode: 'none' } : undefined),
      );
    }, text);
}

export function withChangedJob(text: string, changed: JobDefinition): string {
  const { written, index } = placeOf(text, changed.id);
  return withEntry(text, index, (part, key) => withFields(part, key, written?.job ?? changed, changed));
}

export function withJobSwitchedOn(text: string, id: string): string {
  const { written, index } = placeOf(text, id);
  if (!written?.isSwitchedOff) return text;
  return withEntry(text, index, (part, key) => withValue(part, [...key, 'enabled'], true));
}
