// Search by meaning: the model's download, and the reading of memory with it.
import * as z from 'zod';
import { forAgent, nothing, procedure } from './common.ts';

export const embeddingModel = z
  .string()
  .regex(/^[^/]+\/.+$/, 'write it as provider/model, such as openai/text-embedding-3-small');

const progress = z.object({ done: z.int(), total: z.int() });

const meaningStatus = z.object({
  /** `missing`: on, without its model. `behind`: some passages are unread, and `meaning.index` is not at work. */
  state: z.enum(['off', 'missing', 'downloading', 'indexing', 'behind', 'ready']),
  model: z.string(),
  /** The provider to which notes and questions are sent. Null with the local model. */
  sentTo: z.string().nullable(),
  /** Bytes of the local model. */
  download: progress,
  passages: progress,
});
export type MeaningStatus = z.infer<typeof meaningStatus>;

export const meaningProcedures = {
  /** Tells of work in any process, so poll it for progress. */
  'meaning.status': procedure(forAgent, meaningStatus),
  /** Downloads the model if need be, switches search by meaning on, and returns when all of memory is read. */
  'meaning.index': procedure(forAgent, meaningStatus),
  /** Off also stops `meaning.index`. A null model is the local one; an omitted one stays. */
  'meaning.set': procedure(z.object({ enabled: z.boolean(), model: embeddingModel.nullish() }), nothing),
  /** Switches it off, and deletes the local model and every agent's vectors. */
  'meaning.remove': procedure(nothing, nothing),
};

export const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

export const sentAway = (provider: string) =>
  `Your notes, conversations and searches are sent to ${provider}, with keys masked.`;
