// Folders that look like a workspace and that no agent uses. They are named, and never merged or deleted.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { resolveConfigPath } from '../config/agents.ts';
import { isInside, realPath } from '../platform/paths.ts';
import { standardFile } from '../workspace/file-map.ts';
import { listingOf } from '../workspace/listing.ts';
import { finding, type Check, type Patient } from './check.ts';

/** With several agents, it is only the parent of their folders. */
export function baseFolder(patient: Patient): string {
  const { workspace } = patient.likelyConfig().agents.defaults;
  return workspace ? resolveConfigPath(patient.paths, workspace) : join(patient.paths.root, 'workspace');
}

export const checkFolders: Check = (patient) => {
  // On a guess, a folder that is in use could be called stray.
  patient.config();
  const { root } = patient.paths;
  const used = patient
    .agents()
    .flatMap(({ workspace, configuredWorkspace }) => [workspace, configuredWorkspace].map(realPath));
  const inState = (listingOf(root)?.entries ?? []).flatMap(({ name }) =>
    /^workspace(-|$)/.test(name) ? join(root, name) : [],
  );
  const usual = join(homedir(), 'apus');
  const candidates = new Map(
    [usual, baseFolder(patient), ...inState].map((folder) => [realPath(folder), folder]),
  );
  const findings = [...candidates].flatMap(([real, path]) => {
    const listing = used.some((each) => isInside(each, real)) ? undefined : listingOf(real);
    // A copy of Apus's own source is likely to be called that too.
    if (!listing || listing.find('src-main')) return [];
    const holdsAnAgent = listing.entries.some(({ name }) => standardFile(name) ?? /^memory$/i.test(name));
    if (!holdsAnAgent && (path !== usual || [...used, realPath(root)].some((each) => isInside(real, each))))
      return [];
    const message = `No agent uses the folder ${path}, so nothing in it reaches your agent. Apus leaves it alone: copy over what you need, or give it to an agent in Settings, or with "apus agents add".`;
    return finding('workspace.unused-folder', holdsAnAgent && path === usual ? 'warning' : 'info', message, {
      path,
    });
  });
  return { findings };
};
