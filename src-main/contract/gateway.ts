import * as z from 'zod';
import { nothing, procedure } from './common.ts';

export const gatewayStatus = z.object({
  state: z.enum(['stopped', 'starting', 'running', 'failed']),
  url: z.string().optional(),
  pid: z.number().optional(),
  /** With `failed`: why, and the way out. */
  problem: z.string().optional(),
  /** Something else started it, so this app will not stop it. */
  attached: z.boolean().optional(),
});
export type GatewayStatus = z.infer<typeof gatewayStatus>;

export const gatewayProcedures = {
  'gateway.status': procedure(nothing, gatewayStatus),
  'gateway.start': procedure(nothing, gatewayStatus),
  'gateway.stop': procedure(nothing, gatewayStatus),
  /** The end of the gateway's log, oldest first, with keys masked. It works while the config is broken. */
  'logs.read': procedure(
    z.object({ limit: z.int().min(1, 'ask for at least one line').default(200) }),
    z.object({ path: z.string(), lines: z.array(z.string()), hasEarlier: z.boolean() }),
  ),
};
