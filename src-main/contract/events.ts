import * as z from 'zod';
import { turn } from './chat.ts';
import { gatewayStatus } from './gateway.ts';

const ofAgent = { agentId: z.string() };
const ofSession = { ...ofAgent, sessionKey: z.string() };

export const apusEvent = z.discriminatedUnion('type', [
  /** The whole turn: when it starts, around each tool call, and when it ends. */
  z.object({ type: z.literal('turn.updated'), ...ofSession, turn }),
  /** More text for the turn's last part, or for a new part if the last is not text. */
  z.object({ type: z.literal('turn.delta'), ...ofSession, turnId: z.string(), text: z.string() }),
  z.object({ type: z.literal('files.changed'), ...ofAgent, paths: z.array(z.string()) }),
  z.object({ type: z.literal('review.changed'), ...ofAgent }),
  z.object({ type: z.literal('backup.changed'), ...ofAgent }),
  z.object({ type: z.literal('memory.changed'), ...ofAgent }),
  z.object({ type: z.literal('jobs.changed'), ...ofAgent }),
  z.object({ type: z.literal('background.changed'), ...ofAgent }),
  z.object({ type: z.literal('channels.changed') }),
  /** Something that the agent, or Apus, has to tell the owner in the app. */
  z.object({ type: z.literal('owner.told'), ...ofSession, text: z.string(), isNotice: turn.shape.isNotice }),
  z.object({ type: z.literal('config.changed') }),
  z.object({ type: z.literal('gateway.changed'), status: gatewayStatus }),
]);
export type ApusEvent = z.infer<typeof apusEvent>;
