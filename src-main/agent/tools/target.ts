// Turns a path from the model into a file that its audience may touch, or refuses it.
import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { ApusError } from '../../contract/error.ts';
import { explained, ifPresent } from '../../platform/files.ts';
import { isInside, realPath, relativeWithSlashes, resolveUserPath } from '../../platform/paths.ts';
import { locate, resolveName, UntrustedLink, type Location } from '../../workspace/locate.ts';
import { leadsToStanding } from '../../workspace/review-rules.ts';
import {
  isHomeSetting,
  isInGitFolder,
  isMachinery,
  isPrivateName,
  reachesMemory,
  ruleAt,
  safetyOf,
  type Reach,
} from '../reach.ts';

export interface Target {
  /** How the model should name it: from the runtime folder if it lies there, otherwise in full. */
  path: string;
  real: string;
  /** Set for a file of the workspace, which is read and written through the ledger. */
  location?: Location;
}

const nameFrom = (cwd: string, path: string) =>
  isInside(cwd, path) ? relativeWithSlashes(cwd, path) || '.' : path;

const forbidden = (message: string) => new ApusError('forbidden', message);

function checkElsewhere(reach: Reach, name: string, real: string, isWrite: boolean): void {
  const { workspace, cwd } = reach;
  const rule = ruleAt(reach.rules, real);
  const access = rule?.access;
  if (access === 'hidden')
    throw forbidden(`${name} is outside the workspace, and belongs to Apus itself or to another agent.`);
  if (isMachinery(real) && !access) throw forbidden(`${name} is part of the running system, not a file.`);
  if (!access && safetyOf(workspace).restrictToWorkspace)
    throw forbidden(`${name} is outside the workspace${cwd === workspace.root ? '' : ` and ${cwd}`}.`);
  const home = realPath(homedir());
  const isByWayOfHome = rule && isInside(rule.path, home) && isInside(home, real);
  const [top = ''] = relativeWithSlashes(home, real).split('/');
  if (isByWayOfHome && isHomeSetting(top) && safetyOf(workspace).restrictToWorkspace)
    throw forbidden(`${name} is among your owner's settings and keys, which stay closed.`);
  if (explained('read', name, () => ifPresent(() => lstatSync(real)))?.isSymbolicLink())
    throw new ApusError('file_failed', `${name} is a link to something that is not there.`);
  if (!isWrite) return;
  const isInstruction =
    access === 'read' ||
    reach.skillSources.some((folder) => isInside(folder, real)) ||
    leadsToStanding(workspace, { path: '', ledgerPath: '', real });
  if (isInstruction)
    throw forbidden(`${name} is one of your instructions. Only your owner can change it there.`);
}

export function findTarget(reach: Reach, name: string, intent: 'read' | 'write'): Target {
  const { workspace, audience, cwd, copy } = reach;
  const { root } = workspace;
  if (/\p{Cc}/u.test(name) || name.length > 4096)
    throw new ApusError(
      'invalid_input',
      `${JSON.stringify(name.slice(0, 200))} cannot be the name of a file.`,
    );
  const isWrite = intent === 'write';
  const absolute = resolveUserPath(name, cwd);
  const isNamedInside = [root, workspace.agent.workspace].some((folder) => isInside(folder, absolute));
  const named = isNamedInside && !(copy && isInside(copy, absolute)) && resolveName(workspace, absolute);
  const real = named ? named.real : realPath(absolute);

  const isPrivate = named && !reachesMemory(audience) && isPrivateName(named.path);
  if (isPrivate || reach.isPrivate(real) || reach.isAlias(real))
    throw forbidden(`${name} is private, and cannot be reached from here.`);
  if (isWrite && (isInGitFolder(real) || isInGitFolder(absolute)))
    throw forbidden(`${name} is part of a repository's records, which only git may touch.`);

  if (named || (isInside(root, real) && !(copy && isInside(copy, real)))) {
    if (copy && (isWrite || safetyOf(workspace).workspaceAccess === 'none'))
      throw forbidden(`${name} is in the workspace itself. Use the copy of it in ${copy}.`);
    try {
      const location = locate(workspace, named ? absolute : real);
      const path =
        cwd === root ? location.path || '.' : nameFrom(cwd, resolveUserPath(`./${location.path}`, root));
      return { path, real, location };
    } catch (error) {
      // A link may still lead to a place that the tools can reach by its own name.
      const isOpen = ruleAt(reach.rules, real) || !safetyOf(workspace).restrictToWorkspace;
      if (!(error instanceof UntrustedLink && isOpen)) throw error;
    }
  }
  checkElsewhere(reach, name, real, isWrite);
  return { path: nameFrom(cwd, absolute), real };
}

/** For listing and searching, which pass over what they may not read. */
export function readable(reach: Reach, name: string): Target | undefined {
  try {
    return findTarget(reach, name, 'read');
  } catch (error) {
    if (error instanceof ApusError) return undefined;
    throw error;
  }
}
