// The shell cannot go round the ledger: what changes while a command runs is that turn's, under the review rules.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { waitForLock } from '../platform/lock.ts';
import { rememberLinks } from './guarded.ts';
import { waitingEdits } from './outside-edits.ts';
import { listProposals } from './proposals.ts';
import { lastChangeId } from './records.ts';
import { runningCommands } from './running-commands.ts';
import { closeCommand, sweepAndSurvey } from './sweep.ts';
import type { Workspace } from './workspace.ts';

export interface CommandOutcome<Result> {
  result: Result;
  /** Files that the command changed or removed, and that can be undone. */
  changed: string[];
  /** Files that were put back as they were. The change waits for the owner. */
  proposed: string[];
}

/** `run` must not settle until every process that the command started has ended. */
export async function recordCommand<Result>(
  workspace: Workspace,
  by: { author: 'agent'; turnId: string; untrusted?: boolean },
  run: () => Promise<Result>,
): Promise<CommandOutcome<Result>> {
  const { database, id, paths } = workspace;
  const { links } = await sweepAndSurvey(workspace);
  // The integrity check rests while a command runs, so it is brought up to date first.
  await waitingEdits(workspace);
  const lock = `command-${randomUUID()}`;
  const release = await waitForLock(paths.lock(lock));
  try {
    const { commandId, since } = database.transaction(() => {
      if (runningCommands(workspace).length === 0) rememberLinks(workspace, links);
      const { lastInsertRowid } = database.run(
        'INSERT INTO commands (workspace_id, turn_id, untrusted, lock) VALUES (?, ?, ?, ?)',
        ...[id, by.turnId, Number(!!by.untrusted), lock],
      );
      const since = lastChangeId(database);
      return { commandId: Number(lastInsertRowid), since };
    });
    const [outcome] = await Promise.allSettled([Promise.resolve().then(run)]);
    const proposalId = await closeCommand(workspace, commandId);
    if (outcome.status === 'rejected') throw outcome.reason;
    const changed = database.all<{ path: string }>(
      'SELECT DISTINCT path FROM changes WHERE workspace_id = ? AND turn_id = ? AND id > ? ORDER BY path',
      ...[id, by.turnId, since],
    );
    const proposal = listProposals(workspace).find((each) => each.id === proposalId);
    return {
      result: outcome.value,
      changed: changed.map(({ path }) => path),
      proposed: proposal?.writes.map(({ path }) => path).sort() ?? [],
    };
  } finally {
    release();
    rmSync(paths.lock(lock), { force: true });
  }
}
