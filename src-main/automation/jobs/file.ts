// What cron/jobs.json holds. One bad job costs no other.
import JSON5 from 'json5';
import { lineAt, membersAlong, outlineOf, type Member } from '../../config/outline.ts';
import { isBlank } from '../../config/parse.ts';
import { describeIssue } from '../../contract/common.ts';
import { toFailure } from '../../contract/error.ts';
import { jobDefinition, MAX_JOBS, type JobDefinition, type JobProblem } from '../../contract/jobs.ts';
import { atOnce, type Steps } from '../../contract/steps.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { checkSchedule } from './schedule.ts';
import { candidateOf, isSwitchedOff, type Fields } from './shapes.ts';

export const JOBS_FILE = 'cron/jobs.json';

export interface WrittenJob {
  job: JobDefinition;
  /** Its place in the file's list. */
  index: number;
  /** It says `enabled: false`. The file can switch a job off, but never on. */
  isSwitchedOff: boolean;
}

export interface JobsFile {
  jobs: WrittenJob[];
  problems: (JobProblem & { index?: number })[];
  /** Nothing in it can be read, and `problems` says why. */
  isBroken: boolean;
}

/** A job as it is written in the file. */
export function entryOf({ id, name, schedule, message, delivery, ...rest }: JobDefinition): Fields {
  const entry = { id, name, schedule, payload: { kind: 'agentTurn', message }, delivery, ...rest };
  return JSON.parse(JSON.stringify(entry)) as Fields;
}

function checkedJob(candidate: unknown): JobDefinition | string {
  const checked = jobDefinition.safeParse(candidate);
  if (!checked.success) return `${describeIssue(checked.error)}.`;
  try {
    checkSchedule(checked.data.schedule);
    return checked.data;
  } catch (error) {
    return toFailure(error).message;
  }
}

function checkedEntry(entry: unknown) {
  const candidate = candidateOf(entry);
  const { id, name } = candidate;
  return { id, name, job: checkedJob(candidate), isSwitchedOff: isSwitchedOff(entry) };
}
type Checked = ReturnType<typeof checkedEntry>;

/** Why a job could not run, if so. */
export function problemOf(job: JobDefinition): string | undefined {
  const checked = checkedJob(job);
  return typeof checked === 'string' ? checked : undefined;
}

function parse(text: string): unknown {
  try {
    // Many times faster, where it will do.
    return JSON.parse(text);
  } catch {
    return isBlank(text) ? {} : JSON5.parse(text);
  }
}

export const brokenFile = (cause: string, line?: number): JobsFile => ({
  jobs: [],
  problems: [{ line, message: `${JOBS_FILE} cannot be read: ${cause}` }],
  isBroken: true,
});

/** The next text is nearly always the same, or so but for one job. `checked` goes by each entry's JSON. */
let last: { text: string; file: JobsFile; checked: Map<string, Checked> } | undefined;

export const readJobs = (text: string) => atOnce(readingJobs(text));

export function* readingJobs(text: string): Steps<JobsFile> {
  if (last?.text === text) return last.file;
  let written: unknown;
  try {
    written = parse(text);
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber: number };
    const cause = message.replace(/^JSON5: | at \d+:\d+$/g, '');
    return brokenFile(`line ${lineNumber} has a mistake (${cause}).`, lineNumber);
  }
  const { version = 1, jobs: entries = [] } = isRecord(written) ? written : { jobs: null };
  if (!Array.isArray(entries)) return brokenFile('it should have the form {"version": 1, "jobs": [...]}.', 1);
  if (Number(version) !== 1)
    return brokenFile('its version is not 1. If a newer Apus wrote it, update Apus.', 1);
  if (entries.length > MAX_JOBS) return brokenFile(`it holds more than ${MAX_JOBS} jobs.`, 1);

  const file: JobsFile = { jobs: [], problems: [], isBroken: false };
  const ids = new Set<unknown>();
  let places: Member[] | undefined;
  const [known, checked] = [last?.checked, new Map<string, Checked>()];
  for (const [index, entry] of (entries as unknown[]).entries()) {
    yield;
    const json = JSON.stringify(entry);
    const own = known?.get(json) ?? checkedEntry(entry);
    // JSON has no word for JSON5's Infinity and NaN.
    if (!json.includes('null')) checked.set(json, own);
    const isRepeat = own.id !== undefined && ids.has(own.id);
    ids.add(own.id);
    const job = isRepeat ? 'an earlier job has the same id. Give it its own.' : own.job;
    if (typeof job !== 'string') {
      file.jobs.push({ job, index, isSwitchedOff: own.isSwitchedOff });
      continue;
    }
    places ??= membersAlong(outlineOf(text), ['jobs'])[0]?.value.members;
    const line = lineAt(text, places?.[index]?.value.start ?? 0);
    const name = typeof own.name === 'string' ? own.name.slice(0, 100) : `Job ${index + 1}`;
    const id = typeof own.id === 'string' && !isRepeat ? own.id : undefined;
    const message = `"${name}", on line ${line} of ${JOBS_FILE}, cannot run: ${job}`;
    file.problems.push({ id, name, line, index, message });
  }
  last = { text, file, checked };
  return file;
}
