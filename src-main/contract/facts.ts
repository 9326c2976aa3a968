import * as z from 'zod';
import { forAgent, procedure } from './common.ts';

export const MAX_FACT_CHARS = 500;

export const factStates = ['active', 'needs_review', 'candidate', 'stale', 'superseded', 'rejected'] as const;
export type FactState = (typeof factStates)[number];

/** `owner`: typed or confirmed by the owner. `stated`: they said it outright. `untrusted`: beside outside text. */
export const factOrigins = ['owner', 'stated', 'imported', 'inferred', 'untrusted'] as const;
export type FactOrigin = (typeof factOrigins)[number];

export const fact = z.object({
  id: z.string(),
  text: z.string(),
  state: z.enum(factStates),
  origin: z.enum(factOrigins),
  /** From 0 to 1, as it was on `lastSeen`. */
  confidence: z.number(),
  timesSeen: z.number(),
  /** Dates in the user's zone. A line typed by hand has none. */
  firstSeen: z.string().optional(),
  lastSeen: z.string().optional(),
  /** The last day on which it holds. */
  until: z.string().optional(),
  /** The turn that it came from, or the product that it was imported from. */
  source: z.string().optional(),
  /** The id of the fact that it contradicts: replaced if this one is active, else in question. */
  replaces: z.string().optional(),
});
export type Fact = z.infer<typeof fact>;

const listedFact = fact.extend({
  path: z.string(),
  line: z.number(),
  /** Its confidence today. */
  score: z.number(),
  /** It is active, and fits the budget. */
  fits: z.boolean(),
  /** The text of the fact that `replaces` names. */
  replacesText: z.string().optional(),
  /** The conversation of its source turn, if that is on this computer. */
  sessionKey: z.string().optional(),
});
export type ListedFact = z.infer<typeof listedFact>;

const placedText = z.object({ path: z.string(), line: z.number(), text: z.string() });
export type PlacedText = z.infer<typeof placedText>;

/** A line, or a sentence of one. Unless it `states` what is to be forgotten, it only shares words with it. */
export const mention = placedText.extend({ states: z.boolean() });
export type Mention = z.infer<typeof mention>;

export const forgotten = z.object({
  removed: z.array(placedText),
  /** Where copies remain, each as a sentence with the way to be rid of it. */
  remains: z.array(
    z.object({
      place: z.enum(['files', 'transcripts', 'records', 'git', 'remote', 'log']),
      message: z.string(),
    }),
  ),
});
export type Forgotten = z.infer<typeof forgotten>;

const factText = z
  .string()
  .trim()
  .min(1, 'write the fact')
  .max(MAX_FACT_CHARS, `a fact can be at most ${MAX_FACT_CHARS} characters; put longer notes in MEMORY.md`);
const forFact = forAgent.extend({ id: z.string() });
/** A fact's id, or words. */
const toForget = forAgent.extend({
  what: z.string().trim().min(1, 'give the id of a fact, or words from it').max(MAX_FACT_CHARS),
});
const oneFact = z.object({ fact });

export const factProcedures = {
  'facts.list': procedure(
    forAgent,
    z.object({ facts: z.array(listedFact), unreadable: z.array(placedText), isExtracting: z.boolean() }),
  ),
  'facts.add': procedure(forAgent.extend({ text: factText }), oneFact),
  'facts.confirm': procedure(forFact, oneFact),
  /** Gives the new fact, which supersedes the old. */
  'facts.correct': procedure(forFact.extend({ text: factText }), oneFact),
  'facts.reject': procedure(forFact, oneFact),
  /** Reads the owner's new messages now, without waiting for the agent to be idle. */
  'facts.extract': procedure(forAgent, z.object({ read: z.number(), left: z.number() }), 'gateway'),
  /** What forgetting would remove. It changes nothing. */
  'facts.mentions': procedure(toForget, z.object({ mentions: z.array(mention) })),
  /** Removes `only` those mentions, or else all that state it. It cannot be undone. */
  'facts.forget': procedure(
    toForget.extend({ only: z.array(placedText.omit({ line: true })).optional() }),
    forgotten,
  ),
  /** The days that have a log, oldest first. */
  'memory.logs': procedure(
    forAgent,
    z.object({ today: z.string(), logs: z.array(z.object({ date: z.string(), path: z.string() })) }),
  ),
};
