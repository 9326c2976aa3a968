import * as z from 'zod';
import { agentId } from '../contract/common.ts';
import { webAddress } from '../contract/models.ts';

/** Not a @name, which its holder can give up and a stranger can then take. */
const userId = z
  .union([z.string(), z.int()])
  .refine(
    (id) => /^(tg:|telegram:)?\d+$/i.test(String(id)),
    'give a Telegram user id, which is a number such as 123456789',
  );

const group = z.object({
  requireMention: z.boolean().optional(),
  /** If given, only these, and people who are paired, are answered there. */
  allowFrom: z.array(userId).optional(),
});

const telegram = z.object({
  enabled: z.boolean().default(true),
  botToken: z.string().optional(),
  apiRoot: webAddress.optional(),
  /** The agent that answers, if not the default one. */
  agent: agentId.optional(),
  dmPolicy: z.enum(['pairing', 'allowlist'], 'choose "pairing" or "allowlist"').default('pairing'),
  /** Guests. No setting makes anyone the owner. */
  allowFrom: z.array(userId).default([]),
  groupPolicy: z.enum(['allowlist', 'disabled'], 'choose "allowlist" or "disabled"').default('allowlist'),
  /** A group that is named by its id is allowed. `*` gives settings to all, and allows none. */
  groups: z.record(z.string(), group).prefault({}),
  /** Answers to everyone but the owner, together, in any 24 hours. */
  guestAnswersPerDay: z.int().min(0).default(100),
});
export type ChannelSettings = z.infer<typeof telegram>;

export const channelSettings = z.object({ telegram: telegram.prefault({}) }).prefault({});
