import * as z from 'zod';
import { nothing, procedure } from './common.ts';

export const waitingProcedures = {
  /** What waits for the owner at the top of Activity, for each agent that has any. */
  'waiting.list': procedure(
    nothing,
    z.object({
      waiting: z.array(
        z.object({ agentId: z.string(), kind: z.enum(['review', 'conflict', 'pairing']), count: z.int() }),
      ),
    }),
  ),
};
