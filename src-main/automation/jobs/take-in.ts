// Brings this machine's state up to date with cron/jobs.json. An enabled job stays enabled only through changes that
// the owner made here; a new job, and one changed in any other way, waits for them.
import { DAY_MS } from '../../contract/duration.ts';
import { ApusError } from '../../contract/error.ts';
import type { Author } from '../../contract/history.ts';
import type { JobDefinition } from '../../contract/jobs.ts';
import { pace } from '../../platform/pace.ts';
import { observe } from '../../workspace/ledger.ts';
import { locate } from '../../workspace/locate.ts';
import { inSlices } from '../../workspace/slices.ts';
import { textOf } from '../../workspace/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { broughtByGit, gitMark, type BroughtByGit } from './brought-by-git.ts';
import { planned } from './due.ts';
import { brokenFile, JOBS_FILE, readingJobs, type JobsFile, type WrittenJob } from './file.ts';
import { forgetAbsent, isTrusted, newState, paused, saveState, statesWhere, type JobState } from './state.ts';

const KEEP_ABSENT_MS = 30 * DAY_MS;

interface Seen {
  hash: string;
  hasProblems: number;
  changeId: number;
  gitMark: string;
}

const lastSeen = ({ database, id }: Workspace): Seen =>
  database.get<Seen>(
    'SELECT hash, has_problems AS hasProblems, change_id AS changeId, git_mark AS gitMark FROM job_files WHERE workspace_id = ?',
    id,
  ) ?? { hash: '', hasProblems: 0, changeId: 0, gitMark: '' };

/** `read` parses it, which a look that finds nothing new need not do. */
function lookAt(workspace: Workspace): { hash: string; path: string; read: () => Promise<JobsFile> } {
  try {
    const location = locate(workspace, JOBS_FILE);
    const snapshot = observe(workspace, location);
    const text = snapshot ? textOf(location.path, snapshot) : '';
    return { hash: snapshot?.hash ?? '', path: location.ledgerPath, read: () => inSlices(readingJobs(text)) };
  } catch (error) {
    if (!(error instanceof ApusError)) throw error;
    return { hash: error.message, path: JOBS_FILE, read: () => Promise.resolve(brokenFile(error.message)) };
  }
}

const sources = {
  sync: 'by sync from another computer',
  import: 'by an import or a restore',
  agent: 'by your agent',
  git: 'by git',
  unknown: 'somewhere else',
};

/** Who, other than the owner here, has had a hand in the file. */
function sourceOf(authors: Author[]): keyof typeof sources | undefined {
  if (authors.length === 0) return 'unknown';
  return (['sync', 'import', 'agent'] as const).find((author) => authors.includes(author));
}

export const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** The state for a job that the owner has changed. Its next run moves only if its schedule has. */
export function changedByOwner(
  workspace: Workspace,
  old: JobState,
  job: JobState['job'],
  now: number,
): JobState {
  const state = { ...old, job, absentSince: null };
  if (!isSame(old.job.schedule, job.schedule)) return isTrusted(old) ? planned(workspace, state, now) : state;
  // It is back, perhaps from the middle of a save, and takes up where it was.
  return old.status === 'on' && old.absentSince !== null ? planned(workspace, state, old.plannedAt) : state;
}

interface Arrival {
  authors: Author[];
  isByGit: BroughtByGit;
  now: number;
}

const isChanged = (old: JobState, { job }: WrittenJob) => old.absentSince !== null || !isSame(old.job, job);

const otherSource = (known: JobDefinition | undefined, job: JobDefinition, { authors, isByGit }: Arrival) =>
  sourceOf(authors) ?? (isByGit(known, job) ? 'git' : undefined);

