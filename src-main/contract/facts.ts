import * as z from 'zod';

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

export const factProcedures = {};
