import * as z from 'zod';
import { forAgent, isoTime, procedure } from './common.ts';
import { backgroundRuns } from './context.ts';
import { lengthMs } from './duration.ts';
import { forecast } from './spend.ts';

/** In the config, a number alone is minutes. */
export const durationMs = (written: string) => lengthMs(written, 'm');

const HOW_LONG = 'write a length of time of up to a year, such as "45s", "30m", "2h" or "1d"';
export const duration = z.string(HOW_LONG).refine((text) => durationMs(text) <= lengthMs('366d'), HOW_LONG);
export const interval = duration.refine(
  (text) => !(durationMs(text) > 0 && durationMs(text) < 1000),
  'the shortest is "1s", and "0m" turns it off',
);

const timeOfDay = z
  .string()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'write a time of day, such as "08:00"');
/** In the user's zone. An end before the start is on the next day; equal times mean all day. */
export const activeHours = z.object({ start: timeOfDay, end: timeOfDay });
export type ActiveHours = z.infer<typeof activeHours>;

const run = z.enum(backgroundRuns, 'choose heartbeat, reflection or boot');
const forRun = forAgent.extend({ run });

const result = z.object({
  at: isoTime,
  /**
   * `quiet`: it had nothing to say. `repeated`: only what the owner had been told already. `noted`: a reflection
   * saved or proposed something. `skipped`: `text` says why.
   */
  outcome: z.enum(['running', 'quiet', 'told', 'repeated', 'noted', 'skipped', 'stopped', 'failed']),
  text: z.string(),
  /** Its conversation, for `sessions.get`. */
  sessionKey: z.string().optional(),
});
export type RunResult = z.infer<typeof result>;

const status = z.object({
  run,
  /** `empty`: it is on, but its file holds nothing to do. `paused`: `problem` says why. */
  state: z.enum(['off', 'empty', 'no_model', 'paused', 'on']),
  problem: z.string().optional(),
  file: z.object({ path: z.string(), exists: z.boolean() }),
  /** Boot has no interval. For a heartbeat that is off, it is the one that turning it on would give. */
  every: z.string().optional(),
  idleFor: z.string().optional(),
  activeHours: activeHours.optional(),
  last: result.optional(),
  forecast,
});
export type RunStatus = z.infer<typeof status>;

const change = forRun.extend({
  enabled: z.boolean().optional(),
  every: interval.optional(),
  idleFor: duration.optional(),
  /** Null is all day. */
  activeHours: activeHours.nullable().optional(),
});
export type RunChange = z.infer<typeof change>;

export const backgroundProcedures = {
  'background.status': procedure(forAgent, z.object({ runs: z.array(status) })),
  /** What it would cost if it were on, with this change. Nothing is saved. */
  'background.forecast': procedure(change, forecast),
  /** Turning a run on also makes its file, if there is none. Boot's switch is one for all agents. */
  'background.set': procedure(change, status),
  /** Makes the run's file from its template, unless it exists. */
  'background.createFile': procedure(forRun, z.object({ path: z.string() })),
  /** Runs it now, whatever its schedule and even if it is off or paused, and answers when it has ended. */
  'background.run': procedure(forRun, result, 'gateway'),
  'background.resume': procedure(forRun, status),
};
