// Sends commits to the remote, once they are known to hold no secret.
import type { Workspace } from '../../workspace/workspace.ts';
import { findLeaksInCommits } from '../leaks/history.ts';
import { clearLeftLocks, underMark } from '../left-locks.ts';
import { withRepository } from '../repository.ts';
import { syncLock } from './connect.ts';
import { RemoteError, runRemote, type Connection } from './transport.ts';

/** The commit that may be pushed: that very one is, whatever is committed meanwhile. */
export function checkedHead(workspace: Workspace, tip: string | undefined): Promise<string> {
  return withRepository(workspace, async (repository) => {
    const head = repository.head as string;
    const [leak] = await findLeaksInCommits(repository, [head, ...(tip ? [`^${tip}`] : [])]);
    if (!leak) return head;
    throw new RemoteError(
      'secret',
      `Nothing was sent: an earlier backup (${leak.commit.slice(0, 7)}) holds a secret (${leak.kind}) in ${leak.path}, line ` +
        `${leak.line}. Start a fresh history or mark a false alarm, under Backup, or with "apus backup secrets".`,
    );
  });
}

export async function push(workspace: Workspace, connection: Connection, refspec: string): Promise<string> {
  const { kind, url } = connection.address;
  const only = ['--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  const send = () => runRemote(workspace.root, connection, ['push', '--quiet', ...only, '--', url, refspec]);
  if (kind !== 'folder') return send();
  // A folder has no server to tidy up after a push that was killed, or whose disk was pulled out.
  const mark = `${syncLock(workspace)}-pushing`;
  await clearLeftLocks(url, mark);
  return underMark(mark, send);
}
