import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ApusError } from '../../contract/error.ts';
import { explained } from '../../platform/files.ts';
import { makeFolder } from '../../platform/paths.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { gitIn } from '../git.ts';
import { parseAddress } from './address.ts';
import { findToken, keepToken } from './token.ts';
import { findBranch, runRemote } from './transport.ts';

/** The backup holds each file's own bytes, so no rule in .gitattributes may change them on the way out. */
async function checkOutExactly(folder: string): Promise<void> {
  const rules = join(folder, '.git', 'info', 'attributes');
  makeFolder(dirname(rules));
  writeFileSync(rules, '* -text -ident -filter !eol !working-tree-encoding\n');
  await gitIn(folder)(['read-tree', '--reset', '-u', 'HEAD']);
  rmSync(rules);
}

/**
 * Clones into a folder that is empty or absent, running nothing that the repository brings. `token` is a
 * token or a `${VARIABLE}`. A typed one goes to the keychain, if there is one, so that `origin` stays usable.
 * The `url` that it gives back holds no token, and is the one to show or store.
 */
export async function cloneInto(
  url: string,
  folder: string,
  { secrets, token: given }: { secrets: Secrets; token?: string },
): Promise<{ url: string; branch: string }> {
  const address = parseAddress(url);
  const token = await findToken(address, secrets, given);
  const connection = { address, token: token?.value };
  const target = resolve(folder);
  const parent = dirname(target);
  explained('create', parent, () => makeFolder(parent));
  const branch = await findBranch(parent, connection);
  if (!branch) throw new ApusError('remote_failed', `${address.url} is empty, so there is nothing to copy.`);
  const safely = ['--no-local', '--no-checkout', '--no-recurse-submodules', '--template=', '--origin=origin'];
  await runRemote(parent, connection, [
    'clone',
    '--quiet',
    ...safely,
    `--branch=${branch.name}`,
    '--',
    address.url,
    target,
  ]);
  await checkOutExactly(target);
  await keepToken(secrets, token).catch(() => undefined);
  return { url: address.url, branch: branch.name };
}
