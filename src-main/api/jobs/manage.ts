// What the owner, or the agent with their consent, does to a job. The file and this machine's state change together.
import { randomBytes } from 'node:crypto';
import { planned } from '../../automation/jobs/due.ts';
import {
  checkReadable,
  withChangedJob,
  withJobs,
  withJobSwitchedOn,
  withoutJob,
} from '../../automation/jobs/edit-file.ts';
import { JOBS_FILE } from '../../automation/jobs/file.ts';
import { describeJobs, findState, named, noSuchJob, presentStates } from '../../automation/jobs/listing.ts';
import { nextRun, spokenTime, zoneOf } from '../../automation/jobs/schedule.ts';
import { slugOf } from '../../automation/jobs/shapes.ts';
import {
  newState,
  paused,
  saveState,
  stateOf,
  userZoneOf,
  type JobState,
} from '../../automation/jobs/state.ts';
import { changedByOwner, isSame } from '../../automation/jobs/take-in.ts';
import { timeInWords } from '../../automation/jobs/words.ts';
import { ApusError } from '../../contract/error.ts';
import {
  jobDefinition,
  type Job,
  type JobChanges,
  type JobDefinition,
  type JobDraft,
  type Schedule,
} from '../../contract/jobs.ts';
import { logFailure } from '../../platform/log.ts';
import { findKeys } from '../../platform/masking.ts';
import { pace } from '../../platform/pace.ts';
import { allOrNothing } from '../../workspace/all-or-nothing.ts';
import type { Writer } from '../../workspace/records.ts';
import { updateText } from '../../workspace/text-files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { otherGateway } from '../channels/wake.ts';
import { checkDestination, isOwnerOnly } from '../deliver.ts';
import type { Host } from '../host.ts';
import { announce, destinationOf, jobsFileOf, openJobs } from './open.ts';

const you: Writer = { author: 'you' };
const refused = (message: string) => new ApusError('invalid_input', message);

/** Fixes a spoken time to one moment, and refuses a schedule that would never run. */
export function settledSchedule(workspace: Workspace, schedule: Schedule): Schedule {
  const [zone, now] = [zoneOf(schedule, userZoneOf(workspace)), Date.now()];
  if (schedule.kind === 'at') {
    const at = spokenTime(schedule.at, zone, now);
    if (at <= now)
      throw refused(`${timeInWords(at, zone)} (${zone}) has passed. Give a time that is still to come.`);
    if (!(at < Date.UTC(10_000, 0))) throw refused('That time is too far away.');
    return { ...schedule, at: new Date(at).toISOString() };
  }
  if (schedule.kind === 'cron' && nextRun(schedule, zone, now) === undefined)
    throw refused(`"${schedule.expr}" names no day that is still to come. Check the day and the month.`);
  return schedule;
}

export function checkedJob(host: Host, job: JobDefinition): JobDefinition {
  if (findKeys(`${job.name}\n${job.message}`).length > 0)
    throw refused('The job seems to hold a key, and jobs are kept in a plain file. Take the key out.');
  const to = destinationOf(job);
  checkDestination(to);
  if ((job.audience === 'main' || job.private) && !isOwnerOnly(host, to)) {
    throw refused(
      job.private
        ? 'Your agent wrote this job in a private conversation, so its result can go only to you. Make a new job for others.'
        : 'A job that knows what your agent knows of you can send its result only to you. Change one or the other.',
    );
  }
  // In the order of keys in which it will be read back.
  return jobDefinition.parse(job);
}

export const draftedJob = (host: Host, workspace: Workspace, draft: JobDraft) =>
  checkedJob(host, {
    ...draft,
    id: `${slugOf(draft.name)}-${randomBytes(3).toString('hex')}`,
    schedule: settledSchedule(workspace, draft.schedule),
  });

export function withChanges(workspace: Workspace, job: JobDefinition, changes: JobChanges): JobDefinition {
  const given = Object.entries(changes).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, value ?? undefined]],
  );
  const changed = { ...job, ...Object.fromEntries(given) } as JobDefinition;
  if (!isSame(changed.schedule, job.schedule))
    changed.schedule = settledSchedule(workspace, changed.schedule);
  return changed;
}

