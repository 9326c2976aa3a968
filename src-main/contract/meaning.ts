import * as z from 'zod';

export const embeddingModel = z
  .string()
  .regex(/^[^/]+\/.+$/, 'write it as provider/model, such as openai/text-embedding-3-small');

export const meaningProcedures = {};
