// Keys. The journal has a key's name and a salted hash; the only copy is the keychain's.
import { randomBytes } from 'node:crypto';
import { rewriteConfig } from '../../config/edit.ts';
import { readConfigFile } from '../../config/store.ts';
import { withValue, writtenAt, type Key } from '../../config/syntax.ts';
import { ApusError } from '../../contract/error.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { sha256 } from '../../platform/text.ts';
import { configDiff } from './config-steps.ts';
import { changedSince, described, notKept, type Step, type StepKind } from './step.ts';

interface Seal {
  name: string;
  salt: string;
  hash: string;
}

function sealOf(name: string, value: string): Seal {
  const salt = randomBytes(16).toString('hex');
  return { name, salt, hash: sha256(salt + value) };
}

/** The key that was sealed, or undefined if it has gone. */
async function unsealed(secrets: Secrets, { name, salt, hash }: Seal): Promise<string | undefined> {
  const value = await secrets.stored(name);
  if (value !== undefined && sha256(salt + value) !== hash) throw changedSince(`The key ${name}`);
  return value;
}

const referenceTo = (name: string) => `\${${name}}`;

/** A name like `wanted` under which no other key is known. It fails where there is no keychain. */
export async function freeSecretName(secrets: Secrets, wanted: string, value: string, taken: string[] = []) {
  const stem = wanted.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&');
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}_${count}`;
    const known = [await secrets.stored(name), secrets.held.get(name), process.env[name] || undefined];
    if (!taken.includes(name) && known.every((each) => (each ?? value) === value)) return name;
  }
}

const storeKind: StepKind<Seal> = {
  name: 'keychain',
  async undo(seal, { secrets, paths }) {
    if ((await unsealed(secrets, seal)) === undefined) return;
    if (readConfigFile(paths.config).text.includes(referenceTo(seal.name)))
      throw new ApusError(
        'conflict',
        `The settings still use the key ${seal.name}, so it stays in the keychain.`,
      );
    await secrets.remove(seal.name);
  },
};

/** It never replaces another key: get the name from `freeSecretName`. */
export function storeSecret(name: string, value: string): Step {
  return {
    preview: () => [described('The keychain', `It gets the key ${name}.`)],
    async apply(run) {
      const { secrets } = run;
      const known = await secrets.stored(name);
      if (known === value) return;
      if (known !== undefined)
        throw new ApusError('conflict', `The keychain has another key called ${name}.`);
      run.note(storeKind, sealOf(name, value));
      await secrets.store(name, value);
      if ((await secrets.stored(name)) !== value) throw notKept(`The key ${name}`);
    },
  };
}

// The owner asks for the file as they had written it, so this is the one time that a key goes into it.
const referKind: StepKind<Seal & { key: Key }> = {
  name: 'config-reference',
  async undo({ key, ...seal }, { secrets, paths }) {
    const value = await unsealed(secrets, seal);
    await rewriteConfig(paths, (text) => {
      const now = writtenAt(text, key);
      if (typeof now === 'string' && sha256(seal.salt + now) === seal.hash) return text;
      if (now !== referenceTo(seal.name)) throw changedSince(`The setting ${key.join('.')}`);
      if (value === undefined) throw changedSince(`The key ${seal.name}`);
      return withValue(text, key, value);
    });
  },
};

/** The config lets go of the key only after the keychain has given it back. */
export function moveToKeychain(key: Key, name: string, value: string): Step[] {
  const refer: Step = {
    preview: (site) => [configDiff(site, (text) => withValue(text, key, referenceTo(name)))],
    async apply(run) {
      await rewriteConfig(run.paths, (text) => {
        if (writtenAt(text, key) !== value) throw changedSince(`The setting ${key.join('.')}`);
        run.note(referKind, { key, ...sealOf(name, value) });
        return withValue(text, key, referenceTo(name));
      });
    },
  };
  return [storeSecret(name, value), refer];
}

export const keyKinds = [storeKind, referKind];
