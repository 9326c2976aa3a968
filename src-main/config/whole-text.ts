// The config as one text, for an editor that is never given a key: each is a mark there, and is put back on saving.
import { createHmac, randomBytes } from 'node:crypto';
import { ApusError } from '../contract/error.ts';
import { MASKS } from '../platform/masking.ts';
import type { StatePaths } from '../platform/paths.ts';
import { withPlainLineEnds } from '../platform/text.ts';
import { rewriteConfig } from './edit.ts';
import { hiddenParts, maskedText, secretSpans } from './masked-text.ts';
import { lineAt } from './outline.ts';
import { problemsOf } from './parse.ts';
import { neverWritten } from './plain-secrets.ts';
import { readConfigFile } from './store.ts';
import { lineOfKey } from './syntax.ts';

// A plain hash of the file, beside all the rest of its text, would let a short password be guessed.
const salt = randomBytes(16);
const hashOf = (text: string) => createHmac('sha256', salt).update(text).digest('hex');

export const problemsWithLines = (text: string) =>
  problemsOf(text).map(({ message, key, line }) => ({
    message,
    key,
    line: key ? lineOfKey(text, key) : line,
  }));

const viewOf = (path: string, text: string) => ({
  path,
  content: maskedText(text),
  hash: hashOf(text),
  problems: problemsWithLines(text).map(({ message, line }) => ({ message, line })),
});

export const readConfigText = ({ config }: StatePaths) => viewOf(config, readConfigFile(config).text);

function withKeysBack(onDisk: string, content: string): string {
  const hidden = Map.groupBy(hiddenParts(onDisk), ({ mask }) => mask);
  const places: { start: number; length: number }[] = [];
  let shift = 0;
  const text = content.replace(MASKS, (mask, at: number) => {
    const alike = hidden.get(mask) ?? [];
    // Two keys can have one mark; they come back in their order.
    const secret = (alike.length > 1 ? alike.shift() : alike[0])?.secret;
    if (secret === undefined)
      throw new ApusError(
        'invalid_input',
        `The mark on line ${lineAt(content, at)} stands for no key. Take it out.`,
      );
    places.push({ start: at + shift, length: secret.length });
    shift += secret.length - mask.length;
    return secret;
  });
  const spans = secretSpans(text);
  const shown = places.find(
    ({ start, length }) => !spans.some((span) => span.start <= start && start + length <= span.end),
  );
  if (shown) {
    const message = `The hidden key on line ${lineAt(text, shown.start)} would show there. Put it back, or take it out.`;
    throw new ApusError('invalid_input', message);
  }
  const typed = secretSpans(text, false).find(({ start, end }) => !onDisk.includes(text.slice(start, end)));
  if (typed) throw neverWritten(`the one on line ${lineAt(text, typed.start)}`);
  return text;
}

/** A file that works is never replaced by one that does not. A broken one may be mended a step at a time. */
export async function saveConfigText(paths: StatePaths, content: string, baseHash: string) {
  const change = (onDisk: string) => {
    if (hashOf(onDisk) !== baseHash) {
      const current = { content: maskedText(onDisk), hash: hashOf(onDisk) };
      throw new ApusError(
        'conflict',
        'The settings file has changed since you opened it, so nothing was saved.',
        current,
      );
    }
    const text = withKeysBack(onDisk, withPlainLineEnds(content).replace(/^\uFEFF/, ''));
    const [problem] = problemsWithLines(text);
    if (!problem || problemsOf(onDisk).length > 0) return text;
    const place = problem.key && problem.line ? ` (line ${problem.line})` : '';
    throw new ApusError('invalid_input', `Nothing was saved: ${problem.message}${place}.`);
  };
  return viewOf(paths.config, await rewriteConfig(paths, change, { evenIfBroken: true }));
}
