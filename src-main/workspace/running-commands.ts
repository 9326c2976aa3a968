// Shell commands under way. Every process reads these rows, so whoever first sees a change knows whose it is.
import { isLocked } from '../platform/lock.ts';
import { guardOf } from './guarded.ts';
import type { Writer } from './records.ts';
import type { Workspace } from './workspace.ts';

export interface RunningCommand {
  id: number;
  turnId: string;
  untrusted: number;
  /** Held for as long as the process that runs the command lives. */
  lock: string;
  proposalId: number | null;
}

/** Where commands overlap, a change goes to the first of these: one that has just ended, or else the newest. */
export function runningCommands({ database, id }: Workspace): RunningCommand[] {
  return database.all(
    `SELECT id, turn_id AS turnId, untrusted, lock, proposal_id AS proposalId
     FROM commands WHERE workspace_id = ? ORDER BY ended DESC, id DESC`,
    id,
  );
}

/** In any workspace, ever. */
export const commandsBegun = ({ database }: Workspace) =>
  database.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'commands'")?.seq;

export const abandonedCommands = (workspace: Workspace) =>
  runningCommands(workspace).filter(({ lock }) => !isLocked(workspace.paths.lock(lock)));

export function writerOf({ turnId, untrusted }: RunningCommand): Writer {
  return { author: 'agent', turnId, untrusted: !!untrusted };
}

/** While a command runs, a guarded file counts as the ledger last saw it, whatever is on the disk. */
export function isHeld(workspace: Workspace, path: string): boolean {
  return runningCommands(workspace).length > 0 && guardOf(workspace, path) !== undefined;
}
