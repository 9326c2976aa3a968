// Turns a name from a person or a model into a file of the workspace, or refuses it.
import { lstatSync } from 'node:fs';
import { isAbsolute, join, posix, sep } from 'node:path';
import { ApusError } from '../contract/error.ts';
import type { Steps } from '../contract/steps.ts';
import { explained, statIfPresent } from '../platform/files.ts';
import { isInside, realPath, relativeWithSlashes } from '../platform/paths.ts';
import { isUnfitForWindows } from '../platform/windows-names.ts';
import { isGitFolder } from './file-map.ts';
import { entryNamed, preparingToFind } from './listing.ts';
import { isTrusted } from './trust.ts';
import { isForeign, type Workspace } from './workspace.ts';

export interface Location {
  /** The name asked for, spelt as it is on disk. */
  path: string;
  /** Where the bytes are, after any links. */
  real: string;
  /** The name under which the ledger knows the bytes: a link's target, if that is in the workspace. */
  ledgerPath: string;
}

const MAX_NAME_CHARS = 4096;

function namesIn({ root, agent }: Workspace, name: string): string[] {
  if (name.length > MAX_NAME_CHARS)
    throw new ApusError('invalid_input', 'That is too long for the name of a file.');
  const base = isAbsolute(name)
    ? [agent.workspace, root].find((folder) => isInside(folder, name))
    : undefined;
  const relative = base ? relativeWithSlashes(base, name) : name;
  const names = posix.normalize(relative.replaceAll(sep, '/')).split('/');
  if (isAbsolute(relative) || names[0] === '..' || names[0] === '~') {
    throw new ApusError('forbidden', `${name} is outside the workspace.`);
  }
  if (sep === '\\' ? names.some(isUnfitForWindows) : /\p{Cc}/u.test(relative)) {
    throw new ApusError('invalid_input', `${JSON.stringify(name)} cannot be the name of a file.`);
  }
  return names.filter((each) => each !== '' && each !== '.');
}

/** Finds a name in any letter case and follows its links, without judging where they lead. */
export function resolveName(
  workspace: Workspace,
  name: string,
): Location & { brokenLink: boolean; linkTarget?: string } {
  let real = workspace.root;
  let brokenLink = false;
  let linkTarget: string | undefined;
  const spelt = explained('read', name, () =>
    namesIn(workspace, name).map((wanted) => {
      const found = entryNamed(real, wanted);
      real = join(real, found?.name ?? wanted);
      if (found?.isSymbolicLink()) {
        linkTarget = real = realPath(real);
        brokenLink ||= lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
      }
      return found?.name ?? wanted;
    }),
  );
  const path = spelt.join('/');
  const ledgerPath =
    linkTarget && isInside(workspace.root, real) ? relativeWithSlashes(workspace.root, real) : path;
  return { path, real, ledgerPath, brokenLink, linkTarget };
}

/** To be sure that a name is absent takes a list of its folder, which may hold years of logs. */
export function* preparingToResolve(workspace: Workspace, path: string): Steps {
  if (!path.includes('/')) return;
  try {
    yield* preparingToFind(resolveName(workspace, posix.dirname(path)).real, posix.basename(path));
  } catch {
    // Resolving it will give the reason.
  }
}

export class UntrustedLink extends ApusError {
  readonly target: string;

  constructor(path: string, target: string) {
    super(
      'forbidden',
      `${path} leads by a link to ${target}, outside the workspace, which you have not trusted yet.`,
    );
    this.target = target;
  }
}

export function locate(workspace: Workspace, name: string): Location {
  const { brokenLink, linkTarget, ...location } = resolveName(workspace, name);
  const { path, real, ledgerPath } = location;
  if (`${path}/${ledgerPath}`.split('/').some(isGitFolder)) {
    throw new ApusError(
      'forbidden',
      `${path} is part of the backup's own records, which only git may touch.`,
    );
  }
  if (brokenLink) throw new ApusError('file_failed', `${path} is a link to something that is not there.`);
  if (isForeign(workspace, real)) {
    throw new ApusError('forbidden', `${path} belongs to Apus itself or to another agent.`);
  }
  if (linkTarget && !isInside(workspace.root, real) && !isTrusted(workspace, real)) {
    throw new UntrustedLink(path, linkTarget);
  }
  return location;
}

export function exists(workspace: Workspace, name: string): boolean {
  const { real, brokenLink } = resolveName(workspace, name);
  return brokenLink || statIfPresent(real) !== undefined;
}
