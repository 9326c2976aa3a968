// Calls to a gateway in another process. It uses node:http, since fetch gives up on a turn of five minutes.
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { ApusError, type Failure } from '../contract/error.ts';
import { apusEvent } from '../contract/events.ts';
import type { Call } from '../contract/procedures.ts';
import type { StatePaths } from '../platform/paths.ts';
import { readToken, type GatewayAddress } from './gateway-address.ts';
import type { Listener } from './host.ts';

const lost = () => new ApusError('gateway_failed', 'Your agent stopped before it had answered. Try again.');

const HEALTH_PATIENCE_MS = 8000;

export function gatewayClient(paths: StatePaths, { url, pid }: GatewayAddress) {
  const ask = (path: string, options: RequestOptions, body?: string) =>
    new Promise<IncomingMessage>((resolve, reject) => {
      const frozen = `Your agent's gateway (process ${pid}) does not answer. If it was suspended, resume it; otherwise end that process.`;
      request(url + path, { ...options, agent: false }, resolve)
        .on('error', () =>
          reject(options.signal?.aborted ? new ApusError('gateway_stopped', frozen) : lost()),
        )
        .end(body);
    });

  async function send(path: string, body?: unknown): Promise<IncomingMessage> {
    // A turn may rightly take very long, so only this question can have a deadline.
    (await ask('/health', { signal: AbortSignal.timeout(HEALTH_PATIENCE_MS) })).resume();
    const headers = { authorization: `Bearer ${readToken(paths)}`, 'content-type': 'application/json' };
    const response = await ask(
      path,
      { method: body ? 'POST' : 'GET', headers },
      body ? JSON.stringify(body) : undefined,
    );
    if (response.statusCode === 200) return response;
    throw ApusError.from(((await read(response)) as { error: Failure }).error);
  }
  const read = (response: IncomingMessage) => json(response).catch(() => Promise.reject(lost()));

  return {
    call: (async (name, input) => read(await send(`/api/${name}`, input))) as Call,
    signInCode: async () => ((await read(await send('/api/sign-in-code', {}))) as { code: string }).code,
    /** Resolves once events are flowing. `ended` resolves when the gateway goes, or on `close`. */
    async follow(listener: Listener): Promise<{ ended: Promise<void>; close: () => void }> {
      const response = await send('/api/events');
      createInterface({ input: response })
        .on('error', () => response.destroy())
        .on('line', (line) => {
          // A gateway that is killed can leave half a line.
          if (line && !response.destroyed) listener(apusEvent.parse(JSON.parse(line)));
        });
      return {
        ended: new Promise((resolve) => response.once('close', resolve)),
        close: () => void response.destroy(),
      };
    },
  };
}
