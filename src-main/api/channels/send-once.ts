// With no gateway, the process that has something to send tries once. What it cannot send stays for the gateway.
import { channelsInUse, openChannel } from '../../channels/open.ts';
import { chatsWaiting } from '../../channels/outbox.ts';
import { toFailure } from '../../contract/error.ts';
import { waitForLock } from '../../platform/lock.ts';
import type { Host } from '../host.ts';
import { showHeldUp } from './alerts.ts';
import { createSender } from './sender.ts';

const PATIENCE_MS = 10_000;

export async function sendOnce(host: Host): Promise<void> {
  for (const name of channelsInUse(host.config())) {
    const isDone = () => chatsWaiting(host.stateDatabase(), name).length === 0;
    if (isDone()) continue;
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const release = await waitForLock(host.paths.lock(name), { signal }).catch(() => undefined);
    try {
      if (!release || isDone()) continue;
      const channel = await openChannel(host.config().channels[name], host.secrets);
      await channel.identify(AbortSignal.timeout(PATIENCE_MS));
      const sender = createSender(host, { name, channel: () => channel, patienceMs: PATIENCE_MS });
      sender.flush();
      await sender.idle();
    } catch (error) {
      showHeldUp(host, name, toFailure(error).message);
    } finally {
      release?.();
    }
  }
}
