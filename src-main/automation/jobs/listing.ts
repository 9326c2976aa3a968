// Jobs as the owner sees them.
import { ApusError } from '../../contract/error.ts';
import type { Job, JobDefinition, JobPreview, Schedule } from '../../contract/jobs.ts';
import type { Steps } from '../../contract/steps.ts';
import { inSlices } from '../../workspace/slices.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { JobsFile } from './file.ts';
import { runsAsTheyStand } from './runner-lock.ts';
import { lastRunOf } from './runs.ts';
import { runsAfter, zoneOf } from './schedule.ts';
import { statesWhere, userZoneOf, type JobState } from './state.ts';
import { runsPerDay, scheduleInWords } from './words.ts';

const PREVIEWED_RUNS = 5;
const JOBS_AT_ONCE = 25;
const iso = (at: number) => new Date(at).toISOString();

export const presentStates = (workspace: Workspace) => statesWhere(workspace, 'absent_since IS NULL');

/** By its id, or by a name that no other has. */
export function named<One extends { id?: string; name?: string }>(
  all: One[],
  wanted: string,
): One | undefined {
  const same = (text?: string) => text?.toLowerCase() === wanted.toLowerCase();
  const exact = all.find(({ id }) => id === wanted);
  const matches = exact ? [exact] : all.filter(({ id, name }) => same(id) || same(name));
  if (matches.length < 2) return matches[0];
  const ids = matches.slice(0, 10).map(({ id }) => id);
  throw new ApusError('conflict', `Several jobs are called "${wanted}". Use an id: ${ids.join(', ')}.`);
}

export const noSuchJob = (wanted: string) =>
  new ApusError('not_found', `There is no job "${wanted}". "apus cron list" shows them all.`);

export function findState(workspace: Workspace, file: JobsFile, wanted: string): JobState {
  const state =
    statesWhere(workspace, 'id = ? AND absent_since IS NULL', wanted).at(0) ??
    named(
      presentStates(workspace).map((each) => ({ ...each.job, state: each })),
      wanted,
    )?.state;
  if (state) return state;
  const problem = file.isBroken ? file.problems[0] : named(file.problems, wanted);
  throw problem ? new ApusError('invalid_input', problem.message) : noSuchJob(wanted);
}

export function describeJobs(workspace: Workspace, states: JobState[]): Job[] {
  const userZone = userZoneOf(workspace);
  const asItStands = runsAsTheyStand(workspace);

  return states.map((state): Job => {
    const { job, nextAt } = state;
    const lastRun = lastRunOf(workspace, job.id);
    const isAnothers = state.status === 'on' && state.agentId !== workspace.agent.id;
    const status = isAnothers ? 'paused' : state.status;
    return {
      ...job,
      private: job.private || state.isPrivate || undefined,
      enabled: status === 'on',
      status,
      reason: isAnothers
        ? `The agent "${state.agentId}", which shares this folder, runs it.`
        : (state.reason ?? undefined),
      when: scheduleInWords(job.schedule, userZone),
      zone: zoneOf(job.schedule, userZone),
      nextRunAt: nextAt === null || isAnothers ? null : iso(nextAt),
      lastRun: lastRun && asItStands(lastRun),
    };
  });
}

/** In the order of the file. While that is broken, they are the jobs as it last had them. */
export function* listJobs(workspace: Workspace, file: JobsFile): Steps<Job[]> {
  const places = new Map(file.jobs.map(({ job, index }) => [job.id, index]));
  const place = ({ job }: JobState) => places.get(job.id) ?? 0;
  const states = presentStates(workspace).sort((one, other) => place(one) - place(other));
  const jobs: Job[] = [];
  for (; states.length > 0; yield) jobs.push(...describeJobs(workspace, states.splice(0, JOBS_AT_ONCE)));
  return jobs;
}

/** `nextAt` is given for a job that is under way, whose interval counts from there. */
export async function previewJob(
  workspace: Workspace,
  job: Partial<JobDefinition> & { schedule: Schedule },
  nextAt?: number | null,
): Promise<JobPreview> {
  const { forecastOf } = await import('../spend/forecast.ts');
  const { schedule } = job;
  const [userZone, now] = [userZoneOf(workspace), Date.now()];
  const later = runsAfter(schedule, userZone, nextAt ?? now).take(PREVIEWED_RUNS);
  return {
    when: scheduleInWords(schedule, userZone),
    zone: zoneOf(schedule, userZone),
    nextRuns: [...(nextAt ? [nextAt] : []), ...later].slice(0, PREVIEWED_RUNS).map(iso),
    forecast: await forecastOf(workspace, {
      kind: 'job',
      jobId: job.id,
      text: job.message ?? '',
      withMainPrompt: job.audience === 'main',
      runsPerDay: await inSlices(runsPerDay(schedule, userZone, now)),
    }),
  };
}
