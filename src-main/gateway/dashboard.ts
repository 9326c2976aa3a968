// The window's page, for a browser. It holds nothing of the owner's, so it needs no token.
import { serveStatic } from '@hono/node-server/serve-static';
import type { MiddlewareHandler } from 'hono';
import { CONTENT_POLICY, pageFolder } from '../platform/page.ts';

const files = serveStatic({ root: pageFolder() });

export const servePage: MiddlewareHandler = (context, next) => {
  context.header('content-security-policy', `${CONTENT_POLICY}; connect-src 'self'`);
  context.header('x-content-type-options', 'nosniff');
  context.header('referrer-policy', 'no-referrer');
  context.header('cache-control', 'no-cache');
  return files(context, next);
};
