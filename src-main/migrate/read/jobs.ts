// The four products write their jobs in nearly one shape.
import { problemOf } from '../../automation/jobs/file.ts';
import { slugOf } from '../../automation/jobs/shapes.ts';
import { jobId, type JobDefinition } from '../../contract/jobs.ts';
import { sha256 } from '../../platform/text.ts';
import type { SourceFolder } from './folder.ts';
import { field, fields, list, number, plainName, text, timeMs, withoutAbsent, type Fields } from './loose.ts';

export interface JobRules {
  /** The zone in which the product ran a cron expression. */
  zone(written: string | undefined): string | undefined;
  /** A job that delivers sent its message as it is, with no model. */
  deliversVerbatim?: boolean;
}

const OPTIONS = [
  'model',
  'provider',
  'thinking',
  'timeoutSeconds',
  'toolsAllow',
  'skills',
  'retryMaxAttempts',
];

function scheduleOf(written: Fields, rules: JobRules): JobDefinition['schedule'] | undefined {
  const [expr, everyMs] = [text(written.expr), number(field(written, 'everyMs'))];
  const atMs = timeMs(written.at) ?? timeMs(field(written, 'atMs'));
  const kind = text(written.kind) ?? (expr ? 'cron' : everyMs ? 'every' : 'at');
  if (kind === 'cron' && expr)
    return withoutAbsent({ kind: 'cron' as const, expr, tz: rules.zone(text(written.tz)) });
  if (kind === 'every' && everyMs) return { kind, everyMs };
  return kind === 'at' && atMs ? { kind, at: new Date(atMs).toISOString() } : undefined;
}

/** Jobs here are always a message to the agent, so anything else is put into words. */
function taskOf(job: Fields, payload: Fields, rules: JobRules): { message?: string; was?: string } {
  const message = text(payload.message) ?? text(payload.text);
  const command = text(payload.command) ?? text(list(payload.argv).map(text).join(' '));
  const [script, tool] = [text(payload.script), text(field(payload, 'toolName'))];
  if (command)
    return { message: `Run this command and report its output:\n\n${command}`, was: 'ran a command' };
  if (script) return { message: `First run the script ${script}.\n\n${message ?? ''}`, was: 'ran a script' };
  if (tool) {
    const input = JSON.stringify(field(payload, 'toolArgs') ?? {});
    return { message: `Do what the tool "${tool}" does with ${input}.`, was: 'called a tool' };
  }
  if (!['agentturn', 'systemevent', 'nudge'].includes(plainName(text(payload.kind) ?? 'agentTurn')))
    return {};
  if (message && job.executionMode === 'paper_trade')
    return {
      message: `Only say what you would do, and do none of it:\n\n${message}`,
      was: 'was a simulation',
    };
  if (message && rules.deliversVerbatim && payload.deliver === true)
    return { message: `Reply with exactly this text, and nothing else:\n\n${message}` };
  return { message };
}

function deliveryOf(job: Fields, payload: Fields, rules: JobRules): JobDefinition['delivery'] {
  const sending = { ...payload, ...fields(job.delivery) };
  const wasInChat = job.sessionTarget === 'main' && !rules.deliversVerbatim;
  if (sending.mode ? sending.mode !== 'announce' : sending.deliver !== true)
    return wasInChat ? {} : undefined;
  const origin = fields(job.origin);
  const channel = text(sending.channel) ?? text(origin.platform);
  const to = (text(sending.to) ?? text(field(origin, 'chatId')))?.replace(/^(tg|telegram):/i, '');
  return channel === 'telegram' ? withoutAbsent({ channel, to }) : {};
}

export function toJob(folder: SourceFolder, written: unknown, rules: JobRules): JobDefinition | undefined {
  const job = fields(written);
  // The documented shape has the payload's fields on the job itself.
  const payload = { ...job, kind: undefined, ...fields(job.payload) } as Fields;
  const title = text(job.name) ?? text(job.id) ?? text(payload.message) ?? 'Job';
  const name = title
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 100)
    .toWellFormed();
  const leaveOut = (reason: string) => folder.leaveOut(`Job "${name}"`, reason);

  const declared = text(job.declarationKey);
  if ((declared && !declared.startsWith('heartbeat-task:')) || payload.kind === 'heartbeat')
    return leaveOut('The other product made it for its own upkeep.');
  const schedule = scheduleOf(fields(job.schedule), rules);
  if (!schedule) return leaveOut('Apus has no such schedule: it takes a time, an interval or a cron line.');
  const { message, was } = taskOf(job, payload, rules);
  if (!message) return leaveOut(`Apus has nothing like its task (${text(payload.kind) ?? 'none is given'}).`);
  const ownId = text(job.id) ?? name;
  const made = withoutAbsent<JobDefinition>({
    id: jobId.safeParse(ownId).data ?? `${slugOf(name)}-${sha256(ownId).slice(0, 6)}`,
    name,
    schedule,
    message: message.trim(),
    delivery: deliveryOf(job, payload, rules),
    audience: job.sessionTarget === 'main' ? 'main' : undefined,
  });
  const problem = problemOf(made);
  if (problem) return leaveOut(`It could not run here: ${problem}`);

  const note = (sentence: string) => folder.notes.push(`The job "${name}" ${sentence}`);
  if (was) note(`${was}. Here it is a request to your agent, so read it before you switch it on.`);
  const channel = text({ ...payload, ...fields(job.delivery) }.channel);
  if (made.delivery && channel && !['telegram', 'last', 'cli'].includes(channel))
    note(`sent its result to ${channel}, which Apus does not have. Here it goes to you.`);
  const options = OPTIONS.filter((each) =>
    [field(payload, each) ?? []].flat().some((value) => value && value !== '*'),
  );
  if (options.length > 0)
    leaveOut(`Jobs here have no such options: ${options.join(', ')}. The rest is imported.`);
  const repeats = number(field(job, 'repeatTimes'));
  if (repeats && schedule.kind !== 'at')
    note(`stopped after ${repeats} runs. Here it runs until you pause it.`);
  return made;
}

/** The entries of a `jobs.json`, or of its backup if it is damaged. */
export async function jobEntries(folder: SourceFolder, file: string): Promise<Fields[]> {
  const written = (await folder.json(file)) ?? (folder.stat(file) && (await folder.json(`${file}.bak`)));
  return list(fields(written).jobs ?? written).map(fields);
}

export async function readJobFile(folder: SourceFolder, file: string, rules: JobRules) {
  return (await jobEntries(folder, file)).flatMap((entry) => toJob(folder, entry, rules) ?? []);
}
