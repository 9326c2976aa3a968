// Edits of the config. It may hold keys, so the journal never has a copy of it: only what each edit replaced.
import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { edited, rewriteConfig, type ConfigEdit } from '../../config/edit.ts';
import { maskedText } from '../../config/masked-text.ts';
import { holdsSecret } from '../../config/plain-secrets.ts';
import { readConfigFile } from '../../config/store.ts';
import { withKeyRenamed, writtenAt, type Key } from '../../config/syntax.ts';
import { ApusError } from '../../contract/error.ts';
import { findKeys } from '../../platform/masking.ts';
import { sha256 } from '../../platform/text.ts';
import { patchBetween } from '../../workspace/patch.ts';
import { changedSince, type Site, type Step, type StepKind } from './step.ts';

export function configDiff({ paths }: Site, change: (text: string) => string) {
  const { text } = readConfigFile(paths.config);
  return { path: paths.config, patch: patchBetween(maskedText(text), maskedText(change(text))) };
}

interface NotedEdit {
  key: Key;
  before?: unknown;
  after?: unknown;
  /** How many of the key's names were there already. */
  depth: number;
  /** Gives the old text back exactly, while the file is as this edit left it. */
  splice: { hash: string; at: number; length: number; old: string };
}

function spliceBack(before: string, after: string): NotedEdit['splice'] {
  const shorter = Math.min(before.length, after.length);
  let [at, tail] = [0, 0];
  while (at < shorter && before[at] === after[at]) at++;
  while (at + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const old = before.slice(at, before.length - tail);
  return { hash: sha256(after), at, length: after.length - tail - at, old };
}

function withoutEdit(file: string, text: string, { key, before, after, depth, splice }: NotedEdit): string {
  if (sha256(text) === splice.hash)
    return text.slice(0, splice.at) + splice.old + text.slice(splice.at + splice.length);
  const now = writtenAt(text, key);
  if (isDeepStrictEqual(now, before)) return text;
  if (!isDeepStrictEqual(now, after)) throw changedSince(`The setting ${key.join('.')}`);
  let result = edited(file, text, [[key, before]], { check: false });
  // An empty entry that the edit made would still be an agent, or a provider.
  for (let parent = key.slice(0, -1); parent.length > depth; parent = parent.slice(0, -1)) {
    if (isDeepStrictEqual(writtenAt(result, parent), {}))
      result = edited(file, result, [[parent, undefined]], { check: false });
  }
  return result;
}

const editKind: StepKind<{ edits: NotedEdit[]; wasAbsent: boolean }> = {
  name: 'config-edits',
  async undo({ edits, wasAbsent }, { paths }) {
    const text = await rewriteConfig(paths, (now) =>
      edits.reduceRight((soFar, edit) => withoutEdit(paths.config, soFar, edit), now),
    );
    if (wasAbsent && text === '') rmSync(paths.config, { force: true });
  },
};

/** Applied together, to the file as it is then. A key is neither written nor replaced: see `key-steps.ts`. */
export function configEdits(edits: ConfigEdit[]): Step {
  return {
    preview: (site) => [configDiff(site, (text) => edited(site.paths.config, text, edits))],
    async apply(run) {
      const file = run.paths.config;
      await rewriteConfig(run.paths, (original) => {
        // Refuses what would be wrong, before anything is noted.
        edited(file, original, edits);
        const noted: NotedEdit[] = [];
        let text = original;
        for (const [key, value] of edits) {
          const next = edited(file, text, [[key, value]], { check: false });
          if (next === text) continue;
          const [before, after, splice] = [
            writtenAt(text, key),
            writtenAt(next, key),
            spliceBack(text, next),
          ];
          if (holdsSecret(key, before) || holdsSecret(key, after) || findKeys(splice.old).length > 0) {
            const advice = 'Move it to the keychain first, under Doctor, or with "apus doctor --fix".';
            throw new ApusError('forbidden', `${key.join('.')} has a key in plain text. ${advice}`);
          }
          const depth = key.findIndex((_, at) => writtenAt(text, key.slice(0, at + 1)) === undefined);
          noted.push({ key, before, after, depth: depth < 0 ? key.length : depth, splice });
          text = next;
        }
        if (noted.length > 0) run.note(editKind, { edits: noted, wasAbsent: !readConfigFile(file).bytes });
        return text;
      });
    },
  };
}

const renameKind: StepKind<{ key: Key; name: string }> = {
  name: 'config-rename',
  async undo({ key, name }, { paths }) {
    const renamed = [...key.slice(0, -1), name];
    await rewriteConfig(paths, (text) => {
      if (writtenAt(text, renamed) === undefined) return text;
      if (writtenAt(text, key) !== undefined) throw changedSince(`The setting ${key.join('.')}`);
      return withKeyRenamed(text, renamed, key.at(-1) ?? '');
    });
  },
};

export function renameSetting(key: Key, name: string): Step {
  return {
    preview: (site) => [configDiff(site, (text) => withKeyRenamed(text, key, name))],
    async apply(run) {
      await rewriteConfig(run.paths, (text) => {
        if (writtenAt(text, key) === undefined || writtenAt(text, [...key.slice(0, -1), name]) !== undefined)
          throw changedSince(`The setting ${key.join('.')}`);
        run.note(renameKind, { key, name });
        return withKeyRenamed(text, key, name);
      });
    },
  };
}

export const configKinds = [editKind, renameKind];
