// The window's page comes from a scheme of our own. Unlike file://, it can reach nothing but the bundle.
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

/** `onscript` hears that the page has been handed code to run, and has no need of this process for a moment. */
export function servePage(onscript: () => void): void {
  // Its successor, `protocol.handle`, loads Node's whole fetch first and pumps each file through this thread.
  protocol.registerFileProtocol('apus', ({ url }, respond) => {
    // A parsed path has no `..` left in it, and is not decoded here, so it stays inside the bundle.
    const path = join(pageFolder(), new URL(url).pathname);
    respond({ path, headers: { 'content-security-policy': CONTENT_POLICY } });
    if (extname(path) === '.js') setTimeout(onscript, 5);
  });
}
