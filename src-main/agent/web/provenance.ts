// An address can carry private context out. One that someone else wrote, letter for letter, cannot.
import { unescape } from 'node:querystring';
import type { Audience } from '../../contract/common.ts';
import { insideFence } from '../tools/untrusted.ts';
import type { StoredTurn, ToolPart } from '../transcript.ts';

/** As people write them, an address may have no scheme. */
export const withScheme = (text: string) => (/^[a-z][\w+.-]*:(?!\d)/i.test(text) ? text : `https://${text}`);

const isSame = (url: URL, text: string) => URL.parse(withScheme(text))?.href === url.href;

/** Each address is taken whole: only the punctuation of the sentence around it may be left off. */
function mentions(text: string, url: URL, addresses: RegExp): boolean {
  const { hostname } = url;
  return (text.match(addresses) ?? []).some((found) => {
    // Parsing each word of a long conversation would be slow.
    if (!found.toLowerCase().includes(hostname) && !hostname.includes('xn--')) return false;
    for (let end = found.length; end > found.length - 6; end--) {
      if (isSame(url, found.slice(0, end))) return true;
      if (!/[.,;:!?)\]}'*_]/.test(found.charAt(end - 1))) break;
    }
    return false;
  });
}

const FULL = /https?:\/\/[^\s<>"`“”«»，。、）]+/gi;
const BARE = /(?<=^|[\s(<"'`“])[a-z\d][^\s<>"`“”«»，。、）@]*(?![^\s<>"`“”«»，。、）])/gi;

function cameFrom({ name, input, status, output }: ToolPart, url: URL): boolean {
  if (status !== 'done' || (name !== 'web_fetch' && name !== 'web_search')) return false;
  const given = input as { url?: string; query?: string };
  const asked = ((name === 'web_fetch' ? given.url : given.query) ?? '').trim();
  // Opening it again, as for its next page, tells no one anything new.
  if (name === 'web_fetch' && isSame(url, asked)) return true;
  const plain = (text: string) => unescape(unescape(text)).toLowerCase();
  const isEcho = plain(asked).includes(plain(url.href.replace(/^https?:\/\//, '')));
  // Of a search only the results' own addresses count: the words around them may repeat the query.
  const text = insideFence(output);
  return (
    !isEcho &&
    mentions(name === 'web_search' ? (text.match(/^Address: .*/gm) ?? []).join('\n') : text, url, FULL)
  );
}

export const isWrittenIn = (text: string, url: URL) =>
  mentions(text, url, FULL) || (url.host.includes('.') && mentions(text, url, BARE));

/** A subagent's transcript is its parent's, and then its task, which is a model's words. */
export function wasCopied(url: URL, transcript: readonly StoredTurn[], audience: Audience): boolean {
  const owners = audience === 'main' ? transcript : audience === 'subagent' ? transcript.slice(0, -1) : [];
  return (
    owners.some(({ text }) => isWrittenIn(text, url)) ||
    transcript.some(({ steps }) => steps.flat().some((part) => part.type === 'tool' && cameFrom(part, url)))
  );
}
