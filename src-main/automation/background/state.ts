// What is remembered of a background run, across restarts. Nothing is written until it has had something to do.
import type { RunResult } from '../../contract/background.ts';
import type { BackgroundRun } from '../../contract/context.ts';
import { sha256 } from '../../platform/text.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface RunState {
  last?: RunResult;
  /** When the last one that went to its end began. */
  doneAt?: string;
  /** In a row. */
  failures?: number;
  /** The owner knows of these failures. Only a run that works clears it. */
  isTold?: boolean;
  pause?: { at: string; problem: string; modelHash: string };
  /** For boot: when a gateway started that has not stopped in good order since. */
  openAt?: string;
}

export function stateOf({ database, agent }: Workspace, run: BackgroundRun): RunState {
  const row = database.get<{ body: string }>(
    'SELECT body FROM background_runs WHERE agent_id = ? AND run = ?',
    agent.id,
    run,
  );
  return row ? (JSON.parse(row.body) as RunState) : {};
}

export function changeState(workspace: Workspace, run: BackgroundRun, change: RunState): void {
  const { database, agent } = workspace;
  database.transaction(() => {
    const body = JSON.stringify({ ...stateOf(workspace, run), ...change });
    database.run('INSERT OR REPLACE INTO background_runs VALUES (?, ?, ?)', agent.id, run, body);
  });
}

export const modelHashOf = ({ agent, config }: Workspace) =>
  sha256(JSON.stringify([agent.settings.model, config.models]));

/** Held while it runs, in whichever process. */
export const runLock = ({ paths, agent }: Workspace, run: BackgroundRun) => paths.lock(`${run}-${agent.id}`);
