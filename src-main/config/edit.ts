// Edits apply to the file as it is on disk now, and keep its comments, order and unknown keys.
import { dirname } from 'node:path';
import { MAX_FILE_BYTES } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import { explained, replaceFile } from '../platform/files.ts';
import { withLock } from '../platform/lock.ts';
import { makePrivateFolder, realPath, type StatePaths } from '../platform/paths.ts';
import { encodeLike, encodingOf } from '../platform/text.ts';
import { parseConfig, problemsOf } from './parse.ts';
import { readConfigFile } from './store.ts';
import { withValue, type Key } from './syntax.ts';

/** An undefined value removes the key. */
export type ConfigEdit = [key: Key, value: unknown];

export function checkReadable(file: string, text: string): void {
  const parsed = parseConfig(text);
  if ('problem' in parsed && !parsed.problem.key?.length) {
    throw new ApusError('config_invalid', `Mend ${file} first: ${parsed.problem.message}.`);
  }
}

const overlap = (one: Key, other: Key) => one.every((name, at) => (other[at] ?? name) === name);

export function edited(file: string, text: string, edits: ConfigEdit[], { check = true } = {}): string {
  if (JSON.stringify(edits).length > MAX_FILE_BYTES)
    throw new ApusError('too_large', 'That setting was not saved: it is too long for a settings file.');
  checkReadable(file, text);
  const result = edits.reduce((soFar, [key, value]) => withValue(soFar, key, value), text);
  // A mistake that was there before must not stop another from being mended.
  const old = new Set(problemsOf(text).map(({ message }) => message));
  const made = problemsOf(result).find(
    ({ key, message }) =>
      !key || (check && (!old.has(message) || edits.some(([other]) => overlap(key, other)))),
  );
  if (made) throw new ApusError('invalid_input', `That setting was not saved. ${made.message}.`);
  return result;
}

const LINE_ENDS = /\r\n?|\n/g;
const BEYOND_ASCII = /[\x80-\xff]+/g;

/** Even the edited line keeps its own ending, and a comment's bytes that are not UTF-8. */
function encoded(original: Buffer | undefined, text: string): Buffer {
  const bytes = encodeLike(original, text);
  if (!original || encodingOf(original) !== 'utf-8') return bytes;
  const [old, now] = [original.toString('latin1'), bytes.toString('latin1')];
  const asRead = (run: string) => Buffer.from(Buffer.from(run, 'latin1').toString()).toString('latin1');
  const spellings = Map.groupBy(old.match(BEYOND_ASCII) ?? [], asRead);
  const ends = old.match(LINE_ENDS) ?? [];
  const hasSameLines = ends.length === now.match(LINE_ENDS)?.length;
  const result = now
    .replace(BEYOND_ASCII, (run) => {
      const next = spellings.get(asRead(run))?.shift();
      return run === asRead(run) && run.includes('\xef\xbf\xbd') ? (next ?? run) : run;
    })
    .replace(LINE_ENDS, (end) => (hasSameLines ? (ends.shift() ?? end) : end));
  return Buffer.from(result, 'latin1');
}

const MAX_TRIES = 20;

/** Gives the new text. `change` runs again if another program saves the file meanwhile. */
export function rewriteConfig(
  paths: StatePaths,
  change: (text: string) => string,
  { evenIfBroken = false } = {},
): Promise<string> {
  const file = paths.config;
  return withLock(paths.lock('config'), () => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { bytes, text } = readConfigFile(file);
      if (!evenIfBroken) checkReadable(file, text);
      const result = change(text);
      if (result === text) return result;
      const stillWanted = () => readConfigFile(file).text === text;
      const isSaved = explained('save', file, () => {
        makePrivateFolder(dirname(file));
        return replaceFile(realPath(file), encoded(bytes, result), { newMode: 0o600, stillWanted });
      });
      if (isSaved) return result;
    }
    throw new ApusError('file_failed', `Another program keeps changing ${file}. Try again in a moment.`);
  });
}

export async function editConfig(paths: StatePaths, edits: ConfigEdit[]): Promise<void> {
  await rewriteConfig(paths, (text) => edited(paths.config, text, edits));
}
