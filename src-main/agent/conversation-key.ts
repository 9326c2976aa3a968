// A conversation's key: `[audience:][channel:]peer`, in the database of one agent.
import type { Session } from '../contract/chat.ts';

export const GROUP_PREFIX = 'group:';

/** The key decides, so no caller can reach a private conversation's history as a group, or the reverse. */
export function readKey(key: string): Pick<Session, 'audience' | 'channel' | 'peer'> {
  const [, audience = 'main', channel = 'local', peer = ''] =
    /^(?:(group|subagent|cron|background):)?(?:([a-z][a-z0-9-]{0,19}):)?([^]*)$/.exec(key) ?? [];
  return { audience: audience as Session['audience'], channel, peer };
}

export const isGroupKey = (key: string) => key.startsWith(GROUP_PREFIX);

/** A job's or a background run's conversation, which Apus alone may start. */
export const isUnattendedKey = (key: string) => /^(cron|background):/.test(key);

/** It names the owner's turn that it serves, which is how it is deleted along with that turn. */
export const subagentKey = (turnId: string, number: number) => `subagent:${turnId}/${number}`;
