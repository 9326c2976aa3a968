// Starts a channel once it is set up, and has it follow its settings. Until then none of its code is loaded.
import { logFailure } from '../../platform/log.ts';
import { running } from '../channels/wake.ts';
import type { Service } from './service.ts';

export const startChannels: Service = (host) => {
  let loading: Promise<void> | undefined;
  let last: string | undefined;

  async function load(): Promise<void> {
    const { runChannel } = await import('../channels/run.ts');
    running.set(host, runChannel(host, 'telegram'));
  }

  function follow(): void {
    const { enabled, botToken, apiRoot } = host.config().channels.telegram;
    const now = JSON.stringify([enabled, botToken, apiRoot]);
    if (now === last) return;
    last = now;
    running.get(host)?.reconnect();
    if (enabled && botToken) loading ??= load().catch((error: unknown) => logFailure('telegram', error));
  }

  const stopFollowing = host.onEvent(({ type }) => type === 'config.changed' && follow());
  follow();
  return async () => {
    stopFollowing();
    if (!running.has(host)) await loading;
    await running.get(host)?.stop();
    running.delete(host);
  };
};
