// What the `cron` commands do.
import { lengthMs } from '../contract/duration.ts';
import { ApusError } from '../contract/error.ts';
import { causeNames, describeJobRules } from '../contract/job-words.ts';
import type { Job, JobChanges, JobPreview, JobRun, Schedule } from '../contract/jobs.ts';
import { localTime } from '../platform/clock.ts';
import { clipped } from '../platform/text.ts';
import type { Cli } from './cli.ts';
import { remark, report, table } from './output.ts';
import { remarkIfStopped } from './remark-if-stopped.ts';

type Options = { agent?: string; json?: boolean };
export type JobOptions = Options &
  Partial<
    Record<'name' | 'message' | 'cron' | 'every' | 'at' | 'tz' | 'channel' | 'to' | 'grace', string>
  > & {
    deliver?: boolean;
    missed?: 'catch-up' | 'skip';
    audience?: 'cron' | 'main';
    dryRun?: boolean;
    paused?: boolean;
  };

const wrong = (message: string) => new ApusError('invalid_input', message);

function optionMs(option: string, text: string): number {
  const ms = lengthMs(text, 's');
  if (Number.isNaN(ms)) throw wrong(`Give ${option} as a number of seconds, or as "30m", "2h" or "1d".`);
  return ms;
}

function scheduleIn({ cron, every, at, tz }: JobOptions, old?: Schedule): Schedule | undefined {
  if (cron !== undefined)
    return { kind: 'cron', expr: cron, tz: tz ?? (old?.kind === 'cron' ? old.tz : undefined) };
  if (every !== undefined) return { kind: 'every', everyMs: optionMs('--every', every) };
  if (at !== undefined) return { kind: 'at', at, tz };
  if (tz === undefined) return undefined;
  if (old?.kind === 'cron') return { ...old, tz };
  throw wrong('--tz goes with --cron or --at.');
}

function changesIn(options: JobOptions, old?: Job): JobChanges {
  const { name, message, audience, deliver, channel, to, missed, grace } = options;
  const isAddressed = channel !== undefined || to !== undefined;
  if (deliver === false && isAddressed) throw wrong('--no-deliver cannot go with --channel or --to.');
  return {
    name,
    message,
    audience,
    schedule: scheduleIn(options, old?.schedule),
    delivery: isAddressed
      ? { channel, to }
      : deliver
        ? (old?.delivery ?? {})
        : deliver === false
          ? null
          : undefined,
    missedRuns:
      grace === undefined ? missed : { graceSeconds: Math.round(optionMs('--grace', grace) / 1000) },
  };
}

function timeIn(zone: string, at: string): string {
  const { date, time } = localTime(new Date(at), zone);
  return `${date} ${time}`;
}

const describePreview = ({ when, zone, nextRuns, forecast }: JobPreview) =>
  table([
    ['When', when],
    [
      'Next',
      nextRuns.length > 0
        ? `${nextRuns
            .slice(0, 3)
            .map((at) => timeIn(zone, at))
            .join(', ')} (${zone})`
        : 'Never',
    ],
    ['Cost', forecast.words],
  ]);

const describeState = ({ name, id, enabled, reason }: Job) =>
  `"${name}" (${id}) is ${enabled ? 'on.' : `off. ${reason}`}`;

/** The preview is shown before anything is saved. */
async function withPreview(cli: Cli, options: JobOptions, preview: JobPreview, save: () => Promise<Job>) {
  if (options.dryRun) return report(options, preview, describePreview);
  if (!options.json) report({}, preview, describePreview);
  const job = await save();
  report(
    options,
    { ...job, forecast: preview.forecast },
    (saved) => `${describeState(saved)}\n${describeJobRules(saved)}`,
  );
  if (!options.json && job.enabled) await remarkIfStopped(cli);
}

