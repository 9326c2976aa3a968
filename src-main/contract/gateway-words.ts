import type { GatewayStatus } from './gateway.ts';

/** The tray and the window say the same. To its owner, the gateway is simply their agent running. */
export const gatewayLines: Record<GatewayStatus['state'], string> = {
  stopped: 'Your agent is stopped',
  starting: 'Your agent is starting…',
  running: 'Your agent is ready',
  failed: 'Your agent cannot run',
};
