import type { BackupStatus, Commit, SkippedFile } from '../../contract/backup.ts';
import { counted } from '../../contract/counts.ts';
import { toFailure } from '../../contract/error.ts';
import { agentCommand, type Cli } from '../cli.ts';
import { report, shortTime } from '../output.ts';
import { addRemoteCommands, describeRemote, describeSync } from './remote.ts';

const describeCommit = ({ id, at, message }: Commit) => `${message} (${shortTime(at)}, ${id.slice(0, 7)})`;
const describeSkipped = ({ path, reason }: SkippedFile) => `Not backed up: ${path}. ${reason}`;

function describeStatus({ problem, commits: [last], pending, skipped }: BackupStatus): string {
  const waiting = pending.length > 0 ? [`${counted(pending.length, 'file')} changed since.`] : [];
  const state = last ? `Last backup: ${describeCommit(last)}` : 'No backup yet.';
  return problem ?? [state, ...waiting, ...skipped.map(describeSkipped)].join('\n');
}

export function addBackupCommands(cli: Cli): void {
  const { program, call } = cli;

  /** The backup itself is made by now, so being offline is news and no failure. */
  async function push(agentId: string | undefined) {
    const before = await call('remote.status', { agentId });
    try {
      if (!before.remote && !before.problem) return {};
      const sync = await call('remote.sync', { agentId });
      return { sync, said: describeSync(sync) };
    } catch (error) {
      const sync = await call('remote.status', { agentId });
      const { message } = toFailure(error);
      return sync.problem?.kind === 'offline' ? { sync, said: `Not sent yet: ${message}` } : { sync, error };
    }
  }

  const backup = program.command('backup').description("the workspace's git backup");
  agentCommand(backup, 'now', 'back up what has changed, and send it to the remote').action(
    async (options) => {
      const made = await call('backup.now', { agentId: options.agent });
      const { sync, said, error } = await push(options.agent);
      report(options, { ...made, sync }, ({ commit, skipped }) =>
        [
          commit ? `Backed up: ${describeCommit(commit)}` : 'Nothing new to back up.',
          ...skipped.map(describeSkipped),
          ...(said ? [said] : []),
        ].join('\n'),
      );
      if (error instanceof Error) throw error;
    },
  );
  agentCommand(backup, 'status', 'show the last backup, what waits for the next, and the remote').action(
    async (options) => {
      const input = { agentId: options.agent };
      const [status, sync] = await Promise.all([call('backup.status', input), call('remote.status', input)]);
      const off = sync.automatic ? [] : ['The automatic backup is switched off (backup.automatic).'];
      report(options, { ...status, sync }, () =>
        [describeStatus(status), ...off, describeRemote(sync)].join('\n'),
      );
    },
  );
  addRemoteCommands(cli);
}
