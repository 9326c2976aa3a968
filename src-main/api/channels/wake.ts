// Gets the outbox sent, from any process: by the gateway if one runs, and otherwise from here.
import type { Connection } from '../../contract/channels.ts';
import { logFailure } from '../../platform/log.ts';
import type { Host } from '../host.ts';

export interface Running {
  connection(): Connection;
  flush(): void;
  /** Looks the token up again. */
  reconnect(): void;
  stop(): Promise<void>;
}

export const running = new WeakMap<Host, Running>();

/** Undefined if this is the gateway, or none runs. */
export const otherGateway = (host: Host) => host.gateway.remote().catch(() => undefined);

export async function wake(host: Host, { reconnect = false } = {}): Promise<void> {
  host.emit({ type: 'channels.changed' });
  const gateway = running.has(host) ? undefined : await otherGateway(host);
  if (gateway) return void (await gateway('channels.wake', { reconnect }));
  const here = running.get(host);
  if (!here) return (await import('./send-once.ts')).sendOnce(host);
  if (reconnect) here.reconnect();
  here.flush();
}

/** What is in the outbox is safe there, so the caller need not wait, and a failure is not theirs. */
export function wakeSoon(host: Host): void {
  host.finishBeforeClose(wake(host).catch((error: unknown) => logFailure('sending a message', error)));
}
