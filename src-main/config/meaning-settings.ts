import * as z from 'zod';
import { embeddingModel } from '../contract/meaning.ts';

export const meaningSettings = z
  .object({
    /** Unset until the owner chooses. `apus memory index` then switches it on, which it never does once off. */
    enabled: z.boolean().optional(),
    /** A provider's embedding model, in place of the local one. Notes are then sent to that provider. */
    model: embeddingModel.optional(),
  })
  .prefault({});
