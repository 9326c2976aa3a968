// Brings incoming files to the disk: through the ledger, against each file as it is at that moment.
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ApusError } from '../../contract/error.ts';
import { removeEmptyParents } from '../../platform/empty-folders.ts';
import { explained } from '../../platform/files.ts';
import { pace } from '../../platform/pace.ts';
import { sha256 } from '../../platform/text.ts';
import { createMany } from '../../workspace/create-many.ts';
import { changeFile, observe } from '../../workspace/ledger.ts';
import { locate, type Location } from '../../workspace/locate.ts';
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { meantToBeEncrypted } from '../filters.ts';
import { readObjects } from '../objects.ts';
import type { Repository } from '../repository.ts';
import { isNotOurs } from '../unreachable.ts';
import { readArrivals, type Arrival } from './arrivals.ts';
import { dropIncoming, listIncoming, updateIncoming, type Incoming } from './incoming.ts';
import { mergeVersions } from './merge-file.ts';
import type { TreeEntry } from './tree.ts';

export const bySync = { author: 'sync' } as const;

// These keep one transaction short.
const GROUP_FILES = 25;
const SMALL_BYTES = 64 * 1024;

const blocked = (why: string) => new ApusError('forbidden', why);

/** Only the very file of that name: not one in another letter case, nor one behind a link. */
export function locateExactly(workspace: Workspace, path: string): Location {
  const location = locate(workspace, path);
  // On macOS git stores accents composed, however the disk spells them.
  const spelt = process.platform === 'darwin' ? location.path.normalize() : location.path;
  if (spelt !== path) throw blocked(`Its name clashes with ${location.path} here. Rename one of them.`);
  if (location.real !== join(workspace.root, location.path))
    throw blocked('Here it is a link, and sync writes through no link.');
  if (isNotOurs(workspace, path)) throw blocked('That place belongs to Apus itself.');
  return location;
}

function checkWritable({ mode, bytes }: TreeEntry): void {
  if (!mode.startsWith('100'))
    throw blocked('It is a link, or a folder with a history of its own, and sync makes neither.');
  if (bytes > MAX_KEPT_BYTES) throw blocked('It is larger than 8 MB. Copy it here by hand if you need it.');
}

function followMode({ real, path }: Location, { mode }: TreeEntry): void {
  const now = statSync(real).mode;
  const isExecutable = mode === '100755';
  if (process.platform === 'win32' || isExecutable === Boolean(now & 0o100)) return;
  explained('save', path, () => chmodSync(real, isExecutable ? now | ((now & 0o444) >> 2) : now & ~0o111));
}

function write(
  workspace: Workspace,
  { incoming, entry, base, theirs }: Arrival,
): 'written' | 'same' | 'conflict' {
  checkWritable(entry);
  if (!theirs) throw blocked('It could not be read from the backup.');
  const { path } = incoming;
  const location = locateExactly(workspace, path);
  const markOf = (bytes: Buffer) => `${entry.id} ${sha256(bytes)}`;
  const merge = (mine: Buffer | undefined) => {
    // Against a deletion here, their edit wins.
    if (!mine) return theirs;
    return markOf(mine) === incoming.merged ? mine : mergeVersions({ path, base, mine, theirs });
  };
  const seen = observe(workspace, location);
  let result = merge(seen?.bytes);
  if (!result) return 'conflict';
  if (result !== theirs) updateIncoming(workspace, { ...incoming, merged: markOf(result) });
  const planned = result;
  const { change } = changeFile(workspace, location, bySync, (current) => {
    result = current?.hash === seen?.hash ? planned : merge(current?.bytes);
    return result ?? current?.bytes ?? null;
  });
  if (!result) return 'conflict';
  followMode(location, entry);
  return change ? 'written' : 'same';
}

async function* inGroups(arrivals: AsyncIterable<Arrival>): AsyncGenerator<Arrival[]> {
  let group: Arrival[] = [];
  for await (const arrival of arrivals) {
    if (group.push(arrival) < GROUP_FILES) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
}

/** The quick way for small files that are new here, as nearly all are at a first sync. */
async function createNew(workspace: Workspace, arrivals: Arrival[]): Promise<Set<string>> {
  const files = arrivals.flatMap(({ incoming: { path, state }, entry: { mode }, theirs: bytes }) => {
    const isPlain = state === 'due' && mode.startsWith('100') && !isNotOurs(workspace, path);
    return isPlain && bytes && bytes.length <= SMALL_BYTES
      ? { path, bytes, mode: mode === '100755' ? 0o777 : 0o666 }
      : [];
  });
  const made = await createMany(workspace, files, bySync);
  workspace.database.transaction(() => made.forEach((path) => dropIncoming(workspace, path)));
  return made;
}

/** Tries every waiting file, conflicts too, as either side may have moved on. Gives those that it wrote. */
export async function applyIncoming(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  const { workspace } = repository;
  const written: string[] = [];
  const waiting = listIncoming(workspace);
  const encrypted = await meantToBeEncrypted(repository, () => waiting.map(({ path }) => path));
  const applyOne = (arrival: Arrival) => {
    const { incoming } = arrival;
    const keepWaiting = (state: Incoming['state'], reason: string | null) => {
      if (state !== incoming.state || reason !== incoming.reason)
        updateIncoming(workspace, { ...incoming, state, reason });
    };
    try {
      if (encrypted.has(incoming.path))
        throw blocked('Your git keeps it encrypted, so check it out with git.');
      const outcome = write(workspace, arrival);
      if (outcome === 'conflict') keepWaiting('conflict', null);
      else dropIncoming(workspace, incoming.path);
      if (outcome === 'written') written.push(incoming.path);
    } catch (error) {
      if (!(error instanceof ApusError) || error.code === 'workspace_missing') throw error;
      keepWaiting('blocked', error.message);
    }
  };
  for await (const group of inGroups(readArrivals(repository, waiting))) {
    signal?.throwIfAborted();
    const made = await createNew(
      workspace,
      group.filter(({ incoming }) => !encrypted.has(incoming.path)),
    );
    for (const arrival of group) {
      if (made.has(arrival.incoming.path)) written.push(arrival.incoming.path);
      else applyOne(arrival);
      await pace();
    }
  }
  return written;
}

/** Deletes each file that is still as its base was. An edited one stays, and the next backup sends it again. */
export async function applyDeletions(
  repository: Repository,
  files: { path: string; baseId: string }[],
): Promise<string[]> {
  const { workspace } = repository;
  const byBase = Map.groupBy(files, ({ baseId }) => baseId);
  const deleted: string[] = [];
  for await (const [id, base] of readObjects(repository, [...byBase.keys()])) {
    for (const { path } of byBase.get(id) ?? []) {
      await pace();
      try {
        const location = locateExactly(workspace, path);
        const { change } = changeFile(workspace, location, bySync, (current) =>
          !current?.bytes || base?.equals(current.bytes) ? null : current.bytes,
        );
        if (change) deleted.push(path);
        removeEmptyParents(workspace.root, location.real);
      } catch (error) {
        // What cannot be deleted, or could not be brought back, is kept like an edit.
        if (!(error instanceof ApusError)) throw error;
      }
    }
  }
  return deleted;
}
