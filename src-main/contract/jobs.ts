import * as z from 'zod';
import { forAgent, isoTime, nothing, procedure, timeZone } from './common.ts';
import { forecast } from './spend.ts';

export const MAX_JOBS = 5000;
export const MAX_JOB_MESSAGE_CHARS = 20_000;
const YEAR_SECONDS = 366 * 86_400;

export const jobId = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, 'an id is 1 to 64 letters, digits, ".", "-" or "_"');

/** Without `tz`, or an offset in `at`, times are in the user's zone. */
export const schedule = z.discriminatedUnion(
  'kind',
  [
    z.object({ kind: z.literal('cron'), expr: z.string().trim().max(200), tz: timeZone.optional() }),
    z.object({
      kind: z.literal('every'),
      everyMs: z
        .int('give a whole number')
        .min(1000, 'the shortest interval is one second')
        .max(YEAR_SECONDS * 1000, 'the longest interval is a year'),
    }),
    z.object({ kind: z.literal('at'), at: isoTime.trim().max(100), tz: timeZone.optional() }),
  ],
  'give a schedule of kind "cron", "every" or "at"',
);
export type Schedule = z.infer<typeof schedule>;

export const missedRuns = z.union(
  [z.enum(['catch-up', 'skip']), z.object({ graceSeconds: z.int().min(1).max(YEAR_SECONDS) })],
  'use "catch-up", "skip" or a grace time of one second to a year',
);

/** With no channel, a result goes to the owner's last private one, or else to the app. */
const delivery = z.object({
  channel: z.string().trim().toLowerCase().min(1).max(40).optional(),
  to: z.string().trim().min(1).max(100).optional(),
});

export const jobDraft = z.object({
  name: z
    .string('give the job a name')
    .trim()
    .min(1, 'give the job a name')
    .max(100, 'a name has at most 100 characters')
    .regex(/^\P{Cc}*$/u, 'a name is one line'),
  schedule,
  message: z
    .string('say what the job should do')
    .trim()
    .min(1, 'say what the job should do')
    .max(MAX_JOB_MESSAGE_CHARS, 'a message has at most 20,000 characters'),
  /** Omitted: a result is only kept in the job's history. */
  delivery: delivery.optional(),
  missedRuns: missedRuns.optional(),
  /** `main` gets the owner's context, as long as the result goes to no one else. */
  audience: z.enum(['cron', 'main']).optional(),
  /** A conversation that held private context wrote it, so it counts as holding that context too. */
  private: z.boolean().optional(),
});
export type JobDraft = z.infer<typeof jobDraft>;

export const jobDefinition = jobDraft.extend({ id: jobId });
export type JobDefinition = z.infer<typeof jobDefinition>;

/** A job that cannot be read, or with no `id` and `name`, the whole file. */
const jobProblem = z.object({
  id: z.string().optional(),
  name: z.string().optional(),
  line: z.number().optional(),
  message: z.string(),
});
export type JobProblem = z.infer<typeof jobProblem>;

const jobRun = z.object({
  id: z.int(),
  jobId: z.string(),
  name: z.string(),
  /** `missed`: Apus was not running then. `skipped`: a rule held it back. `interrupted`: it was cut off. */
  status: z.enum(['running', 'done', 'failed', 'interrupted', 'skipped', 'missed']),
  cause: z.enum(['schedule', 'catch-up', 'manual']),
  dueAt: isoTime,
  startedAt: isoTime.optional(),
  endedAt: isoTime.optional(),
  /** Why it failed or did not run, or what was unusual about it. */
  note: z.string().optional(),
  result: z.string().optional(),
  /** Its conversation. Only those of the latest runs are kept. */
  sessionKey: z.string().optional(),
  tokens: z.number().optional(),
});
export type JobRun = z.infer<typeof jobRun>;

export const job = z.object({
  ...jobDefinition.shape,
  /** On this machine. */
  enabled: z.boolean(),
  /** `finished`: it has no run left. `failing`: Apus paused it. */
  status: z.enum(['on', 'paused', 'failing', 'finished']),
  /** Why it is not enabled. */
  reason: z.string().optional(),
  /** Its schedule in plain words. */
  when: z.string(),
  zone: z.string(),
  nextRunAt: isoTime.nullable(),
  lastRun: jobRun.omit({ result: true }).optional(),
});
export type Job = z.infer<typeof job>;

const preview = z.object({ when: z.string(), zone: z.string(), nextRuns: z.array(isoTime), forecast });
export type JobPreview = z.infer<typeof preview>;

/** An id, or a name that only one job has. */
const oneJob = forAgent.extend({ id: z.string().trim().min(1, 'name a job').max(200) });

export const jobChanges = jobDraft
  .omit({ private: true })
  .partial()
  .extend({ delivery: delivery.nullable().optional() });
export type JobChanges = z.infer<typeof jobChanges>;

export const jobProcedures = {
  'jobs.list': procedure(
    forAgent,
    z.object({ jobs: z.array(job), problems: z.array(jobProblem), userZone: z.string() }),
  ),
  'jobs.get': procedure(oneJob, job),
  /** The next runs and the cost of a job, of a job with changes, or with no `id`, of a draft. It saves nothing. */
  'jobs.preview': procedure(
    oneJob
      .partial()
      .extend({ ...jobChanges.shape, message: z.string().max(MAX_JOB_MESSAGE_CHARS).optional() }),
    preview,
  ),
  /** Here `at` may also be a time as people say it, such as "tomorrow 9am". */
  'jobs.add': procedure(
    forAgent.extend({ ...jobDraft.omit({ private: true }).shape, enabled: z.boolean().default(true) }),
    job,
  ),
  /** What is left out stays as it is. A null `delivery` ends it. */
  'jobs.edit': procedure(oneJob.extend(jobChanges.shape), job),
  'jobs.enable': procedure(oneJob, job),
  'jobs.disable': procedure(oneJob, job),
  'jobs.remove': procedure(oneJob, z.object({ id: z.string(), name: z.string() })),
  /** Runs it now, enabled or not, and answers when the run has ended. Its schedule does not move. */
  'jobs.run': procedure(oneJob, jobRun, 'gateway'),
  /** Newest first. With no `id`, of all jobs. */
  'jobs.runs': procedure(
    oneJob.partial().extend({ limit: z.int().min(1).max(1000).default(50) }),
    z.object({ runs: z.array(jobRun) }),
  ),
  /** Tells the gateway that another process has changed a job, since it polls nothing. */
  'jobs.refresh': procedure(forAgent, nothing, 'gateway'),
};
