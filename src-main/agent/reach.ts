// What one audience's tools can reach, as rules on real paths. The file tools and the sandbox obey the
// same rules, so they cannot disagree.
import { readdirSync, type BigIntStats } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { agentDefaults } from '../config/schema.ts';
import { skillFolders } from '../context/for-tools.ts';
import type { SafetySettings } from '../contract/approvals.ts';
import type { Audience } from '../contract/common.ts';
import { statIfPresent } from '../platform/files.ts';
import { isInside, realPath, resolveUserPath } from '../platform/paths.ts';
import { foldName, isGitFolder, isMemory } from '../workspace/file-map.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { walkFolder } from './walk-folder.ts';

export interface Rule {
  path: string;
  access: 'write' | 'read' | 'hidden';
}

export interface Places {
  workspace: Workspace;
  audience: Audience;
  /** Where relative paths start, for the file tools and the shell alike. */
  cwd: string;
  /** The folder that stands in for the workspace, when `workspaceAccess` is not `rw`. */
  copy?: string;
}

export function safetyOf({ agent, config }: Workspace): SafetySettings {
  const { restrictToWorkspace, sandbox } = agent.settings;
  return { restrictToWorkspace, ...agentDefaults.sandbox, ...config.agents.defaults.sandbox, ...sandbox };
}

export function isSandboxed({ workspace, audience }: Pick<Places, 'workspace' | 'audience'>): boolean {
  const { mode } = safetyOf(workspace);
  return mode === 'all' || (mode === 'non-main' && audience !== 'main');
}

/** A background run looks after memory, and speaks to no one but the owner. */
export const reachesMemory = (audience: Audience) => audience === 'main' || audience === 'background';

/** Takes a path in the workspace. A job may have been written in private, and another's result may go to anyone. */
export const isPrivateName = (path: string) =>
  isMemory(`${path}/`) || isMemory(path) || /^cron(\/|$)/i.test(path);

export const isInGitFolder = (path: string) => path.split(/[\\/]/).some(isGitFolder);

/** Of the names at the top of the home folder, those that hold keys and start-up files. */
export const isHomeSetting = (name: string) => /^(\.|(Library|AppData|snap)$)/i.test(name);

/** These hold the environment of processes, keys included, and the session's sockets. */
export const isMachinery = (real: string) => /^\/(proc|sys|dev|run(?!\/media\/))($|\/)/.test(real);

export function placesOf(workspace: Workspace, audience: Audience, folder: string): Places {
  const places = { workspace, audience, cwd: folder };
  if (!isSandboxed(places) || safetyOf(workspace).workspaceAccess === 'rw') return places;
  const copy = realPath(join(workspace.paths.root, 'sandboxes', workspace.agent.id, audience));
  const cwd = isInside(workspace.root, folder) ? join(copy, relative(workspace.root, folder)) : folder;
  return { ...places, cwd, copy };
}

/** The real paths of some places, and of all that links inside them lead to. */
export async function withLinkTargets(places: string[]): Promise<string[]> {
  const found = new Set(places.map(realPath));
  for (const place of found) {
    for await (const { path, entry } of walkFolder(place))
      if (entry.isSymbolicLink()) found.add(realPath(path));
  }
  return [...found];
}

async function privatePlaces({ workspace: { root }, audience }: Places): Promise<string[]> {
  if (reachesMemory(audience)) return [];
  const names = ['USER.md', 'MEMORY.md', 'memory', 'cron', ...readdirSync(root).filter(isPrivateName)];
  // The backup's records hold every version of the rest.
  return [...(await withLinkTargets(names.map((name) => join(root, name)))), realPath(join(root, '.git'))];
}

const identityOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;

/** Of the files at and below these places, those that have a second name. */
async function hardLinkedIn(places: string[]): Promise<Set<string>> {
  const identities = new Set<string>();
  function look(file: string): void {
    const stats = statIfPresent(file);
    if (stats?.isFile() && stats.nlink > 1) identities.add(identityOf(stats));
  }
  for (const place of places) {
    look(place);
    for await (const { path } of walkFolder(place)) look(path);
  }
  return identities;
}

// Real paths need no normalising, which with hundreds of skills would be most of a command's cost.
const holds = (folder: string, real: string) =>
  sep === '/' ? real.startsWith(folder) && (real[folder.length] ?? '/') === '/' : isInside(folder, real);

/** The innermost rule decides; of two for one path, the later. */
export const ruleAt = (rules: Rule[], real: string): Rule | undefined =>
  rules.findLast(({ path }) => holds(path, real));

export const outermostFirst = (rules: Rule[]) =>
  rules.toSorted((one, other) => one.path.split(sep).length - other.path.split(sep).length);

export const rulesFor = (access: Rule['access'], paths: string[]): Rule[] =>
  paths.map((path) => ({ path, access }));

/** Worked out afresh for each call, since the one before may have made a link. */
export async function reachOf(places: Places) {
  const { workspace, cwd, copy } = places;
  const { root, paths, config } = workspace;
  const withheld = await privatePlaces(places);
  const isPrivate = (real: string) => withheld.some((place) => isInside(foldName(place), foldName(real)));
  const realWorkspace = !copy ? 'write' : safetyOf(workspace).workspaceAccess === 'ro' ? 'read' : 'hidden';
  const opened = [
    ...rulesFor('write', [copy ?? root, ...(isInside(copy ?? root, cwd) ? [] : [cwd])]),
    ...rulesFor(realWorkspace, [root]),
  ];
  // A skill put there would be a standing instruction that no one had reviewed.
  const skillSources = [join(homedir(), '.agents'), ...config.skills.load.extraDirs]
    .map((folder) => realPath(resolveUserPath(folder, dirname(paths.config))))
    .filter((folder) => !isInside(root, folder));
  const skills = (await skillFolders(workspace)).filter(
    (folder) => !isInside(root, folder) && !isPrivate(folder),
  );
  const foreign = workspace.foreign.filter((path) => path !== root);
  const rules = outermostFirst([
    ...opened.filter(({ path }) => !isPrivate(path)),
    ...rulesFor('read', [...skills, ...skillSources.filter((folder) => isInside(cwd, folder))]),
    ...rulesFor('hidden', [...foreign, ...withheld]),
  ]);

  const secrets = [
    ...withheld.filter((place) => !isInGitFolder(place)),
    paths.config,
    paths.gatewayToken,
    paths.database,
  ];
  const hardLinked = await hardLinkedIn(secrets);
  /** Another name for a file that is withheld. */
  function isAlias(real: string): boolean {
    const stats = hardLinked.size > 0 && statIfPresent(real);
    return stats ? hardLinked.has(identityOf(stats)) : false;
  }
  return { ...places, rules, skillSources, isPrivate, isAlias, hasAliases: hardLinked.size > 0 };
}
export type Reach = Awaited<ReturnType<typeof reachOf>>;
