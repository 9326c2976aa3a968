// The config's text with its keys hidden, for diffs and for the window. It must work on a broken text too.
import { maskOf } from '../platform/masking.ts';
import { findKeyShapes, joinShapes } from '../platform/secret-shapes.ts';
import type { Span } from './outline.ts';
import { isPlainSecret } from './plain-secrets.ts';

const TOKENS =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|[{}[\]:,]|(?:[^\s{}[\]:,"'/]|\/(?![/*]))+/g;

/** All but comments and spaces. A parser would stop at the first mistake, and leave the keys after it in sight. */
export const tokensOf = (source: string) =>
  [...source.matchAll(TOKENS)].flatMap(({ 0: text, index: start }) =>
    /^\/[/*]/.test(text) ? [] : { text, start },
  );

/** Follows the brackets, so that a value is judged by its place, as it is in a config that can be read. */
function secretValues(text: string, doubtful: boolean): Span[] {
  const tokens = tokensOf(text);
  const key: string[] = [];
  let before = '';
  return tokens.flatMap(({ text: token, start }, at) => {
    if (token === '{' || token === '[') key.push((before = token));
    else if (token === '}' || token === ']') key.pop();
    if (/^[{}[\]:,]$/.test(token)) return [];
    const quote = /^["']/.exec(token)?.[0] ?? '';
    const inner = token.slice(
      quote.length,
      quote && token.length > 1 && token.endsWith(quote) ? -1 : undefined,
    );
    const isName = tokens[at + 1]?.text === ':' && tokens[at - 1]?.text !== ':';
    const isItem = key.at(-1) === '[';
    const name = !isItem || before.startsWith('-') ? before : '';
    before = inner;
    if (isName) key.splice(-1, 1, inner);
    if (isName || /^(true|false|null)$/.test(token) || !isPlainSecret(key, name, inner, doubtful)) return [];
    return { start: start + quote.length, end: start + quote.length + inner.length };
  });
}

// Finds one in a comment, or where a lost quotation mark has turned the rest of a line inside out.
const ASSIGNED = /([\w-]{0,40}(?:key|token|secret|password))["']?\s{0,20}[:=]\s{0,20}["'“”]([^"'“”\n]+)/dgi;

export function secretSpans(text: string, doubtful = true): Span[] {
  const assigned = [...text.matchAll(ASSIGNED)].flatMap(({ 1: name = '', 2: value = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return isPlainSecret([], name, value, false) ? { start, end } : [];
  });
  const spans = [...secretValues(text, doubtful), ...assigned, ...findKeyShapes(text)];
  return joinShapes(spans.map(({ start, end }) => ({ start, end, kind: 'key' })));
}

/** Every line keeps its number. */
export function hiddenParts(text: string): (Span & { mask: string; secret: string })[] {
  return secretSpans(text).flatMap((span) =>
    [...text.slice(span.start, span.end).matchAll(/[^\n]*[^\n\\]/g)].map(({ 0: secret, index }) => {
      const start = span.start + index;
      return { start, end: start + secret.length, mask: maskOf(secret), secret };
    }),
  );
}

export const maskedText = (text: string) =>
  hiddenParts(text).reduceRight(
    (soFar, { start, end, mask }) => soFar.slice(0, start) + mask + soFar.slice(end),
    text,
  );
