import { toFailure } from '../../contract/error.ts';
import type { RemoteStatus } from '../../contract/remote.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { gitIn } from '../git.ts';
import { hasRepository } from '../repository.ts';
import { parseAddress, type Address } from './address.ts';
import { listIncoming } from './incoming.ts';
import { stateOf } from './state.ts';

/** The remote is git's `origin`, whoever set it. Where it has an address for pushing, that is the one that counts. */
export async function originOf(workspace: Workspace): Promise<Address | undefined> {
  if (!hasRepository(workspace)) return undefined;
  const url = /^origin\t(.*) \(push\)$/m.exec(await gitIn(workspace.root)(['remote', '--verbose']))?.[1];
  return url === undefined ? undefined : parseAddress(url, workspace.root);
}

export async function countUnsent({ root }: Workspace, tip: string | undefined): Promise<number> {
  return Number(
    await gitIn(root)(['rev-list', '--count', '--ignore-missing', 'HEAD', ...(tip ? [`^${tip}`] : []), '--']),
  );
}

export async function remoteStatus(workspace: Workspace): Promise<RemoteStatus> {
  const incoming = listIncoming(workspace);
  const local = {
    automatic: workspace.config.backup.automatic,
    conflicts: incoming.filter(({ state }) => state === 'conflict').map(({ path }) => ({ path })),
    blocked: incoming.flatMap(({ path, state, reason }) =>
      state === 'blocked' && reason ? { path, reason } : [],
    ),
  };
  try {
    const address = await originOf(workspace);
    if (!address) return local;
    const { url, kind } = address;
    const { tip, syncedAt, problemKind = 'other', problem } = stateOf(workspace, url);
    return {
      ...local,
      remote: { url, kind, unsent: await countUnsent(workspace, tip), syncedAt },
      problem: problem ? { kind: problemKind, message: problem } : undefined,
    };
  } catch (error) {
    const { code, message } = toFailure(error);
    // Trouble with git itself is the backup's to report.
    if (code === 'git_failed') return local;
    return {
      ...local,
      problem: { kind: 'other', message: `The address of the second copy cannot be used. ${message}` },
    };
  }
}
