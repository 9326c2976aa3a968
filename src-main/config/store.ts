import { readFileSync } from 'node:fs';
import { ApusError } from '../contract/error.ts';
import { explained, ifPresent } from '../platform/files.ts';
import { decodeText } from '../platform/text.ts';
import { parseConfig } from './parse.ts';
import type { Config } from './schema.ts';

export function readConfigFile(file: string): { bytes?: Buffer; text: string } {
  const bytes = explained('read', file, () => ifPresent(() => readFileSync(file)));
  return { bytes, text: bytes ? decodeText(bytes) : '' };
}

/**
 * Gives the config as it is on disk now. If the file breaks, the last good config stays in force;
 * with none, nothing runs on guessed settings.
 */
export function configReader(file: string) {
  let lastText: string | undefined;
  let lastGood: Config | undefined;
  let problem: string | undefined;

  function refresh(): void {
    const { bytes, text } = readConfigFile(file);
    // An editor that saves in place empties the file for a moment, and the defaults may be looser than it.
    if (lastGood && bytes?.length === 0) return;
    if (text === lastText) return;
    lastText = text;
    const parsed = parseConfig(text);
    problem = 'problem' in parsed ? `There is a mistake in ${file}: ${parsed.problem.message}.` : undefined;
    if ('config' in parsed) lastGood = parsed.config;
  }

  return {
    config: (): Config => {
      refresh();
      if (!lastGood) throw new ApusError('config_invalid', problem ?? '');
      return lastGood;
    },
    /** Why the file on disk is not the one in force. */
    configProblem: () => (refresh(), problem),
  };
}
