// A secret has a name. Its value is held for this run, or in a variable, or in the OS keychain; never in a file.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { askKeychain } from './keychain.ts';
import { makePrivateFolder, type StatePaths } from './paths.ts';

/** An empty file marks each stored secret, so that one can be known to exist without the keychain prompting. */
export const isStored = (paths: StatePaths, name: string) =>
  /^\w+$/.test(name) && existsSync(paths.secretMark(name));

/** `onStore` is given each value that goes into the keychain, or is held. */
export function createSecrets(paths: StatePaths, onStore?: (value: string) => Promise<void>) {
  // Two state folders must not overwrite, or be sent, each other's keys.
  const service = paths.isUsual ? 'apus' : `apus:${paths.root}`;
  const held = new Map<string, string>();

  const stored = async (name: string) => (await askKeychain('getPassword', service, name)) ?? undefined;

  return {
    /** Only what the keychain has. */
    stored,
    /** Secrets that last only as long as this process. */
    held,
    async hold(name: string, value: string): Promise<void> {
      held.set(name, value);
      await onStore?.(value);
    },
    async find(name: string): Promise<string | undefined> {
      const near = held.get(name) ?? process.env[name]?.trim();
      const value = near || (await stored(name));
      if (value || !isStored(paths, name)) return value;
      // On Linux, one that the owner does not unlock answers as if it were empty.
      const why = `This computer's keychain is locked, or has lost ${name}.`;
      throw new ApusError('keychain_unavailable', `${why} Unlock it, or enter the key again.`);
    },
    async store(name: string, value: string): Promise<void> {
      await askKeychain('setPassword', service, name, value);
      held.delete(name);
      makePrivateFolder(dirname(paths.secretMark(name)));
      writeFileSync(paths.secretMark(name), '', { mode: 0o600 });
      await onStore?.(value);
    },
    async remove(name: string): Promise<boolean> {
      const wasThere = await askKeychain('deletePassword', service, name);
      rmSync(paths.secretMark(name), { force: true });
      return wasThere;
    },
    async storedNames(): Promise<string[]> {
      const all = await askKeychain('findCredentials', service);
      return all.map(({ account }) => account).sort();
    },
  };
}
export type Secrets = ReturnType<typeof createSecrets>;
