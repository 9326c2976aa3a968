import { recent } from '../../platform/recent.ts';
import { asImage, typeOfBytes } from '../tools/media.ts';
import type { ToolResultWithPictures, ToolScope } from '../tools/tool.ts';
import { untrusted } from '../tools/untrusted.ts';
import { checkedUrl } from './address.ts';
import { download, type Download } from './download.ts';
import { isWrittenIn, wasCopied, withScheme } from './provenance.ts';
import { readDocument } from './reader.ts';

// So that the pages of a long document come from one version of it.
const longDocuments = recent<Download>(3);

export async function fetchPage(
  address: string,
  page: number,
  scope: ToolScope,
): Promise<ToolResultWithPictures> {
  const { workspace, audience, transcript, signal } = scope;
  const settings = workspace.config.tools.web;
  const url = checkedUrl(withScheme(address.trim()), settings.allowPrivateHosts);
  // Before the name is even looked up, since that too would send it out. A job is given nothing private, unless it asks.
  const holdsPrivate = audience !== 'cron' || scope.holdsPrivate;
  if (holdsPrivate && !wasCopied(url, transcript, audience) && !isWrittenIn(scope.ownersTask ?? '', url)) {
    await scope.approve({
      question: `Open this page on ${url.host}? Your agent wrote the address itself, so check that nothing private is in it.`,
      detail: url.href,
      needs: [{ key: ['web', url.host], allows: `Your agent may open any page on ${url.host}` }],
    });
  }
  const key = JSON.stringify([workspace.paths.root, workspace.id, settings.allowPrivateHosts, url.href]);
  const found = (page > 1 && longDocuments.get(key)) || (await download(url, settings, signal));
  const type = typeOfBytes(found.bytes);
  if (type?.startsWith('image/'))
    return { output: untrusted(scope, '(a picture)'), attachments: [asImage('The picture', found.bytes)] };
  const { text, more } = await readDocument(
    { ...found, contentType: type ?? found.contentType, page },
    signal,
  );
  if (more || longDocuments.get(key)) longDocuments.set(key, found);
  const moved = found.url === url.href ? '' : `(Redirected to <${found.url}>)\n\n`;
  return untrusted(scope, moved + text) + more;
}
