import * as z from 'zod';
import { approval } from './approvals.ts';
import { forAgent, nothing, procedure } from './common.ts';

const waitingApproval = z.object({ sessionKey: z.string(), title: z.string(), turnId: z.string(), approval });
export type WaitingApproval = z.infer<typeof waitingApproval>;

const kind = z.enum(['approval', 'review', 'conflict', 'pairing']);

export const waitingProcedures = {
  /** What waits for the owner at the top of Activity, for each agent that has any. */
  'waiting.list': procedure(
    nothing,
    z.object({ waiting: z.array(z.object({ agentId: z.string(), kind, count: z.int() })) }),
  ),
  /** The questions that running turns wait on, in any conversation, oldest first. */
  'waiting.approvals': procedure(forAgent, z.object({ approvals: z.array(waitingApproval) })),
};
