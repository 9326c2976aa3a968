// The secrets that Apus itself uses, which count whatever their shape. The keychain is not asked, because
// a locked one would prompt in the middle of a backup.
import { readFileSync } from 'node:fs';
import { referencedSecret } from '../../config/schema.ts';
import { ifPresent } from '../../platform/files.ts';
import { decodeText } from '../../platform/text.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export const isSecretSetting = (name: string) =>
  /(key|token|secret|password|authorization|cookie|credentials?)$/i.test(name);

/** Each text in a config, with the name of its setting. */
export function textSettings(value: unknown, name = ''): [name: string, text: string][] {
  if (typeof value === 'string') return [[name, value]];
  return Object.entries(value ?? {}).flatMap(([inner, each]) => textSettings(each, inner));
}

// Local model servers want any word at all as their key, and that word turns up in notes.
export const isWorthHiding = (value: string) =>
  value.length >= (/\d/.test(value) ? 8 : 12) && !/^(sk-)?(not?[-_ ]|dummy|placeholder)/i.test(value);

/** Each value, with what to call it. */
export function knownSecrets(
  { config, paths }: Pick<Workspace, 'config' | 'paths'>,
  more: string[] = [],
): Map<string, string> {
  const configured = textSettings(config)
    .filter(([name]) => isSecretSetting(name))
    .map(([, text]) => {
      const variable = referencedSecret(text);
      return variable ? process.env[variable] : text;
    });
  const tokens = [
    ifPresent(() => decodeText(readFileSync(paths.gatewayToken))),
    process.env.APUS_GATEWAY_TOKEN,
  ];
  const named = (kind: string, values: (string | undefined)[]) =>
    values.map((value = '') => [value.trim(), kind] as const).filter(([value]) => isWorthHiding(value));
  return new Map([
    ...named('key from your settings', [...configured, ...more]),
    ...named('gateway token', tokens),
  ]);
}
