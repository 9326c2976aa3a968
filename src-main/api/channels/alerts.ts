// A message that no one asked for becomes a turn of the conversation that it lands in, so a reply to it is understood.
import { addTurn, findTurn, touchConversation } from '../../agent/conversations.ts';
import { newTurn } from '../../agent/new-turn.ts';
import { toTurn, type StoredTurn } from '../../agent/transcript.ts';
import type { Address } from '../../channels/channel.ts';
import { chatsWaiting, noteShownInApp, unsentTo, type Alert, type Unsent } from '../../channels/outbox.ts';
import type { ChannelName } from '../../contract/channels.ts';
import { sha256 } from '../../platform/text.ts';
import type { Host } from '../host.ts';

export const INBOX = { key: 'inbox', title: 'Inbox' };

/** False if it is there already. */
export function recordAlert(host: Host, { key, title }: typeof INBOX, alert: Alert): boolean {
  const { agentId, from, text, untrusted, isNotice } = alert;
  const database = host.agentDatabase(agentId);
  const turnId = `alert-${sha256(`${key} ${alert.id}`).slice(0, 32)}`;
  const note = `[No one wrote this. You sent the next message unasked, as ${JSON.stringify(from)}.]`;
  const turn: StoredTurn = {
    ...newTurn(host.workspace(agentId), { text: note, turnId, untrusted }),
    ...{ from, isNotice, status: 'done', steps: [[{ type: 'text', text }]] },
  };
  const isNew = database.transaction(() => {
    if (findTurn(database, turnId)) return false;
    touchConversation(database, key, { text: title, at: turn.at });
    addTurn(database, key, turn);
    return true;
  });
  if (isNew) host.emit({ type: 'turn.updated', agentId, sessionKey: key, turn: toTurn(turn) });
  return isNew;
}

/** `why` says what kept it from its channel. */
export function tellInApp(host: Host, alert: Alert, why?: string): void {
  const { agentId, text, isNotice } = alert;
  if (recordAlert(host, INBOX, { ...alert, text: why ? `${text}\n\n(${why})` : text }))
    host.emit({ type: 'owner.told', agentId, sessionKey: INBOX.key, text, isNotice });
}

export function showInstead(host: Host, { id, letter: { alert } }: Unsent, why: string): void {
  if (!alert) return;
  const isAgentThere = host.agents().some((agent) => agent.id === alert.agentId);
  if (isAgentThere) tellInApp(host, alert, why);
  noteShownInApp(host.stateDatabase(), id);
}

/** They are still sent when they can be. With no chat, those for every chat. */
export function showHeldUp(host: Host, channel: ChannelName, problem: string, only?: Address['chat']): void {
  const database = host.stateDatabase();
  for (const chat of only ? [only] : chatsWaiting(database, channel))
    for (const unsent of unsentTo(database, { channel, chat }))
      showInstead(host, unsent, `This has not been sent yet. ${problem}`);
}
