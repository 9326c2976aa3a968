// One sync: fetch, take in, push. The repository is locked only for the local steps, never for the network.
import { ApusError, toFailure } from '../../contract/error.ts';
import { waitForLock } from '../../platform/lock.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { checkNotVanished } from '../../workspace/stage.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { backUp } from '../commit.ts';
import { gitIn } from '../git.ts';
import { noteKey } from '../leaks/noted-keys.ts';
import { isAncestor, resolveRef, withRepository } from '../repository.ts';
import type { SyncCause } from '../schedule.ts';
import type { Address } from './address.ts';
import { applyIncoming } from './apply.ts';
import { syncLock } from './connect.ts';
import { listIncoming } from './incoming.ts';
import { diverged } from './plan.ts';
import { checkPrivate } from './privacy.ts';
import { checkedHead, push } from './push.ts';
import { noProblem, stateOf, updateState } from './state.ts';
import { countUnsent, originOf } from './status.ts';
import { takeIn } from './take-in.ts';
import { findToken, keepToken } from './token.ts';
import { findBranch, RemoteError, runRemote, type Connection } from './transport.ts';

const MAX_ROUNDS = 4;

interface SyncOptions {
  secrets: Secrets;
  join?: boolean;
  signal?: AbortSignal;
  /** The keeper's sync writes nothing when there is nothing to do. */
  inBackground?: boolean;
}

async function openConnection(
  workspace: Workspace,
  address: Address,
  { secrets, signal }: SyncOptions,
): Promise<Connection> {
  const { tokenName } = stateOf(workspace, address.url);
  const token = await findToken(
    address,
    secrets,
    tokenName && !address.token ? `\${${tokenName}}` : undefined,
  );
  noteKey(workspace.database, token?.value);
  if (address.token) {
    // The owner gave it to git inside the address. With no keychain to move it to, it has to stay there.
    const git = gitIn(workspace.root);
    const hasOwnPushUrl = await git(['config', 'remote.origin.pushurl'], { mayAnswerNo: true });
    await keepToken(secrets, token).then(
      async () => {
        await git(['config', `remote.origin.${hasOwnPushUrl ? 'pushurl' : 'url'}`, address.url]);
        updateState(workspace, address.url, { tokenName: undefined });
      },
      () => undefined,
    );
  }
  return { address, token: token?.value, signal };
}

async function remember(workspace: Workspace, url: string, localBranch: string, branch: string, tip: string) {
  if (stateOf(workspace, url).tip === tip) return updateState(workspace, url, { localBranch, branch });
  updateState(workspace, url, { localBranch, branch, tip, syncedAt: new Date().toISOString() });
  // Only for the owner's own git commands.
  const args = ['update-ref', `refs/remotes/origin/${branch}`, tip];
  await withRepository(workspace, ({ git }) => git(args)).catch(() => undefined);
}

async function receive(workspace: Workspace, connection: Connection, { join = false, signal }: SyncOptions) {
  const { root } = workspace;
  const git = gitIn(root);
  const { url } = connection.address;
  const known = stateOf(workspace, url);
  const localBranch = (await git(['branch', '--show-current'])).trim();
  if (!localBranch || (known.localBranch && known.localBranch !== localBranch && !join)) {
    const advice = 'Switch back with git. To sync this one from now on, run "apus backup sync --join".';
    throw new RemoteError(
      'other',
      `Sync is waiting: the workspace is not on the branch that it follows. ${advice}`,
    );
  }
  const found = await findBranch(root, connection, [known.branch ?? localBranch]);
  const branch = found?.name ?? localBranch;
  // A clone has not synced yet, but git knows where the remote stood.
  const lastTip = known.tip ?? (await resolveRef(git, `refs/remotes/origin/${branch}`));
  if (!found) {
    if (known.tip && !join) throw diverged('The second copy is empty now, though it held your backups.');
    return { localBranch, branch, tip: undefined, received: [] };
  }
  const { tip } = found;
  let received: string[] = [];
  if (tip !== lastTip) {
    const only = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
    await runRemote(root, connection, ['fetch', '--quiet', ...only, '--', url, `refs/heads/${branch}`]);
    if (lastTip && !join && !(await isAncestor(git, lastTip, tip)))
      throw diverged(
        'The second copy has lost backups that it had: it was rewound, or replaced by an unrelated history.',
      );
  }
  const head = await resolveRef(git, 'HEAD');
  if (!head || !(await isAncestor(git, tip, head))) {
    const options = { join, isFirst: !known.tip, signal };
    received = await withRepository(workspace, (repository) => takeIn(repository, tip, options));
    await backUp(workspace);
  }
  await remember(workspace, url, localBranch, branch, tip);
  return { localBranch, branch, tip, received };
}

async function exchange(workspace: Workspace, address: Address, options: SyncOptions) {
  // What an earlier sync left, which needs no network.
  const received =
    listIncoming(workspace).length > 0
      ? await withRepository(workspace, (repository) => applyIncoming(repository, options.signal))
      : [];
  if (!options.inBackground || received.length > 0) await backUp(workspace);
  const connection = await openConnection(workspace, address, options);
  // Also with nothing to send: the owner must learn that what is there can be read.
  await checkPrivate(workspace.root, connection);
  for (let round = 1; ; round++) {
    const { localBranch, branch, tip, received: more } = await receive(workspace, connection, options);
    const done = { received: [...new Set(received.concat(more))], sent: await countUnsent(workspace, tip) };
    if (done.sent === 0) return done;
    const head = await checkedHead(workspace, tip);
    try {
      await push(workspace, connection, `${head}:refs/heads/${branch}`);
      await remember(workspace, address.url, localBranch, branch, head);
      return done;
    } catch (error) {
      if (!(error instanceof RemoteError && error.trouble === 'overtaken') || round === MAX_ROUNDS)
        throw error;
      for (const path of more) received.push(path);
    }
  }
}

function kindOf(error: unknown, { kind }: Address) {
  const trouble = error instanceof RemoteError ? error.trouble : 'other';
  // A folder that is not there is most often a disk that is not plugged in.
  if (trouble === 'overtaken' || (trouble === 'absent' && kind === 'folder')) return 'offline';
  return trouble === 'absent' ? 'denied' : trouble;
}

export async function sync(
  workspace: Workspace,
  options: SyncOptions,
): Promise<{ received: string[]; sent: number }> {
  const release = await waitForLock(syncLock(workspace), { signal: options.signal });
  let address;
  try {
    address = await originOf(workspace);
    if (!address)
      throw new ApusError(
        'not_found',
        'There is no second copy yet. Add one under Backup, or with "apus backup remote URL".',
      );
    const done = await exchange(workspace, address, options);
    const when = options.inBackground ? {} : { syncedAt: new Date().toISOString() };
    updateState(workspace, address.url, { ...noProblem, ...when });
    return done;
  } catch (error) {
    checkNotVanished(workspace);
    if (address && !options.signal?.aborted)
      updateState(workspace, address.url, {
        problemKind: kindOf(error, address),
        problem: toFailure(error).message,
      });
    throw error;
  } finally {
    release();
  }
}

/** Answers whether it ran. */
export async function syncInBackground(
  workspace: Workspace,
  cause: SyncCause,
  options: SyncOptions,
): Promise<boolean> {
  // The status tells of a remote that cannot be used.
  const address = await originOf(workspace).catch(() => undefined);
  if (!address) return false;
  if (cause === 'unsent' && (await countUnsent(workspace, stateOf(workspace, address.url).tip)) === 0)
    return false;
  await sync(workspace, { ...options, inBackground: true });
  return true;
}
