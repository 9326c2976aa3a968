// The window's page comes from a scheme of our own. Unlike file://, it can reach nothing but the bundle.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';
import { CONTENT_POLICY, pageFolder } from '../platform/page.ts';

export const PAGE_ROOT = 'apus://app/';

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'apus', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

const mediaTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** `onscript` hears that the page has been handed code to run, and has no need of this process for a moment. */
export function servePage(onscript: () => void): void {
  protocol.handle('apus', async ({ url }) => {
    // A parsed path has no `..` left in it, and is not decoded here, so it stays inside the bundle.
    const file = join(pageFolder(), new URL(url).pathname);
    const bytes = await readFile(file).catch(() => undefined);
    if (!bytes) return new Response(null, { status: 404 });
    if (extname(file) === '.js') setTimeout(onscript, 5);
    const type = mediaTypes[extname(file)] ?? 'application/octet-stream';
    return new Response(bytes, {
      headers: { 'content-type': type, 'content-security-policy': CONTENT_POLICY },
    });
  });
}
