import * as z from 'zod';
import { forAgent, isoTime, procedure } from './common.ts';

export const MAX_QUERY_CHARS = 2000;

export const memoryQuery = z
  .string()
  .trim()
  .min(1, 'give some words to look for')
  .max(MAX_QUERY_CHARS, `a search can have at most ${MAX_QUERY_CHARS} characters`);

const memoryResult = z.object({
  /** A file of the workspace, or `conversation:<key>`. */
  path: z.string(),
  line: z.int(),
  /** That line, or of a long one the part with the match. */
  text: z.string(),
  score: z.number(),
  /** Where each matching word starts and ends in `text`. */
  marks: z.array(z.tuple([z.int(), z.int()])),
  conversation: z
    .object({
      sessionKey: z.string(),
      title: z.string(),
      turnId: z.string(),
      at: isoTime,
      /** The turn had read text from outside. */
      untrusted: z.boolean(),
    })
    .optional(),
});
export type MemoryResult = z.infer<typeof memoryResult>;

export const memoryProcedures = {
  /** Best first. `note` says why, if a method that is switched on did not answer. */
  'memory.search': procedure(
    forAgent.extend({
      query: memoryQuery,
      limit: z.int().min(1, 'ask for at least 1 result').max(200, 'ask for at most 200 results').default(10),
    }),
    z.object({
      results: z.array(memoryResult),
      method: z.enum(['keywords', 'keywords+meaning']),
      note: z.string().optional(),
    }),
  ),
  /** Every search does this too. `read` counts the files that were new or changed. */
  'memory.index': procedure(
    forAgent.extend({ rebuild: z.boolean().optional() }),
    z.object({
      files: z.int(),
      turns: z.int(),
      read: z.int(),
      /** Files with nothing to search: empty, not text, unreadable or too large. */
      skipped: z.array(z.string()),
    }),
  ),
};
