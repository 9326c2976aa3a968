// The channels that there are. Each is loaded only when it is used.
import { fillSecrets } from '../agent/fill-secrets.ts';
import type { Config } from '../config/schema.ts';
import { channelName, type ChannelName } from '../contract/channels.ts';
import { toFailure } from '../contract/error.ts';
import { knowKeys } from '../platform/masking.ts';
import type { Secrets } from '../platform/secrets.ts';
import { ChannelError, type Channel } from './channel.ts';

export const titles: Record<ChannelName, string> = { telegram: 'Telegram' };

export const channelsInUse = ({ channels }: Config) =>
  channelName.options.filter((name) => channels[name].enabled && channels[name].botToken);

export async function openChannel(
  { botToken = '', apiRoot }: { botToken?: string; apiRoot?: string },
  secrets: Secrets,
): Promise<Channel> {
  const token = await fillSecrets(botToken, secrets).catch((error: unknown) => {
    throw new ChannelError('token', toFailure(error).message);
  });
  const channel = (await import('./telegram/telegram.ts')).openTelegram(token, apiRoot);
  knowKeys([token]);
  return channel;
}
