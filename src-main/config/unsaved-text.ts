// The settings editor's unsaved text, kept through a crash or quit. A key typed into it could not be saved
// either, so it is left out, and so is anything new that might be one.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unsavedConfig, type UnsavedConfig } from '../contract/settings.ts';
import { explained } from '../platform/files.ts';
import { findKeys, MASKS } from '../platform/masking.ts';
import { makePrivateFolder, type StatePaths } from '../platform/paths.ts';
import { renamePatiently } from '../platform/rename.ts';
import { joinShapes, looksRandom } from '../platform/secret-shapes.ts';
import { maskedText, secretSpans } from './masked-text.ts';
import { readConfigFile } from './store.ts';

/** A key that is half typed, or not yet in its place, has neither its whole shape nor a name to know it by. */
const LONG_WORDS = /[\w+=-]{12,}/g;
// Unlike a name such as gpt-4o-2024-08-06 or bootstrapMaxChars, it has a long stretch that is no word or number.
const mightBeKey = (word: string) =>
  (word.match(/[a-z\d]{8,}/gi) ?? []).some((run) => (/\d/.test(run) ? /\D/.test(run) : looksRandom(run)));

const fileOf = ({ root }: StatePaths) => join(root, 'state', 'unsaved-settings.json');

function withoutNewKeys(text: string, shown: string): string {
  const doubtful = [...text.matchAll(LONG_WORDS)].flatMap(({ 0: word, index: start }) =>
    mightBeKey(word) ? { start, end: start + word.length } : [],
  );
  const keys = [...secretSpans(text, false), ...findKeys(text), ...doubtful]
    .filter(({ start, end }) => !shown.includes(text.slice(start, end).replace(MASKS, '')))
    .map(({ start, end }) => ({ start, end, kind: 'key' }));
  return joinShapes(keys).reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

export function keepUnsaved(paths: StatePaths, { content, base }: { content: string; base: string }): void {
  const file = fileOf(paths);
  if (content === base) return dropUnsaved(paths);
  const shown = maskedText(readConfigFile(paths.config).text);
  const kept = withoutNewKeys(content, shown);
  const unsaved = { content: kept, base: withoutNewKeys(base, shown), lacksKey: kept !== content };
  // It is written at every key, so it does not wait for the disk as `replaceFile` does.
  explained('keep', 'your unsaved changes', () => {
    makePrivateFolder(dirname(file));
    writeFileSync(`${file}.new`, JSON.stringify(unsaved satisfies UnsavedConfig), { mode: 0o600 });
    renamePatiently(`${file}.new`, file);
  });
}

export const dropUnsaved = (paths: StatePaths) => rmSync(fileOf(paths), { force: true });

export function readUnsaved(paths: StatePaths): UnsavedConfig | undefined {
  try {
    return unsavedConfig.parse(JSON.parse(readFileSync(fileOf(paths), 'utf8')));
  } catch {
    // It must never keep the owner from mending the settings.
    return undefined;
  }
}