async function tellGateway(host: Host, { agent }: Workspace): Promise<void> {
  // A gateway that is stopped reads all this when it starts.
  const remote = await otherGateway(host);
  await remote?.('jobs.refresh', { agentId: agent.id }).catch((error: unknown) =>
    logFailure('telling the gateway of a job', error),
  );
}

interface Change {
  text?: (text: string) => string;
  state?: JobState;
}

/** `decide` runs under the write lock, so that it undoes nothing which the scheduler has just done. */
async function commit(host: Host, workspace: Workspace, by: Writer, decide: () => Change): Promise<Job> {
  await pace();
  const state = allOrNothing(workspace, () => {
    const { text, state } = decide();
    if (text) updateText(workspace, JOBS_FILE, by, (old) => text(old ?? ''));
    if (state) saveState(workspace, state);
    return state;
  });
  await pace();
  await openJobs(host, workspace);
  announce(host, workspace);
  await tellGateway(host, workspace);
  await pace();
  return describeJobs(workspace, state ? [state] : [])[0] as Job;
}

const BY_YOU = 'You paused it.';

export async function addJob(
  host: Host,
  workspace: Workspace,
  job: JobDefinition,
  { enabled = true, by = you },
) {
  await jobsFileOf(host, workspace);
  return commit(host, workspace, by, () => {
    const state = { ...newState(workspace, job), isPrivate: by.author === 'agent' };
    // A one-off whose time came while the owner was being asked runs at once.
    const on = planned(workspace, state, job.schedule.kind === 'at' ? 0 : Date.now());
    return { text: (text) => withJobs(text, [job]), state: enabled ? on : paused(state, BY_YOU) };
  });
}

export async function editJob(host: Host, workspace: Workspace, id: string, changes: JobChanges, by = you) {
  const file = checkReadable(await jobsFileOf(host, workspace));
  return commit(host, workspace, by, () => {
    const old = findState(workspace, file, id);
    const isPrivate = old.isPrivate || by.author === 'agent';
    const changed = withChanges(workspace, old.job, changes);
    const job = checkedJob(host, isPrivate ? { ...changed, private: true } : changed);
    const state = changedByOwner(workspace, { ...old, isPrivate }, job, Date.now());
    return { text: (text) => withChangedJob(text, job), state };
  });
}

export async function enableJob(host: Host, workspace: Workspace, id: string, by = you) {
  const file = await jobsFileOf(host, workspace);
  return commit(host, workspace, by, () => {
    const old = findState(workspace, file, id);
    const taken = { ...old, agentId: workspace.agent.id, failures: 0 };
    const state = old.status === 'on' ? taken : planned(workspace, taken, Date.now());
    if (state.status !== 'on')
      throw refused(`The time of "${old.job.name}" has passed. Give it a new one, or run it now.`);
    const isSwitchedOff = file.jobs.some((each) => each.job.id === old.job.id && each.isSwitchedOff);
    return { state, text: isSwitchedOff ? (text) => withJobSwitchedOn(text, old.job.id) : undefined };
  });
}

export async function disableJob(host: Host, workspace: Workspace, id: string) {
  const file = await jobsFileOf(host, workspace);
  return commit(host, workspace, you, () => {
    const old = findState(workspace, file, id);
    return { state: old.status === 'on' ? paused(old, BY_YOU) : old };
  });
}

/** One that cannot run can be removed too. */
export async function removeJob(host: Host, workspace: Workspace, wanted: string, by = you) {
  const { problems } = checkReadable(await jobsFileOf(host, workspace));
  const { id, name = '' } =
    named([...presentStates(workspace).map(({ job }) => job), ...problems], wanted) ?? {};
  if (id === undefined) throw noSuchJob(wanted);
  await commit(host, workspace, by, () => {
    const old = stateOf(workspace, id);
    const state = old && { ...paused(old, 'It was removed and then brought back.'), absentSince: Date.now() };
    return { text: (text) => withoutJob(text, id), state };
  });
  return { id, name };
}
