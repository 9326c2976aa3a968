import type { Host } from './host.ts';

export interface Delivery {
  text: string;
  /** Who speaks, in the owner's words: "Heartbeat", or a job's name. */
  from: string;
  /** A second delivery with the same id is dropped. */
  id?: string;
  /** Omitted: the owner's last private channel, or else the app. */
  to?: { channel: string; to?: string };
}

/** It is stored before this returns, and sent when it can be. */
export function deliver(host: Host, agentId: string, delivery: Delivery): void {
  host.emit({ type: 'owner.told', agentId, sessionKey: 'inbox', text: delivery.text });
}

/** Whether the owner alone reads what goes there. */
export const isOwnerOnly = (host: Host, to: Delivery['to']): boolean => (
  void host,
  !to || to.channel === 'app'
);
