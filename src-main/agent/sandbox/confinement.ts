// What a sandbox is asked to do, whichever system provides it.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isInside, realPath } from '../../platform/paths.ts';
import { standingPlaces } from '../../workspace/file-map.ts';
import { resolveName } from '../../workspace/locate.ts';
import {
  isHomeSetting,
  isInGitFolder,
  outermostFirst,
  reachesMemory,
  ruleAt,
  rulesFor,
  withLinkTargets,
  type Reach,
  type Rule,
} from '../reach.ts';
import { walkFolder } from '../walk-folder.ts';
import type { Limits, Outcome } from './process.ts';
import type { Proxy } from './proxy.ts';
import { scratchOf, type Screened } from './stranded.ts';

export interface Confinement {
  /** Outermost first. Of all else, only the system's programs and settings can be seen. */
  rules: Rule[];
  /** A folder whose private names stay out of sight even if they are made or replaced meanwhile. */
  screened?: Screened;
  /** The only way to the network. */
  proxy?: Proxy;
}

export interface Command {
  text: string;
  cwd: string;
  env: Record<string, string>;
}

export type Sandbox = (command: Command, confinement: Confinement, limits: Limits) => Promise<Outcome>;

/** Models write for bash. Its errors are merged in, so that the output keeps its order. */
export const shellFor = (text: string): [string, ...string[]] => [
  '/bin/sh',
  '-c',
  `exec ${existsSync('/bin/bash') ? '/bin/bash --norc' : '/bin/sh'} -c "$1" 2>&1`,
  'sh',
  text,
];

/** Working in the home folder opens its documents, but not its keys and start-up files. */
function homeRules(rules: Rule[]): Rule[] {
  const home = realPath(homedir());
  if (home === '/') return [];
  if (!rules.some(({ path, access }) => path === home && access !== 'hidden'))
    return rulesFor('hidden', [home]);
  const entries = readdirSync(home, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || entry.isFile())
    .map(({ name }): Rule => ({ path: join(home, name), access: isHomeSetting(name) ? 'hidden' : 'write' }))
    .filter(({ path }) => !rules.some((rule) => rule.path === path));
  // Read-only at the top, or a start-up file that is not there yet could be made.
  return [...rulesFor('read', [home]), ...entries];
}

export async function confinementOf(reach: Reach, by: Screened['by']): Promise<Confinement> {
  const { workspace, audience, cwd } = reach;
  const { root } = workspace;
  const home = homeRules(reach.rules);
  const base = outermostFirst([...reach.rules, ...home]);
  const isVisible = (path: string) => (ruleAt(base, path)?.access ?? 'hidden') !== 'hidden';

  const guarded = await withLinkTargets(standingPlaces.map((name) => resolveName(workspace, name).real));
  guarded.push(...[join(root, '.git'), ...[join(cwd, '.git')].filter(existsSync)].map(realPath));
  const aliases: string[] = [];
  const enters = (path: string, { name }: { name: string }) =>
    !isInGitFolder(name) && (reach.hasAliases || name !== 'node_modules') && isVisible(path);
  for (const folder of new Set([root, ...(reach.hasAliases ? [cwd] : [])])) {
    for await (const { path, entry } of walkFolder(folder, enters)) {
      if (isInGitFolder(entry.name) && !entry.isSymbolicLink()) guarded.push(path);
      else if (entry.isFile() && reach.isAlias(path) && isVisible(path)) aliases.push(path);
    }
  }
  const readOnly = guarded.filter((path) => ruleAt(base, path)?.access === 'write');
  const rules = outermostFirst([...base, ...rulesFor('read', readOnly), ...rulesFor('hidden', aliases)]);
  const isScreened = !reachesMemory(audience) && isVisible(root) && !isInside(root, workspace.paths.root);
  return {
    rules,
    screened: isScreened ? { folder: root, scratch: scratchOf(workspace), by } : undefined,
  };
}