export async function add(cli: Cli, options: JobOptions): Promise<void> {
  const { name, message, schedule, delivery, ...rest } = changesIn(options);
  if (name === undefined) throw wrong('Give the job a --name.');
  if (!schedule) throw wrong('Say when it runs, with --cron, --every or --at.');
  if (message === undefined) throw wrong('Say what it should do, with --message.');
  const draft = { ...rest, agentId: options.agent, name, message, schedule, delivery: delivery ?? undefined };
  await withPreview(cli, options, await cli.call('jobs.preview', draft), () =>
    cli.call('jobs.add', { ...draft, enabled: !options.paused }),
  );
}

export async function edit(cli: Cli, id: string, options: JobOptions): Promise<void> {
  const about = { agentId: options.agent, id };
  const changes = changesIn(options, await cli.call('jobs.get', about));
  if (Object.values(changes).every((value) => value === undefined))
    throw wrong('Say what to change, as with --message or --cron. "apus cron edit --help" lists it all.');
  const input = { ...about, ...changes };
  await withPreview(cli, options, await cli.call('jobs.preview', input), () => cli.call('jobs.edit', input));
}

export async function enable(cli: Cli, id: string, options: Options): Promise<void> {
  const about = { agentId: options.agent, id };
  await withPreview(cli, options, await cli.call('jobs.preview', about), () =>
    cli.call('jobs.enable', about),
  );
}

export async function show({ call }: Cli, id: string, options: Options): Promise<void> {
  const about = { agentId: options.agent, id };
  const [job, preview] = [await call('jobs.get', about), await call('jobs.preview', about)];
  report(options, { ...job, ...preview }, () =>
    [describeState(job), describePreview(preview), describeJobRules(job), '', job.message].join('\n'),
  );
}

export async function list(cli: Cli, options: Options): Promise<void> {
  const listed = await cli.call('jobs.list', { agentId: options.agent });
  report(options, listed, ({ jobs, problems, userZone }) => {
    const rows = jobs.map(({ id, name, when, nextRunAt, status, reason, lastRun }) => [
      ...[id, name, when, lastRun?.status ?? ''],
      nextRunAt ? timeIn(userZone, nextRunAt) : `${status === 'finished' ? 'Finished' : 'Paused'}. ${reason}`,
    ]);
    const heading = ['ID', 'NAME', 'WHEN', 'LAST RUN', `NEXT RUN (${userZone})`];
    const lines = [
      ...(rows.length > 0 ? [table([heading, ...rows])] : []),
      ...problems.map(({ message }) => message),
    ];
    return lines.join('\n') || 'No jobs yet. Add one with "apus cron add".';
  });
  if (!options.json && listed.jobs.some(({ enabled }) => enabled)) await remarkIfStopped(cli);
}

export async function run({ call }: Cli, id: string, options: Options): Promise<void> {
  const ended = await call('jobs.run', { agentId: options.agent, id });
  if (options.json || ended.status === 'done')
    report(options, ended, ({ result }) => result ?? 'It had nothing to say.');
  if (ended.status !== 'done')
    throw new ApusError('model_failed', `"${ended.name}" did not finish. ${ended.note}`);
  if (ended.note && !options.json) remark(ended.note);
}

export async function runs(
  { call, host }: Cli,
  id: string | undefined,
  options: Options & { limit?: number },
) {
  const zone = localTime(new Date(), host.agent(options.agent).settings.userTimezone).zone;
  const row = ({ dueAt, name, status, cause, note, result }: JobRun) => [
    ...[timeIn(zone, dueAt), name, [status, causeNames[cause]].filter(Boolean).join(', ')],
    note ?? clipped((result ?? '').replace(/\s+/g, ' '), 80),
  ];
  const found = await call('jobs.runs', { agentId: options.agent, id, limit: options.limit });
  report(options, found, () => table(found.runs.map(row)) || 'No runs yet.');
}

export const disable = async ({ call }: Cli, id: string, options: Options) =>
  report(options, await call('jobs.disable', { agentId: options.agent, id }), describeState);

export const remove = async ({ call }: Cli, id: string, options: Options) =>
  report(
    options,
    await call('jobs.remove', { agentId: options.agent, id }),
    ({ name }) => `Removed "${name}".`,
  );
