// Conversations outlive the Chat screen, so that a reply keeps streaming while the user looks elsewhere.
import { call, onEvent } from '../lib/api.ts';
import { Conversation } from './conversation.svelte.ts';

const opened = new Map<string, Conversation>();

onEvent((event) => {
  for (const conversation of opened.values()) conversation.hear(event);
});

// A stopped gateway has no turn that could ask, and the next message tells a new one.
const attend = (isWindowOpen: boolean) =>
  void call('approvals.attend', { isWindowOpen }).catch(() => undefined);
attend(true);
addEventListener('pagehide', () => attend(false));

const nameOf = (...address: (string | undefined)[]) => JSON.stringify(address);

/** For one that has been deleted. */
export function closeConversation(agentId: string | undefined, workspace: string, sessionKey: string): void {
  opened.get(nameOf(agentId, workspace, sessionKey))?.clear();
}

export function openConversation(
  agentId: string | undefined,
  workspace: string,
  sessionKey: string,
): Conversation {
  const key = nameOf(agentId, workspace, sessionKey);
  const conversation = opened.get(key) ?? new Conversation(agentId, workspace, sessionKey);
  opened.set(key, conversation);
  void conversation.load();
  return conversation;
}

/** The conversation of a job or a background run, which no list shows. */
export const isRun = (sessionKey: string) => /^(cron|background):/.test(sessionKey);
