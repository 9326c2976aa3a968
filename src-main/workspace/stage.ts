// How far an agent's set-up has come.
import type { AgentStatus } from '../contract/agents.ts';
import { ApusError } from '../contract/error.ts';
import { statIfPresent } from '../platform/files.ts';
import { RITUAL_FILE } from './file-map.ts';
import { readIdentity } from './identity.ts';
import { exists } from './locate.ts';
import { hasVanished, holdsAnAgent } from './presence.ts';
import { recallSetUp, type SetUp } from './recall-set-up.ts';
import type { Workspace } from './workspace.ts';

export type Stage = Pick<AgentStatus, 'stage' | 'problem'>;

export function endRitual({ database, id }: Workspace): void {
  database.run('UPDATE workspaces SET ritual_pending = 0 WHERE id = ?', id);
  database.run('DELETE FROM proposals WHERE workspace_id = ? AND ritual_timezone IS NOT NULL', id);
}

const missing = (problem: string): Stage => ({ stage: 'missing', problem });

/** The window has buttons for these ways out; everywhere else they are spelt out. */
export const withWaysOut = (problem = '') =>
  `${problem} To use another folder, run "apus configure --section workspace"; to start again, "apus setup --anew".`;

/** Whether a hand edit of the config has put the agent where it was not meant to be. */
function misplacement(workspace: Workspace): string | undefined {
  const { database, agent } = workspace;
  // Two agents share a folder only if each is pinned to it. Otherwise the one that is not pinned gives way.
  const [sharer] = agent.isPinned ? [] : workspace.sharedWith;
  if (sharer) {
    return `Agent "${agent.id}" would share ${agent.workspace} with agent "${sharer.id}". Give one of them another folder.`;
  }
  const homes = database.all<{ id: string; path: string }>('SELECT agent_id AS id, path FROM agent_homes');
  const home = homes.find(({ id }) => id === agent.id)?.path;
  if (home === agent.workspace || agent.workspace !== agent.configuredWorkspace) return undefined;
  const earlier = agent.isPinned ? undefined : homes.find(({ path }) => path === agent.workspace);
  if (earlier) {
    return (
      `The settings file puts agent "${agent.id}" in ${agent.workspace}, which holds agent "${earlier.id}". To rename that ` +
      `agent, set agents.entries.${agent.id}.workspace to this folder; to have both, undo the edit and add the agent in Settings, or with "apus agents add".`
    );
  }
  if (!home || holdsAnAgent(workspace)) return undefined;
  return (
    `Agent "${agent.id}" was set up in ${home}, but the settings file now puts it in ${agent.workspace}, which has ` +
    `none of its files. Change that setting back, or move the files.`
  );
}

export function stageOf(workspace: Workspace): Stage {
  const { database, id } = workspace;
  const problem = misplacement(workspace);
  if (problem) return missing(problem);
  const stored = database.get<SetUp>('SELECT set_up_at, ritual_pending FROM workspaces WHERE id = ?', id);
  const row =
    stored?.set_up_at || stored?.ritual_pending
      ? stored
      : recallSetUp(workspace, () => holdsAnAgent(workspace));
  if (!row?.set_up_at) return { stage: 'new' };
  if (hasVanished(workspace)) {
    return missing(
      `The workspace ${workspace.agent.workspace} has gone. If it is on a disk, connect that disk.`,
    );
  }
  if (!row.ritual_pending) return { stage: 'ready' };
  if (exists(workspace, RITUAL_FILE) && !readIdentity(workspace).name) return { stage: 'ritual' };
  // The owner did it by hand. That is final too.
  endRitual(workspace);
  return { stage: 'ready' };
}

/** Fails unless the folder can be worked in. One that was made by hand can, before any set-up. */
export function checkPresent(workspace: Workspace): Stage['stage'] {
  const { stage, problem } = stageOf(workspace);
  if (stage === 'missing') throw new ApusError('workspace_missing', withWaysOut(problem));
  if (stage === 'new' && !statIfPresent(workspace.root)) {
    throw new ApusError(
      'not_set_up',
      `There is no workspace at ${workspace.agent.workspace} yet. Run "apus setup".`,
    );
  }
  return stage;
}

export const isSetUp = (workspace: Workspace) => ['ritual', 'ready'].includes(stageOf(workspace).stage);

/** For work that is under way when a disk is pulled out: whatever failed then, this is why. */
export function checkNotVanished(workspace: Workspace): void {
  if (hasVanished(workspace)) checkPresent(workspace);
}
