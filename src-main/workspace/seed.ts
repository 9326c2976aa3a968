// Seeding creates what is missing and overwrites nothing.
import { readFileSync } from 'node:fs';
import { ApusError } from '../contract/error.ts';
import { explained } from '../platform/files.ts';
import { withLock } from '../platform/lock.ts';
import { makePrivateFolder, packagePath } from '../platform/paths.ts';
import { RITUAL_FILE, standardFiles } from './file-map.ts';
import { exists } from './locate.ts';
import { holdsAnAgent } from './presence.ts';
import { stageOf, withWaysOut } from './stage.ts';
import { sweep } from './sweep.ts';
import { updateText } from './text-files.ts';
import type { Workspace } from './workspace.ts';

export function templateOf(path: string): string {
  // npm leaves a file called .gitignore out of a package.
  return readFileSync(packagePath('resources', 'templates', path.replace(/^\./, '')), 'utf8');
}

function createMissing(workspace: Workspace, isFirstTime: boolean): string[] {
  const { database, id } = workspace;
  // Noted before any file is made, so that a seeding cut short is finished as it was begun.
  if (isFirstTime && !holdsAnAgent(workspace))
    database.run('UPDATE workspaces SET ritual_pending = 1 WHERE id = ?', id);
  const isBrandNew =
    isFirstTime && database.get('SELECT 1 FROM workspaces WHERE id = ? AND ritual_pending', id);
  const wanted = standardFiles
    .filter((file) => file.required || (file.starter && isBrandNew))
    .map(({ path }) => path);
  const created = [...wanted, '.gitignore'].filter((path) => !exists(workspace, path));
  for (const path of created)
    updateText(workspace, path, { author: 'setup' }, (text) => text ?? templateOf(path));
  return created;
}

/** Returns the files that it made. `anew` accepts that the agent's earlier folder is not coming back. */
export function seedWorkspace(workspace: Workspace, { anew = false } = {}): Promise<string[]> {
  const { database, id, agent, paths } = workspace;
  return withLock(paths.lock(`seed-${id}`), async () => {
    const { stage, problem } = stageOf(workspace);
    const isShared = !agent.isPinned && workspace.sharedWith.length > 0;
    if (stage === 'missing' && (!anew || isShared))
      throw new ApusError('workspace_missing', withWaysOut(problem));
    explained('create', agent.workspace, () => makePrivateFolder(workspace.root));
    await sweep(workspace);
    const created = agent.settings.skipBootstrap
      ? []
      : createMissing(workspace, stage === 'new' || stage === 'missing');
    database.transaction(() => {
      database.run(
        'UPDATE workspaces SET set_up_at = coalesce(set_up_at, ?) WHERE id = ?',
        new Date().toISOString(),
        id,
      );
      if (!exists(workspace, RITUAL_FILE))
        database.run('UPDATE workspaces SET ritual_pending = 0 WHERE id = ?', id);
      if (agent.workspace !== agent.configuredWorkspace) return;
      database.run('INSERT OR REPLACE INTO agent_homes VALUES (?, ?)', agent.id, agent.workspace);
    });
    return created;
  });
}
