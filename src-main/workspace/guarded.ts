// The files that the review rules guard, and the links among them. The ledger knows bytes under the name
// where they lie, so whatever a guarded link leads to is guarded too.
import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent } from '../platform/files.ts';
import { isInside, realPath, relativeWithSlashes } from '../platform/paths.ts';
import { foldName, isFactsFile, isMemory, isStanding } from './file-map.ts';
import type { Workspace } from './workspace.ts';

export type Guard = 'standing' | 'memory';

export interface Link {
  path: string;
  /** As the link spells it. */
  target: string;
  /** The place in the workspace that it leads to, if any. */
  leadsTo: string | null;
  guard: Guard;
}

export const isUnder = (folder: string, path: string) => `${path}/`.startsWith(`${folder}/`);

export const entryAt = ({ root }: Workspace, path: string) =>
  ifPresent(() => lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false }));

export function linkAt(workspace: Workspace, path: string): string | undefined {
  return entryAt(workspace, path)?.isSymbolicLink() ? readlinkSync(join(workspace.root, path)) : undefined;
}

function placeLedTo({ root }: Workspace, path: string): string | null {
  const real = realPath(join(root, path));
  return isInside(root, real) ? relativeWithSlashes(root, real) : null;
}

export function knownLinks({ database, id }: Workspace): Link[] {
  return database.all(
    'SELECT path, target, leads_to AS leadsTo, guard FROM links WHERE workspace_id = ?',
    id,
  );
}

export function guardOf(
  workspace: Workspace,
  path: string,
  links = knownLinks(workspace),
): Guard | undefined {
  const isLedTo = (wanted: Guard) =>
    links.some(({ guard, leadsTo }) => guard === wanted && leadsTo && isUnder(leadsTo, path));
  const isLinkedFacts = links.some(
    (link) =>
      link.leadsTo && isUnder(link.leadsTo, path) && isFactsFile(link.path + path.slice(link.leadsTo.length)),
  );
  if (isStanding(path) || foldName(path) === 'cron' || isLedTo('standing') || isLinkedFacts)
    return 'standing';
  return isMemory(path) || isMemory(`${path}/`) || isLedTo('memory') ? 'memory' : undefined;
}

/** Notes what is at `path` now, if it is a guarded link, or that it no longer is one. */
export function rememberLink(workspace: Workspace, path: string): boolean {
  const { database, id } = workspace;
  const guard = guardOf(workspace, path);
  const target = guard && linkAt(workspace, path);
  database.run('DELETE FROM links WHERE workspace_id = ? AND path = ?', id, path);
  if (!target) return false;
  database.run(
    'INSERT INTO links VALUES (?, ?, ?, ?, ?)',
    id,
    path,
    target,
    placeLedTo(workspace, path),
    guard,
  );
  return true;
}

/** Notes which of the workspace's links are guarded. Call it in a transaction. */
export function rememberLinks(workspace: Workspace, paths: string[]): void {
  workspace.database.run('DELETE FROM links WHERE workspace_id = ?', workspace.id);
  // One link can bring another under guard.
  for (let left = paths, count = Infinity; left.length < count;) {
    count = left.length;
    left = left.filter((path) => !rememberLink(workspace, path));
  }
}
