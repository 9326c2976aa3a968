import { REFERENCES } from '../config/plain-secrets.ts';
import type { Key } from '../config/syntax.ts';
import { counted } from '../contract/counts.ts';
import { toFailure } from '../contract/error.ts';
import { finding, remark, type Check } from './check.ts';
import { configFile } from './config-file.ts';

/** Each `${NAME}`, but not those of something that is switched off. */
function references(value: unknown, key: Key = []): { name: string; key: Key }[] {
  if (typeof value === 'string')
    return [...value.matchAll(REFERENCES)].map(([, name = '']) => ({ name, key }));
  if (typeof value !== 'object' || !value || ('enabled' in value && value.enabled === false)) return [];
  return Object.entries(value).flatMap(([name, inner]) => references(inner, [...key, name]));
}

export const checkKeychain: Check = async (patient) => {
  const { secrets } = patient;
  const stored = await secrets.storedNames().catch(toFailure);
  const works = Array.isArray(stored);
  const { parsed, at } = configFile(patient);
  const findings = references('config' in parsed ? parsed.config : {}).flatMap(({ name, key }) => {
    if (process.env[name]?.trim() || (works && stored.includes(name))) return [];
    const remedy = works
      ? `Enter it again in Settings, or run "apus secrets set ${name}".`
      : `Set the variable ${name}.`;
    const which = `The key ${name}, which ${key.join('.')} needs,`;
    return secrets.held.has(name)
      ? finding(
          'keychain.key-not-kept',
          'warning',
          `${which} is forgotten when Apus quits. ${remedy}`,
          at(key),
        )
      : finding('keychain.key-missing', 'error', `${which} is missing. ${remedy}`, at(key));
  });
  if (works) return { summary: `Working, with ${counted(stored.length, 'key')}`, findings };
  // A server has none and needs none, so this is a fault only if a key is missing too.
  const absent = remark(
    'keychain.unavailable',
    'no keychain',
    `${stored.message} Keys can come from variables instead.`,
  );
  return { summary: 'Not available', findings: [absent, ...findings] };
};
