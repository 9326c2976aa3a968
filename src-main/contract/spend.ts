import * as z from 'zod';
import { forAgent, nothing, procedure } from './common.ts';
import { backgroundRuns } from './context.ts';

/** All but `chat` are background work. */
const spendKind = z.enum(['chat', 'job', ...backgroundRuns, 'facts']);
export type SpendKind = z.infer<typeof spendKind>;

const NO_CAP = 'give a number from 0, or null for no cap';
export const capAmounts = z.object({
  dailyTokens: z.int('give a whole number, or null for no cap').min(0, NO_CAP).nullable(),
  dailyUsd: z.number(NO_CAP).min(0, NO_CAP).nullable(),
});
export const DEFAULT_BACKGROUND_CAP = { dailyTokens: 1_000_000, dailyUsd: 2 };

export const capName = z.enum(['background', 'overall']);
export type CapName = z.infer<typeof capName>;

const cap = capAmounts.extend({ tokensToday: z.number(), usdToday: z.number(), isReached: z.boolean() });
export type Cap = z.infer<typeof cap>;
const caps = z.object({ background: cap, overall: cap });

const spent = z.object({
  runs: z.number(),
  tokens: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Those that the provider did not count, so Apus went by the size of the text. */
  estimatedTokens: z.number(),
  /** Those that `costUsd` leaves out. */
  unpricedTokens: z.number(),
  /** Absent if no price is known. */
  costUsd: z.number().optional(),
});
export type Spent = z.infer<typeof spent>;

const source = spent.extend({
  agentId: z.string(),
  kind: spendKind,
  jobId: z.string().optional(),
  /** In the owner's words: "Heartbeat", or a job's name. */
  name: z.string(),
});

export const forecast = z.object({
  runsPerDay: z.number(),
  tokensPerRun: z.number(),
  tokensPerDay: z.number(),
  /** Absent if the model's price is not known. */
  usdPerRun: z.number().optional(),
  usdPerDay: z.number().optional(),
  /** From its runs of the last week, and not from the size of its prompt. */
  isMeasured: z.boolean(),
  /** It alone would reach a daily cap. */
  exceedsCap: z.boolean(),
  /** All of this, for the owner. */
  words: z.string(),
});
export type Forecast = z.infer<typeof forecast>;

export const spendProcedures = {
  /** With no `agentId`, of all agents. The caps are always of all. `days` are oldest first, and end today. */
  'spend.report': procedure(
    forAgent.extend({ days: z.int().min(1).max(366).default(14), withRows: z.boolean().optional() }),
    z.object({
      total: spent,
      days: z.array(spent.extend({ day: z.string(), backgroundTokens: z.number() })),
      /** By agent and by job or kind of run, the largest first. */
      sources: z.array(source),
      /** With `withRows`: the same for each day apart. */
      rows: z.array(source.extend({ day: z.string() })).optional(),
      caps,
    }),
  ),
  'spend.caps': procedure(nothing, caps),
  /** An amount that is left out stays as it is. */
  'spend.setCap': procedure(capAmounts.partial().extend({ cap: capName }), caps),
};