function stateAfter(
  workspace: Workspace,
  old: JobState | undefined,
  written: WrittenJob,
  arrival: Arrival,
): JobState {
  const { job, isSwitchedOff } = written;
  let state = old ?? newState(workspace, job);
  if (!old || isChanged(old, written)) {
    const known = old?.absentSince === null ? old.job : undefined;
    const source = otherSource(known, job, arrival);
    const isPrivate = state.isPrivate || arrival.authors.includes('agent');
    const how = `It was ${old ? 'changed' : 'added'} ${source ? sources[source] : `by editing ${JOBS_FILE}`}`;
    state =
      old && !source
        ? changedByOwner(workspace, old, job, arrival.now)
        : paused(
            { ...state, job, isPrivate, absentSince: null },
            `${how}, so it waits for you to turn it on here.`,
          );
  }
  return isSwitchedOff && isTrusted(state) ? paused(state, `${JOBS_FILE} says "enabled": false.`) : state;
}

function noticeOf([first, ...rest]: JobState[]): string[] {
  if (!first) return [];
  const { id, name } = first.job;
  const others = rest.length > 0 ? ` The same goes for ${rest.length} more.` : '';
  return [
    `The job "${name}" is paused. ${first.reason} Do that under Schedules, or with "apus cron enable ${id}".${others}`,
  ];
}

/** Gives what the owner should be told. */
function takeInJobs(workspace: Workspace, file: JobsFile, arrival: Arrival): string[] {
  const states = new Map(statesWhere(workspace).map((state) => [state.job.id, state]));
  const stopped: JobState[] = [];
  const added: JobState[] = [];
  for (const written of file.jobs) {
    const old = states.get(written.job.id);
    states.delete(written.job.id);
    const state = stateAfter(workspace, old, written, arrival);
    if (state !== old) saveState(workspace, state);
    if (old?.status === 'on' && state.status === 'paused' && !written.isSwitchedOff) stopped.push(state);
    if (!old && !written.isSwitchedOff && !otherSource(undefined, written.job, arrival)) added.push(state);
  }
  // They are kept for a while, so that a job which is mended, or whose removal is undone, carries on.
  for (const state of states.values())
    if (state.absentSince === null)
      saveState(workspace, { ...state, nextAt: null, absentSince: arrival.now });
  forgetAbsent(workspace, arrival.now - KEEP_ABSENT_MS);
  return [...noticeOf(stopped), ...noticeOf(added)];
}

export interface TakenIn {
  read: () => Promise<JobsFile>;
  isChanged: boolean;
  notices: string[];
}

export async function takeIn(workspace: Workspace): Promise<TakenIn> {
  const { database, id, root } = workspace;
  const { hash, path, read } = lookAt(workspace);
  const seen = lastSeen(workspace);
  if (hash === seen.hash) return { read, isChanged: false, notices: [] };
  const file = await read();
  const changes = () =>
    database.all<{ id: number; author: Author }>(
      'SELECT id, author FROM changes WHERE workspace_id = ? AND path = ? AND id > ? ORDER BY id',
      ...[id, path, seen.changeId],
    );
  const mark = gitMark(root);
  const isOutside = !file.isBroken && changes().some(({ author }) => author === 'outside');
  const isByGit = isOutside ? await broughtByGit(root, path, seen.gitMark) : () => false;

  await pace();
  const notices = database.transaction(() => {
    if (!isSame(lastSeen(workspace), seen) || lookAt(workspace).hash !== hash) return undefined;
    const since = changes();
    const wasAnyOn = statesWhere(workspace, 'next_at IS NOT NULL LIMIT 1').length > 0;
    const arrival = { authors: since.map(({ author }) => author), isByGit, now: Date.now() };
    const told = file.isBroken ? [] : takeInJobs(workspace, file, arrival);
    const [problem] = file.problems;
    if (problem && !seen.hasProblems)
      told.push(
        `${problem.message}${file.isBroken && wasAnyOn ? ' Until it is mended, your jobs run as they were.' : ''}`,
      );
    database.run(
      'INSERT OR REPLACE INTO job_files VALUES (?, ?, ?, ?, ?)',
      ...[id, hash, Number(problem !== undefined)],
      ...(file.isBroken ? [seen.changeId, seen.gitMark] : [since.at(-1)?.id ?? seen.changeId, mark]),
    );
    return told;
  });
  return notices ? { read, isChanged: true, notices } : takeIn(workspace);
}
