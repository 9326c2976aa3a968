import * as z from 'zod';
import { isoTime } from './common.ts';

export const channelName = z.enum(['telegram']);
export type ChannelName = z.infer<typeof channelName>;

export const peer = z.object({
  channel: channelName,
  id: z.string(),
  name: z.string(),
  role: z.enum(['owner', 'guest', 'group', 'denied']),
  /** It is allowed by the config, and can be removed only there. */
  isInConfig: z.boolean().optional(),
});
export type Peer = z.infer<typeof peer>;

export const pairingRequest = z.object({
  code: z.string(),
  channel: channelName,
  id: z.string(),
  /** Chosen by whoever asks, so it proves nothing. */
  name: z.string(),
  isGroup: z.boolean(),
  expiresAt: isoTime,
});
export type PairingRequest = z.infer<typeof pairingRequest>;

export const channelProcedures = {};
