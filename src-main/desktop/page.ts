// The window's page comes from a scheme of our own. Unlike file://, it can reach nothing but the bundle.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';
import { CONTENT_POLICY, pageFolder } from '../platform/page.ts';

export const PAGE_ROOT = 'apus://app/';

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'apus', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePage(): void {
  protocol.handle('apus', async ({ url }) => {
    // A parsed path has no `..` left in it, and is not decoded here, so it stays inside the bundle.
    const file = join(pageFolder(), new URL(url).pathname);
    const found = await net.fetch(pathToFileURL(file).href).catch(() => undefined);
    if (!found) return new Response(null, { status: 404 });
    const headers = new Headers(found.headers);
    headers.set('content-security-policy', CONTENT_POLICY);
    return new Response(found.body, { headers });
  });
}
