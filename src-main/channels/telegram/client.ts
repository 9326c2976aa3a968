// grammY's web build, which uses Node's own `fetch` and brings no other package with it.
import type { ApiMethods, Opts } from 'grammy/types';
import { Api } from 'grammy/web';
import { explain } from './failure.ts';

// Longer than a poll.
const TIMEOUT_SECONDS = 45;

/** Calls a method of the Bot API. It rejects with a `ChannelError`. */
export type Ask = <Method extends keyof ApiMethods>(
  method: Method,
  input: Opts<Method>,
  signal?: AbortSignal,
) => Promise<ReturnType<ApiMethods[Method]>>;

export function client(token: string, apiRoot: string): Ask {
  const { raw } = new Api(token, { apiRoot, timeoutSeconds: TIMEOUT_SECONDS });
  return ((method, input, signal) => {
    const call = raw[method] as (...given: unknown[]) => Promise<unknown>;
    return (method === 'getMe' ? call(signal) : call(input, signal)).catch((error: unknown) => {
      throw explain(error);
    });
  }) as Ask;
}
