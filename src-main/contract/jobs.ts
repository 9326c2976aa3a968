import * as z from 'zod';
import { isoTime, timeZone } from './common.ts';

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
export type MissedRuns = z.infer<typeof missedRuns>;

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
  /** A conversation that held private context wrote it, so its result is for the owner alone. */
  private: z.boolean().optional(),
});
export type JobDraft = z.infer<typeof jobDraft>;

export const jobDefinition = jobDraft.extend({ id: jobId });
export type JobDefinition = z.infer<typeof jobDefinition>;

/** A job that cannot be read, or with no `id` and `name`, the whole file. */
export const jobProblem = z.object({
  id: z.string().optional(),
  name: z.string().optional(),
  line: z.number().optional(),
  message: z.string(),
});
export type JobProblem = z.infer<typeof jobProblem>;

export const jobProcedures = {};
