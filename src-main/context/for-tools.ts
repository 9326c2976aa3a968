// What the agent's tools need of the context, so that they and the prompt follow the same rules.
import { dirname, join } from 'node:path';
import { atOnce } from '../contract/steps.ts';
import { isInside, realPath, relativeWithSlashes } from '../platform/paths.ts';
import { skillRoots } from '../skills/discover.ts';
import { isFactsFile, isMemory, isStanding, standardFiles } from '../workspace/file-map.ts';
import { withoutHints } from '../contract/hints.ts';
import { resolveName } from '../workspace/locate.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withoutUnreviewed } from './facts.ts';
import { findFlags, notAllowed } from './flags.ts';
import { toLines } from './lines.ts';
import { prepare } from './prepare.ts';
import { cataloguing, skillCatalogue } from './skill-catalogue.ts';

/** The real paths of the listed skills' folders, where those may lie outside the workspace. The agent may read in them. */
export async function skillFolders(workspace: Workspace): Promise<string[]> {
  return (await skillCatalogue(workspace))
    .filter(({ status, mayLieOutside }) => status === 'ready' && mayLieOutside)
    .map(({ file }) => realPath(dirname(file)));
}

/** The name by which the prompt would know a file, if it is one of the agent's instructions, memories or skills. */
function nameInMind(workspace: Workspace, real: string): string | undefined {
  if (isInside(workspace.root, real)) {
    const path = relativeWithSlashes(workspace.root, real);
    if (isStanding(path) || isMemory(path)) return path;
  }
  const places = [
    ...[...standardFiles.map(({ path }) => path), 'memory', 'personas'].map((name) =>
      resolveName(workspace, name),
    ),
    ...skillRoots(workspace).map(({ folder, inWorkspace }) => ({
      path: inWorkspace ?? folder,
      real: realPath(folder),
    })),
  ];
  const place = places.find((each) => isInside(each.real, real));
  if (place) return join(place.path, relativeWithSlashes(place.real, real));
  return /[\\/]skill\.md$/i.test(real)
    ? atOnce(cataloguing(workspace)).find(({ file }) => realPath(file) === real)?.path
    : undefined;
}

export const isScreened = (workspace: Workspace, real: string) => nameInMind(workspace, real) !== undefined;

/** The text of a file as a tool may show it: in a file that the prompt would scan, flagged lines are replaced. */
export function screened(workspace: Workspace, real: string, whole: string): string {
  const name = nameInMind(workspace, real);
  if (!name) return whole;
  const text = isFactsFile(name) ? withoutUnreviewed(whole) : whole;
  const lines = toLines(text);
  // A tool shows hints too, so the text is judged both with and without them.
  const views = withoutHints(text) === text ? [lines] : [lines, prepare(lines).lines];
  const flags = notAllowed(
    workspace,
    name,
    views.flatMap((view) => findFlags(workspace, view)),
  );
  if (flags.length === 0) return text;
  const shown = lines.map((line) => line.text);
  for (const { line, endLine, reason } of flags)
    shown.fill(`[BLOCKED: this line ${reason}.]`, line - 1, endLine);
  return shown.join('\n');
}
