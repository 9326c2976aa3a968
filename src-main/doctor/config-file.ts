import { parseConfig } from '../config/parse.ts';
import { readConfigFile } from '../config/store.ts';
import { lineOfKey, type Key } from '../config/syntax.ts';
import type { Patient, Place } from './check.ts';

/** The file as it is written. `written` is undefined if it is not even JSON5. */
export function configFile({ paths }: Patient) {
  const path = paths.config;
  const { bytes, text } = readConfigFile(path);
  const parsed = parseConfig(text);
  const at = (key: Key): Place => ({ path, line: lineOfKey(text, key) });
  return { path, exists: bytes !== undefined, text, parsed, written: parsed.written, at };
}
