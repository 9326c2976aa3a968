// Whether an agent's files are in its folder.
import { readdirSync } from 'node:fs';
import { statIfPresent } from '../platform/files.ts';
import { standardFiles } from './file-map.ts';
import { exists } from './locate.ts';
import { isClutter } from './walk.ts';
import type { Workspace } from './workspace.ts';

export function holdsAnAgent(workspace: Workspace): boolean {
  return standardFiles.some(({ path }) => exists(workspace, path)) || exists(workspace, 'memory');
}

// An unmounted disk can leave its mount point behind, empty.
export function hasVanished(workspace: Workspace): boolean {
  if (!statIfPresent(workspace.root)?.isDirectory()) return true;
  if (holdsAnAgent(workspace)) return false;
  // With no seeding, a workspace may have been empty all along.
  const everHadFiles =
    'SELECT 1 FROM changes WHERE workspace_id = @id UNION ALL SELECT 1 FROM files WHERE workspace_id = @id';
  if (!workspace.database.get(everHadFiles, { id: workspace.id })) return false;
  return readdirSync(workspace.root).every((name) => name !== '.git' && isClutter(name));
}
