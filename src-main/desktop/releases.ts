// Tells of a newer release. It downloads and installs nothing.
import { app, net, shell } from 'electron';
import * as z from 'zod';
import { logFailure } from '../platform/log.ts';
import { notify } from './notify.ts';

const DAY_MS = 24 * 60 * 60_000;
const release = z.object({ tag_name: z.string().max(40), html_url: z.url({ protocol: /^https?$/ }) });

/** Returns the function that stops asking. */
export function watchReleases(feed: string): () => void {
  let known = app.getVersion();
  async function ask(): Promise<void> {
    const response = await net.fetch(feed, { credentials: 'omit', signal: AbortSignal.timeout(30_000) });
    const { tag_name: tag, html_url: page } = release.parse(await response.json());
    const version = /^v?(\d+\.\d+\.\d+)$/.exec(tag)?.[1];
    if (!version || version.localeCompare(known, 'en', { numeric: true }) <= 0) return;
    known = version;
    notify(`Apus ${version} is out. Click to get it.`, () => void shell.openExternal(page));
  }
  const look = () => void ask().catch((error: unknown) => logFailure('asking for the latest release', error));
  look();
  const timer = setInterval(look, DAY_MS);
  return () => clearInterval(timer);
}
