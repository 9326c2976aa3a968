// What a request must show before it is served.
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { ApusError } from '../contract/error.ts';
import { decodeText } from '../platform/text.ts';

/** Room for a 2 MiB file, even if JSON escapes every character of it. */
const MAX_BODY_BYTES = 16 * 1024 * 1024;

/** A web page can make a browser call loopback, under its own origin or a name that it points here. */
export const onlyLocal: MiddlewareHandler = (context, next) => {
  const host = context.req.header('host') ?? '';
  const origin = context.req.header('origin');
  if (/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host) && (!origin || origin === `http://${host}`))
    return next();
  throw new ApusError('forbidden', 'The gateway answers only programs on this computer, not web pages.');
};

export const bearerOf = (context: Context) =>
  /^Bearer +(.*)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';

export function withToken(accepts: (token: string) => boolean): MiddlewareHandler {
  return (context, next) => {
    if (accepts(bearerOf(context))) return next();
    context.header('www-authenticate', 'Bearer');
    throw new ApusError(
      'unauthorized',
      'The gateway\'s token is missing or wrong. Send it as "Authorization: Bearer <token>".',
    );
  };
}

/** The contract is the owner's. A caller who asks to be treated as someone else must not get it by mistake. */
export const onlyOwner: MiddlewareHandler = (context, next) => {
  if ((context.req.header('x-apus-audience') ?? 'main').toLowerCase() === 'main') return next();
  throw new ApusError('forbidden', 'Only /v1/chat/completions serves another audience than the owner.');
};

const tooLarge = () => {
  throw new ApusError('too_large', 'A request can be at most 16 MiB.');
};
const limitStream = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge });

export const limitBody: MiddlewareHandler = (context, next) => {
  // Counting a body as it comes is slow, and needed only if it does not state its length.
  if (context.req.header('transfer-encoding')) return limitStream(context, next);
  return Number(context.req.header('content-length')) > MAX_BODY_BYTES ? tooLarge() : next();
};

export async function jsonBody(context: Context): Promise<unknown> {
  const text = decodeText(new Uint8Array(await context.req.arrayBuffer()));
  try {
    return text.trim() ? JSON.parse(text) : {};
  } catch {
    throw new ApusError('invalid_input', 'The request body is not valid JSON.');
  }
}
