// Every change to a workspace has an author and keeps the bytes it replaced. All writers go through
// `changeFile`; what did not is recorded as `outside` when it is next seen.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApusError } from '../contract/error.ts';
import type { Change } from '../contract/history.ts';
import { explained, replaceFile, statIfPresent, syncFolder } from '../platform/files.ts';
import { makeFolder } from '../platform/paths.ts';
import { sha256 } from '../platform/text.ts';
import { allOrNothing, prepareToPutBack } from './all-or-nothing.ts';
import { isUnder, knownLinks } from './guarded.ts';
import { intendedBy, noteIntent } from './intents.ts';
import type { Location } from './locate.ts';
import { hasVanished } from './presence.ts';
import { record } from './record-change.ts';
import { isAdopted, keptBytes, knownFile, remember, type Writer } from './records.ts';
import { isHeld, runningCommands, writerOf } from './running-commands.ts';
import { takeSnapshot, type Snapshot } from './snapshot.ts';
import { settle } from './take-back.ts';
import type { Workspace } from './workspace.ts';

const knownHash = (workspace: Workspace, path: string) => knownFile(workspace, path)?.hash;

/** Brings the ledger up to date with one file. Call it in a transaction, so that no write is half done. */
export function catchUp(workspace: Workspace, path: string, now: Snapshot | undefined): Change | undefined {
  const known = knownHash(workspace, path);
  const isFirstLook = !known && !isAdopted(workspace);
  if (known === now?.hash || isFirstLook) return void remember(workspace, path, now);
  if (isHeld(workspace, path)) return undefined;
  const [command] = runningCommands(workspace);
  const by = intendedBy(workspace, path, now?.hash) ?? (command && writerOf(command));
  return record(workspace, path, now, by ?? { author: 'outside' });
}

/** What a name stood for before the running commands began. */
function heldVersion(workspace: Workspace, { path }: Location): Snapshot | undefined {
  const link = knownLinks(workspace).find((each) => each.leadsTo && isUnder(each.path, path));
  const known = knownFile(workspace, link ? `${link.leadsTo}${path.slice(link.path.length)}` : path);
  return known && { hash: known.hash, stamp: undefined, bytes: keptBytes(workspace, known.hash) };
}

/** Reads a file. Whatever a reader is given, the ledger has too, so it can be the base of a merge. */
export function observe(workspace: Workspace, location: Location): Snapshot | undefined {
  if (isHeld(workspace, location.path)) return heldVersion(workspace, location);
  const seen = takeSnapshot(location);
  if (seen?.hash === knownHash(workspace, location.ledgerPath)) return seen;
  // A folder that has gone with its disk has not had its files deleted.
  if (!seen && hasVanished(workspace)) return undefined;
  return workspace.database.transaction(() => {
    if (isHeld(workspace, location.ledgerPath))
      return heldVersion(workspace, { ...location, path: location.ledgerPath });
    const now = takeSnapshot(location);
    catchUp(workspace, location.ledgerPath, now);
    return now;
  });
}

export interface Changed {
  /** Absent if the file was already so. */
  change?: Change;
  before: Snapshot | undefined;
  after: Snapshot | undefined;
}

function putOnDisk(location: Location, after: Snapshot | undefined, isUnmoved: () => boolean): boolean {
  if (after?.bytes) {
    makeFolder(dirname(location.real));
    return replaceFile(location.real, after.bytes, { newMode: after.mode, stillWanted: isUnmoved });
  }
  rmSync(location.real);
  syncFolder(dirname(location.real));
  return true;
}

const MAX_TRIES = 20;

/**
 * The one write. `decide` gets the file as it is now and gives its new bytes, or null to delete it; it runs
 * again if the file moves on meanwhile. The old bytes are committed before the file is touched, and the
 * database's write lock keeps out every other Apus process.
 */
export function changeFile(
  workspace: Workspace,
  location: Location,
  by: Writer,
  decide: (current: Snapshot | undefined) => Buffer | null,
  newMode?: number,
): Changed {
  if (!statIfPresent(workspace.root)) {
    throw new ApusError('workspace_missing', `The workspace ${workspace.agent.workspace} is not there.`);
  }
  const attempt = (): Changed | undefined => {
    const before = takeSnapshot(location);
    if (before?.hash !== knownHash(workspace, location.ledgerPath)) {
      catchUp(workspace, location.ledgerPath, before);
      return undefined;
    }
    if (before && !before.bytes) {
      throw new ApusError(
        'too_large',
        `${location.path} is too large for Apus to keep a copy, so it was left alone.`,
      );
    }
    const bytes = decide(before);
    const after = bytes
      ? { hash: sha256(bytes), stamp: undefined, bytes, mode: before?.mode ?? newMode }
      : undefined;
    if (after?.hash === before?.hash) return { before, after };
    const change = record(workspace, location.ledgerPath, after, by);
    noteIntent(workspace, location.ledgerPath, after?.hash, by);
    prepareToPutBack(location.real, before, after);
    if (putOnDisk(location, after, () => takeSnapshot(location)?.hash === before?.hash))
      return { change, before, after };
    throw new MovedOn();
  };
  return explained('save', location.path, () => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      try {
        if (isHeld(workspace, location.ledgerPath)) settle(workspace, [location.ledgerPath]);
        const changed = allOrNothing(workspace, attempt);
        if (changed) return changed;
      } catch (error) {
        if (!(error instanceof MovedOn)) throw error;
      }
    }
    throw new ApusError(
      'file_failed',
      `Another program keeps changing ${location.path}. Try again in a moment.`,
    );
  });
}

/** Rolls back the record of a write that was overtaken. */
class MovedOn extends Error {}
