// Who a conversation was with, by its key. In doubt it is shared, which gives it the fewest rights.
import type { Chat } from '../source.ts';

const BACKGROUND =
  /^((heartbeat|cron|subagent|contemplation|dreaming)([-_:]|$)|(boot|hook|acp|system)(:|$))/i;
const AT_THE_COMPUTER =
  /^(main|default|cli|tui|local|direct|api|gateway|desktop|web|webchat|dashboard|ios|android|explicit|openai.*|openresponses.*)$/i;
const CHANNELS =
  /^(telegram|whatsapp|discord|slack|signal|imessage|bluebubbles|matrix|(ms)?teams|googlechat|irc|line|qq|feishu|dingtalk|onebot|maixcam|mattermost|email|sms|voice)$/i;

/** `key` is without the agent's name. `chatType` is what the product noted beside it. */
export function chatOf(key: string, chatType?: string): Chat {
  if (BACKGROUND.test(key) || key.endsWith(':heartbeat')) return { kind: 'background', peer: key };
  const [first = '', ...rest] = key.split(':');
  const marker = [first, ...rest].findIndex((name) => /^(group|channel|room|direct|dm)$/.test(name));
  const said = [first, ...rest][marker] ?? chatType ?? '';
  const isShared = /group|channel|room/.test(`${said} ${chatType}`) || (!said && rest.includes('topic'));
  if (marker === 0 && rest.length > 0) return { kind: isShared ? 'group' : 'direct', peer: rest.join(':') };
  if (!isShared && !CHANNELS.test(first) && (AT_THE_COMPUTER.test(first) || rest.length === 0))
    return { kind: 'own', peer: key };

  const channel = rest.length > 0 ? first.toLowerCase() : undefined;
  const peer = rest.slice(Math.max(marker, 0)).join(':') || first;
  const looksShared =
    /^-\d|@g\.us|^group/.test(peer) ||
    (channel === 'slack' && !/^[DU]/i.test(peer)) ||
    (channel === 'discord' && !/direct|dm/.test(said));
  return { kind: isShared || looksShared ? 'group' : 'direct', channel, peer };
}

/** A file's name has lost its key's colons. Only the one after the channel can be put back for sure. */
export const keyFromName = (name: string) =>
  name
    .replace('_', ':')
    .replace(/_(topic|thread)_/, ':$1:')
    .replace(/:(group|channel|direct|dm)_/, ':$1:');
