// What can be seen to be wrong with Telegram without asking it, for doctor.
import { referencedSecret, type Config } from '../config/schema.ts';
import type { StatePaths } from '../platform/paths.ts';
import { isStored } from '../platform/secrets.ts';
import type { Database } from '../platform/sqlite.ts';
import { chatsWaiting, unsentTo } from './outbox.ts';
import { lastOwnerChat, storedPeers } from './peers.ts';

const STUCK_MS = 600_000;

export interface Problem {
  id: string;
  severity: 'error' | 'warning';
  message: string;
}

function settingProblems({ channels, agents }: Config, paths: StatePaths): Problem[] {
  const { botToken, agent } = channels.telegram;
  const name = referencedSecret(botToken);
  const ids = Object.keys(agents.entries);
  const problems: Problem[] = [];
  if (name && !process.env[name] && !isStored(paths, name)) {
    const message = `The bot’s token, ${name}, is in neither the environment nor the keychain. Run "apus telegram setup".`;
    problems.push({ id: 'token-missing', severity: 'error', message });
  }
  if (agent && !(ids.length > 0 ? ids : ['main']).includes(agent)) {
    const message = `channels.telegram.agent is "${agent}", and there is no such agent, so no one answers.`;
    problems.push({ id: 'agent-missing', severity: 'error', message });
  }
  return problems;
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

export function telegramProblems(config: Config, paths: StatePaths, database?: Database): Problem[] {
  const { enabled, botToken } = config.channels.telegram;
  return enabled && botToken
    ? [...settingProblems(config, paths), ...(database ? stateProblems(database) : [])]
    : [];
}
