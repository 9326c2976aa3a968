import type { Handlers } from '../handler.ts';

export const handlers: Handlers<'gateway'> = {
  'gateway.status': (_, host) => host.gateway.status(),
  'gateway.start': (_, host) => host.gateway.start(),
  'gateway.stop': (_, host) => host.gateway.stop(),
  'logs.read': async ({ limit }, host) => (await import('../read-log.ts')).readLog(host, limit),
};
