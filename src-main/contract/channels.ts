import * as z from 'zod';
import { isoTime, nothing, procedure } from './common.ts';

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

const pairingRequest = z.object({
  code: z.string(),
  channel: channelName,
  id: z.string(),
  /** Chosen by whoever asks, so it proves nothing. */
  name: z.string(),
  isGroup: z.boolean(),
  expiresAt: isoTime,
});
export type PairingRequest = z.infer<typeof pairingRequest>;

export const connection = z.object({
  /** `stopped`: it is set up, but no gateway runs. `failed`: it keeps trying. */
  state: z.enum(['unset', 'off', 'stopped', 'connecting', 'working', 'failed']),
  problem: z.string().optional(),
  bot: z.object({ name: z.string(), link: z.string(), hearsMentions: z.boolean() }).optional(),
});
export type Connection = z.infer<typeof connection>;
export type Bot = NonNullable<Connection['bot']>;

const onChannel = z.object({ channel: channelName.default('telegram') });
const typed = (what: string) => z.string().trim().min(1, `give ${what}`).max(200);

export const channelProcedures = {
  'channels.status': procedure(onChannel, connection.extend({ agentId: z.string(), peers: z.array(peer) })),
  /** Tries the token, and only then keeps it. It may be a `${NAME}`. */
  'channels.connect': procedure(
    onChannel.extend({ token: typed('the token'), agentId: z.string().optional() }),
    z.object({ bot: connection.shape.bot.unwrap(), notice: z.string().optional() }),
  ),
  'channels.enable': procedure(onChannel.extend({ enabled: z.boolean() }), nothing),
  /** Forgets the token. Paired people are kept. */
  'channels.disconnect': procedure(onChannel, nothing),
  /** How another process tells the gateway that there is something to send, or a new token. */
  'channels.wake': procedure(z.object({ reconnect: z.boolean().optional() }), nothing, 'gateway'),
  'channels.connection': procedure(nothing, connection, 'gateway'),
  'pairing.list': procedure(nothing, z.object({ requests: z.array(pairingRequest), peers: z.array(peer) })),
  /** `code` may also be the id of someone who is listed already. A person needs `as`; a group does not. */
  'pairing.approve': procedure(
    z.object({ code: typed('the code'), as: z.enum(['owner', 'guest']).optional() }),
    peer,
  ),
  'pairing.deny': procedure(z.object({ code: typed('the code') }), peer),
  'pairing.remove': procedure(onChannel.extend({ id: typed('an id') }), peer),
};
