import { join } from 'node:path';
import type { Agent } from '../config/agents.ts';
import type { Config } from '../config/schema.ts';
import { isInside, realPath, type StatePaths } from '../platform/paths.ts';
import type { Database } from '../platform/sqlite.ts';
import { sha256 } from '../platform/text.ts';

/** One agent's folder, with its ledger. */
export interface Workspace {
  id: number;
  agent: Agent;
  /** The real path of the folder. */
  root: string;
  /** Real paths that are never this workspace's, even if they lie in it: Apus's state, other agents' folders. */
  foreign: string[];
  /** Other agents whose folder is this very one. */
  sharedWith: Agent[];
  database: Database;
  paths: StatePaths;
  /** The config when the workspace was opened. */
  config: Config;
}

/** Named one by one, so that they stay out of reach even if the state folder is itself made a workspace. */
export function stateFolders(paths: StatePaths): string[] {
  const root = realPath(paths.root);
  return ['state', 'agents', 'logs'].map((name) => join(root, name));
}

export function openWorkspace(
  database: Database,
  paths: StatePaths,
  config: Config,
  agent: Agent,
  all: Agent[],
): Workspace {
  const find = () =>
    database.get<{ id: number }>('SELECT id FROM workspaces WHERE path = ?', agent.workspace)?.id;
  const add = () => {
    // Made from the path, so that work under way still means this folder if a damaged database is replaced.
    const id = parseInt(sha256(agent.workspace).slice(0, 12), 16);
    database.run('INSERT INTO workspaces (id, path) VALUES (?, ?)', id, agent.workspace);
    return id;
  };
  const root = realPath(agent.workspace);
  const others = all
    .filter(({ id }) => id !== agent.id)
    .map((other) => ({ other, root: realPath(other.workspace) }));
  return {
    id: find() ?? database.transaction(() => find() ?? add()),
    agent,
    root,
    foreign: [
      realPath(paths.root),
      realPath(paths.config),
      ...stateFolders(paths),
      ...others.map((each) => each.root),
    ],
    sharedWith: others.filter((each) => each.root === root).map(({ other }) => other),
    database,
    paths,
    config,
  };
}

/** The innermost owner wins: the usual workspace lies in the state folder, and another agent's may lie in it. */
export function isForeign({ root, foreign }: Workspace, real: string): boolean {
  return foreign.some((other) => isInside(other, real) && !(isInside(other, root) && isInside(root, real)));
}
