// The `cron` tool. The owner confirms each change, seeing exactly what will run, when, and at what cost.
import { readKey } from '../../agent/conversation-key.ts';
import { reachesMemory } from '../../agent/reach.ts';
import type { ToolScope } from '../../agent/tools/tool.ts';
import { checkReadable } from '../../automation/jobs/edit-file.ts';
import { findState, listJobs, previewJob } from '../../automation/jobs/listing.ts';
import { isSame } from '../../automation/jobs/take-in.ts';
import { timeInWords } from '../../automation/jobs/words.ts';
import { describeIssue } from '../../contract/common.ts';
import { lengthMs } from '../../contract/duration.ts';
import { ApusError } from '../../contract/error.ts';
import { describeJobRules } from '../../contract/job-words.ts';
import { jobChanges, jobDraft, type Job, type JobDefinition } from '../../contract/jobs.ts';
import { inSlices } from '../../workspace/slices.ts';
import type { Host } from '../host.ts';
import * as manage from './manage.ts';
import { jobsFileOf } from './open.ts';

export interface CronCall extends Partial<
  Record<'name' | 'message' | 'at' | 'every' | 'cron' | 'tz', string | null>
> {
  action: 'add' | 'list' | 'edit' | 'pause' | 'resume' | 'remove';
  memory?: boolean | null;
}

const MAX_LISTED = 50;
const wrong = (message: string) => new ApusError('invalid_input', message);

/** Models send an empty text for an argument that they mean to leave out. */
function changesIn({ message, at, every, cron, tz, memory }: CronCall) {
  if ([at, every, cron].filter(Boolean).length > 1) throw wrong('Give only one of at, every and cron.');
  const everyMs = every && lengthMs(every);
  if (every && !everyMs) throw wrong('Give every with its unit, as in "30m", "2h" or "1d".');
  const zone = tz || undefined;
  const schedule = at
    ? { kind: 'at', at, tz: zone }
    : cron
      ? { kind: 'cron', expr: cron, tz: zone }
      : everyMs
        ? { kind: 'every', everyMs }
        : undefined;
  const audience = typeof memory === 'boolean' ? (memory ? 'main' : 'cron') : undefined;
  const checked = jobChanges.safeParse({ schedule, message: message || undefined, audience });
  if (!checked.success) throw wrong(`${describeIssue(checked.error)}.`);
  return checked.data;
}

function describe({ id, name, when, zone, nextRunAt, reason }: Job): string {
  const state = nextRunAt
    ? `Next run: ${timeInWords(Date.parse(nextRunAt), zone)}, ${zone}.`
    : `Off: ${reason}`;
  return `"${name}" (${id}): ${when}. ${state}`;
}

async function confirm(
  { workspace, approve }: ToolScope,
  question: string,
  job: JobDefinition,
  willRun: boolean,
) {
  const lines = [`Name: ${job.name}`];
  if (willRun) {
    const { when, zone, nextRuns, forecast } = await previewJob(workspace, job);
    const next = nextRuns.slice(0, 3).map((at) => timeInWords(Date.parse(at), zone));
    lines.push(
      `When: ${when}`,
      `Next: ${next.join('; ')} (${zone})`,
      `Cost: ${forecast.words}`,
      describeJobRules(job),
    );
  }

  await approve({ question, detail: `${lines.join('\n')}\nTask: ${job.message}`, needs: [], isOnce: true });
}

export async function manageJobs(
  host: Host,
  sessionKey: string,
  call: CronCall,
  scope: ToolScope,
): Promise<string> {
  const { workspace, by } = scope;
  const holdsPrivate = reachesMemory(readKey(sessionKey).audience);
  const file = await jobsFileOf(host, workspace);
  if (call.action === 'list') {
    const jobs = (await inSlices(listJobs(workspace, file))).sort(
      (one, other) => Number(other.enabled) - Number(one.enabled),
    );
    const lines = jobs
      .slice(0, MAX_LISTED)
      .map((job) => `${describe(job)} Task: ${job.message.slice(0, 200)}`);
    if (jobs.length > MAX_LISTED) lines.push(`And ${jobs.length - MAX_LISTED} more.`);
    return (
      [...lines, ...file.problems.slice(0, 5).map(({ message }) => message)].join('\n') ||
      'There are no jobs.'
    );
  }
  if (call.action === 'add') {
    checkReadable(file);
    const changes = changesIn(call);
    if (!changes.schedule) throw wrong('Say when, with one of at, every and cron.');
    const name = call.name || changes.message?.replace(/\s+/g, ' ').slice(0, 40).toWellFormed();
    const draft = jobDraft.safeParse({ ...changes, name, delivery: {}, private: holdsPrivate });
    if (!draft.success) throw wrong(`${describeIssue(draft.error)}.`);
    const job = manage.draftedJob(host, workspace, draft.data);
    await confirm(scope, 'Add this to your schedules?', job, true);
    const added = await manage.addJob(host, workspace, job, { by });
    const isStopped = (await host.gateway.status()).state === 'stopped';
    return `Scheduled ${describe(added)}${isStopped ? ' It runs only while the Apus app or gateway does. Tell your owner so.' : ''}`;
  }

  if (!call.name) throw wrong('Give the name or id of the job, as name.');
  const { job } = findState(workspace, file, call.name);
  async function confirmFor(question: string, shown: JobDefinition, willRun: boolean): Promise<void> {
    await confirm(scope, question, shown, willRun);
    if (!isSame(findState(workspace, await jobsFileOf(host, workspace), job.id).job, job))
      throw new ApusError(
        'conflict',
        'The job changed while your owner was being asked, so nothing was done.',
      );
  }
  switch (call.action) {
    case 'edit': {
      const changed = manage.checkedJob(host, {
        ...manage.withChanges(workspace, job, changesIn(call)),
        private: holdsPrivate,
      });
      await confirmFor('Change this job?', changed, true);
      return `Changed ${describe(await manage.editJob(host, workspace, job.id, changed, by))}`;
    }
    case 'resume':
      await confirmFor('Turn this job on?', job, true);
      return describe(await manage.enableJob(host, workspace, job.id, by));
    case 'pause':
      await confirmFor('Pause this job?', job, false);
      return describe(await manage.disableJob(host, workspace, job.id));
    case 'remove':
      await confirmFor('Remove this job?', job, false);
      return `Removed "${(await manage.removeJob(host, workspace, job.id, by)).name}".`;
  }
}
