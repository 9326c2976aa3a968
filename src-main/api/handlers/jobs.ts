import {
  describeJobs,
  findState,
  listJobs,
  named,
  noSuchJob,
  previewJob,
} from '../../automation/jobs/listing.ts';
import { runsAsTheyStand } from '../../automation/jobs/runner-lock.ts';
import { runsWhere } from '../../automation/jobs/runs.ts';
import { statesWhere, userZoneOf } from '../../automation/jobs/state.ts';
import { isSame } from '../../automation/jobs/take-in.ts';
import { ApusError } from '../../contract/error.ts';
import type { Job, JobRun } from '../../contract/jobs.ts';
import { checkPresent } from '../../workspace/stage.ts';
import { inSlices } from '../../workspace/slices.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkDestination } from '../deliver.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import * as manage from '../jobs/manage.ts';
import { announce, destinationOf, jobsFileOf, openJobs } from '../jobs/open.ts';

function workspaceOf(host: Host, agentId: string | undefined): Workspace {
  const workspace = host.workspace(agentId);
  checkPresent(workspace);
  return workspace;
}

const setUpWorkspace = async (host: Host, agentId: string | undefined) => {
  await (await import('../set-up.ts')).ensureSetUp(host.workspace(agentId));
  return workspaceOf(host, agentId);
};

const stateIn = async (host: Host, workspace: Workspace, id: string) =>
  findState(workspace, await jobsFileOf(host, workspace), id);

export const handlers: Handlers<'jobs'> = {
  async 'jobs.list'({ agentId }, host) {
    const workspace = workspaceOf(host, agentId);
    const file = await jobsFileOf(host, workspace);
    return {
      jobs: await inSlices(listJobs(workspace, file)),
      problems: file.problems,
      userZone: userZoneOf(workspace),
    };
  },
  async 'jobs.get'({ agentId, id }, host) {
    const workspace = workspaceOf(host, agentId);
    return describeJobs(workspace, [await stateIn(host, workspace, id)])[0] as Job;
  },
  async 'jobs.preview'({ agentId, id, ...changes }, host) {
    checkDestination(destinationOf({ delivery: changes.delivery ?? undefined }));
    const workspace = await setUpWorkspace(host, agentId);
    if (id !== undefined) {
      const { job, nextAt } = await stateIn(host, workspace, id);
      const changed = manage.withChanges(workspace, job, changes);

      return previewJob(workspace, changed, isSame(changed.schedule, job.schedule) ? nextAt : null);
    }
    const { schedule, message, audience } = changes;
    if (!schedule) throw new ApusError('invalid_input', 'Give a job or a schedule to preview.');
    return previewJob(workspace, {
      message,
      audience,
      schedule: manage.settledSchedule(workspace, schedule),
    });
  },
  async 'jobs.add'({ agentId, enabled, ...draft }, host) {
    const workspace = await setUpWorkspace(host, agentId);
    return manage.addJob(host, workspace, manage.draftedJob(host, workspace, draft), { enabled });
  },
  'jobs.edit': ({ agentId, id, ...changes }, host) =>
    manage.editJob(host, workspaceOf(host, agentId), id, changes),
  'jobs.enable': async ({ agentId, id }, host) =>
    manage.enableJob(host, await setUpWorkspace(host, agentId), id),
  'jobs.disable': ({ agentId, id }, host) => manage.disableJob(host, workspaceOf(host, agentId), id),
  'jobs.remove': ({ agentId, id }, host) => manage.removeJob(host, workspaceOf(host, agentId), id),
  'jobs.run': async ({ agentId, id }, host) =>
    (await import('../jobs/run-now.ts')).runNow(host, workspaceOf(host, agentId), id),
  async 'jobs.runs'({ agentId, id, limit }, host) {
    const workspace = workspaceOf(host, agentId);
    const standing = runsAsTheyStand(workspace);
    // A run outlasts its conversation.
    const isKept = (key?: string) =>
      key && host.agentDatabase(workspace.agent.id).get('SELECT 1 FROM conversations WHERE key = ?', key);
    const asItStands = (run: JobRun) => ({
      ...standing(run),
      sessionKey: isKept(run.sessionKey) ? run.sessionKey : undefined,
    });
    if (id === undefined)
      return { runs: runsWhere(workspace, 'true ORDER BY id DESC LIMIT ?', limit).map(asItStands) };
    await openJobs(host, workspace);
    // A job that has been removed keeps its history for a while.
    const among = (where: string) =>
      named(
        statesWhere(workspace, where).map(({ job }) => job),
        id,
      );
    const job = among('absent_since IS NULL') ?? among('true');
    if (!job) throw noSuchJob(id);
    return {
      runs: runsWhere(workspace, 'job_id = ? ORDER BY id DESC LIMIT ?', job.id, limit).map(asItStands),
    };
  },
  'jobs.refresh'({ agentId }, host) {
    announce(host, host.workspace(agentId));
    return {};
  },
};
