// A workspace may have been set up though the database does not say so: an older release kept that in files, or
// the database was damaged and replaced. Such a workspace gets no second ritual, and no templates in its place.
import { existsSync } from 'node:fs';
import { setAsideCopies } from '../platform/set-aside.ts';
import { sha256 } from '../platform/text.ts';
import { adoptAtOnce } from './sweep.ts';
import type { Workspace } from './workspace.ts';

export interface SetUp {
  set_up_at: string | null;
  ritual_pending: number;
}

function fromLegacyState({ database, agent, root }: Workspace): SetUp | undefined {
  const found = database.get<SetUp>(
    `SELECT coalesce(min(setup_completed_at), min(bootstrap_seeded_at), min(attested_at)) AS set_up_at,
       count(bootstrap_seeded_at) > 0 AND count(setup_completed_at) = 0 AS ritual_pending
     FROM legacy_state WHERE workspace_key IN (?, ?)`,
    ...[sha256(agent.workspace), sha256(root)],
  );
  return found?.set_up_at ? found : undefined;
}

function fromBeforeDamage(
  { database, agent, paths }: Workspace,
  holdsAnAgent: () => boolean,
): SetUp | undefined {
  const lost = setAsideCopies(paths.database).at(-1);
  if (!lost || database.get('SELECT 1 FROM agent_homes WHERE agent_id = ?', agent.id)) return undefined;
  // Its conversations show that there was an agent, even while the disk with its folder is not connected.
  if (!holdsAnAgent() && !existsSync(paths.agentDatabase(agent.id))) return undefined;
  return { set_up_at: new Date(lost.atMs).toISOString(), ritual_pending: 0 };
}

export function recallSetUp(workspace: Workspace, holdsAnAgent: () => boolean): SetUp | undefined {
  const { database, id, agent } = workspace;
  const setUp = fromLegacyState(workspace) ?? fromBeforeDamage(workspace, holdsAnAgent);
  if (!setUp) return undefined;
  const { changes } = database.transaction(() => {
    if (agent.workspace === agent.configuredWorkspace)
      database.run('INSERT OR IGNORE INTO agent_homes VALUES (?, ?)', agent.id, agent.workspace);
    database.run('INSERT OR IGNORE INTO workspaces (id, path) VALUES (?, ?)', id, agent.workspace);
    return database.run(
      'UPDATE workspaces SET set_up_at = ?, ritual_pending = ? WHERE id = ? AND set_up_at IS NULL',
      ...[setUp.set_up_at, setUp.ritual_pending, id],
    );
  });
  if (changes > 0) adoptAtOnce(workspace);
  return setUp;
}
