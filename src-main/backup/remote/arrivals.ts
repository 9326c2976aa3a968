// The versions of each incoming file, as git has them.
import { MAX_KEPT_BYTES } from '../../workspace/snapshot.ts';
import { readObjects } from '../objects.ts';
import type { Repository } from '../repository.ts';
import { dropIncoming, type Incoming } from './incoming.ts';
import { readTree, type TreeEntry } from './tree.ts';

const BATCH_BYTES = 16 * 1024 * 1024;
const BATCH_FILES = 500;

export interface Arrival {
  incoming: Incoming;
  entry: TreeEntry;
  base: Buffer | undefined;
  /** Absent if it is too large, or no file. */
  theirs: Buffer | undefined;
}

/** Reads waiting files from git, a few megabytes at a time. One that HEAD no longer has is done with. */
export async function* readArrivals(repository: Repository, all: Incoming[]): AsyncGenerator<Arrival> {
  if (all.length === 0) return;
  const tree = await readTree(repository.git, repository.head);
  const waiting = all.toReversed();
  while (waiting.length > 0) {
    const batch: { incoming: Incoming; entry: TreeEntry }[] = [];
    const ids = new Set<string>();
    for (let bytes = 0; waiting.length > 0 && bytes < BATCH_BYTES && batch.length < BATCH_FILES;) {
      const incoming = waiting.pop() as Incoming;
      const entry = tree.get(incoming.path);
      if (entry) batch.push({ incoming, entry });
      else dropIncoming(repository.workspace, incoming.path);
      if (!entry || entry.bytes > MAX_KEPT_BYTES) continue;
      ids.add(entry.id).add(incoming.baseId ?? entry.id);
      bytes += entry.bytes;
    }
    const blobs = new Map<string | null, Buffer | undefined>();
    for await (const [id, bytes] of readObjects(repository, [...ids])) blobs.set(id, bytes);
    for (const { incoming, entry } of batch)
      yield { incoming, entry, base: blobs.get(incoming.baseId), theirs: blobs.get(entry.id) };
  }
}
