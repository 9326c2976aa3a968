import { pipeline } from 'node:stream';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { dispatch } from '../api/dispatch.ts';
import type { Host } from '../api/host.ts';
import { ApusError } from '../contract/error.ts';
import { logFailure } from '../platform/log.ts';
import { errorReply } from './errors.ts';
import { bearerOf, jsonBody, limitBody, onlyLocal, onlyOwner, withToken } from './guards.ts';
import { longReply } from './long-reply.ts';
import { agentAsModel, completeChat, listAgentsAsModels } from './openai-protocol.ts';
import { createSignIn } from './sign-in.ts';

export function createApp(host: Host, token: string) {
  const signIn = createSignIn(token);
  return new Hono<{ Bindings: HttpBindings }>()
    .use(onlyLocal)
    .get('/health', (context) => context.json({ ok: true }))
    .on('GET', ['/', '/assets/*'], async (context, next) =>
      (await import('./dashboard.ts')).servePage(context, next),
    )
    .post('/sign-in', (context) => context.json({ token: signIn.redeem(bearerOf(context)) }))
    .use(withToken(signIn.accepts), limitBody)
    .get('/v1/models', (context) => context.json(listAgentsAsModels(host)))
    .get('/v1/models/:name{.+}', (context) => context.json(agentAsModel(host, context.req.param('name'))))
    .post('/v1/chat/completions', (context) => completeChat(host, context))
    .use('/api/*', onlyOwner)
    .post('/api/sign-in-code', (context) => context.json({ code: signIn.newCode() }))
    .get('/api/events', ({ env: { outgoing } }) => {
      outgoing.writeHead(200, { 'content-type': 'application/x-ndjson' }).flushHeaders();
      outgoing.once(
        'close',
        host.onEvent((event) => outgoing.write(`${JSON.stringify(event)}\n`)),
      );
      return RESPONSE_ALREADY_SENT;
    })
    .post('/api/:procedure', async (context) => {
      const answer = (await dispatch(
        host,
        context.req.param('procedure'),
        await jsonBody(context),
      )) as object;
      const pieces = longReply(answer);
      if (!pieces) return context.json(answer);
      const outgoing = context.env.outgoing.writeHead(200, { 'content-type': 'application/json' });
      // It fails only if the caller has hung up.
      pipeline(pieces, outgoing, () => undefined);
      return RESPONSE_ALREADY_SENT;
    })
    .all('*', ({ req }) => {
      throw new ApusError('not_found', `Nothing answers ${req.method} ${req.path}.`);
    })
    .onError((error, context) => {
      const { status, body } = errorReply(error, context);
      if (body.error.code === 'internal') logFailure(`serving ${context.req.path}`, error);
      // The turn is stored and its tools may have run, so a client must not send it again by itself.
      return context.json(body, status, { 'x-should-retry': 'false' });
    });
}
