// Tells masking which keys this Apus uses, and masks a prompt.
import { setTimeout as sleep } from 'node:timers/promises';
import { isSecretSetting, knownSecrets, textSettings } from '../backup/leaks/known.ts';
import { maskNotedKeys } from '../backup/leaks/noted-keys.ts';
import { referencedSecret } from '../config/schema.ts';
import { estimateTokens, PIECE_GAP, type Assembly, type Source } from '../context/assemble.ts';
import { knowKeys, maskFields, maskingVersion, maskKeys } from '../platform/masking.ts';
import { recent } from '../platform/recent.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Workspace } from '../workspace/workspace.ts';

// A locked keychain may wait for its owner, and a turn that needs no key must not wait with it.
const KEYCHAIN_PATIENCE_MS = 1000;

export const learnKeys = (workspace: Workspace, more: string[]) =>
  knowKeys(knownSecrets(workspace, more).keys());

const lookups = new WeakMap<object, Promise<string[]>>();

/** The keychain is asked once for each version of the config. */
export async function learnConfiguredKeys(
  workspace: Workspace,
  secrets: Pick<Secrets, 'find'> & Partial<Secrets>,
): Promise<void> {
  const { config } = workspace;
  const lookUp = (name: string) =>
    Promise.race([
      secrets.find(name).catch(() => undefined),
      sleep(KEYCHAIN_PATIENCE_MS, undefined, { ref: false }),
    ]);
  const found =
    lookups.get(config) ??
    Promise.all(
      textSettings(config)
        .flatMap(([setting, text]) => (isSecretSetting(setting) ? (referencedSecret(text) ?? []) : []))
        .map(lookUp),
    ).then((values) => values.filter((value) => value !== undefined));
  lookups.set(config, found);
  learnKeys(workspace, [...(await found), ...(secrets.held?.values() ?? [])]);
  maskNotedKeys(workspace.database);
}

/** For tools: a secret that one is given is masked from then on. A plain variable, such as a city, is not. */
export const learningSecrets = (workspace: Workspace, secrets: Secrets): Pick<Secrets, 'find'> => ({
  async find(name) {
    const value = await secrets.find(name);
    if (value && (isSecretSetting(name) || !process.env[name])) learnKeys(workspace, [value]);
    return value;
  },
});

const maskedPieces = recent<{ version: number; text: string }>(100);

function maskedPiece(piece: string): string {
  const kept = maskedPieces.get(piece);
  if (kept?.version === maskingVersion()) return kept.text;
  return maskedPieces.set(piece, { version: maskingVersion(), text: maskKeys(piece) }).text;
}

export function maskedPrompt<Made extends Assembly>(made: Made): Made {
  const pieces = made.pieces.map(maskedPiece);
  const files = made.files.map((file) => (file.status === 'included' ? file : maskFields(file)));
  if (pieces.every((piece, at) => piece === made.pieces[at])) return { ...made, files };
  const prompt = pieces.join(PIECE_GAP);
  return { ...made, files, pieces, prompt, tokens: estimateTokens(prompt) };
}

/** For a source that is stored. Its lines are looked at together, since a key can span many. */
export function maskedSource(source: Source): Source {
  const { passage, held } = source;
  if (!passage) return maskFields(source);
  const lines = maskKeys(passage.lines.map(({ text }) => text).join('\n'))
    .split('\n')
    .flatMap((text, at) => (passage.lines[at] ? [{ ...passage.lines[at], text }] : []));
  return { ...source, held: maskFields(held), passage: { ...passage, lines } };
}
