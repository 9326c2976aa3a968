// What can be seen to be wrong with Telegram without asking it, for doctor. Its keychain check names a missing token.
import type { Config } from '../config/schema.ts';
import type { Database } from '../platform/sqlite.ts';
import { chatsWaiting, unsentTo } from './outbox.ts';
import { lastOwnerChat, storedPeers } from './peers.ts';

const STUCK_MS = 600_000;

export interface Problem {
  id: string;
  severity: 'error' | 'warning';
  message: string;
}

function settingProblems({ channels, agents }: Config): Problem[] {
  const { agent } = channels.telegram;
  const ids = Object.keys(agents.entries);
  if (!agent || (ids.length > 0 ? ids : ['main']).includes(agent)) return [];
  const message = `channels.telegram.agent is "${agent}", and there is no such agent, so no one answers.`;
  return [{ id: 'agent-missing', severity: 'error', message }];
}

function stateProblems(database: Database): Problem[] {
  const channel = 'telegram';
  const problems: Problem[] = [];
  if (!lastOwnerChat(database, [channel])) {
    const message = storedPeers(database).some(({ role }) => role === 'owner')
      ? 'Your Telegram has blocked the bot, so alerts come to the app. Write to the bot to get them there again.'
      : 'Your own Telegram is not paired, so alerts come to the app. Write to the bot, and approve its code as yours.';
    problems.push({ id: 'no-owner', severity: 'warning', message });
  }
  const stuck = chatsWaiting(database, channel)
    .flatMap((chat) => unsentTo(database, { channel, chat }))
    .filter(({ at }) => Date.now() - Date.parse(at) > STUCK_MS);
  if (stuck.length > 0) {
    const message = `Messages for Telegram are held up (${stuck.length}). "apus telegram status" says why.`;
    problems.push({ id: 'held-up', severity: 'warning', message });
  }
  return problems;
}

export function telegramProblems(config: Config, database?: Database): Problem[] {
  const { enabled, botToken } = config.channels.telegram;
  return enabled && botToken
    ? [...settingProblems(config), ...(database ? stateProblems(database) : [])]
    : [];
}
