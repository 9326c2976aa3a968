// A conflict is a file whose own version stays on the disk while the other's waits in git, until the owner chooses.
import { ApusError } from '../../contract/error.ts';
import type { Choice, Conflict } from '../../contract/remote.ts';
import { decodeText, isBinary } from '../../platform/text.ts';
import { foldName } from '../../workspace/file-map.ts';
import { changeFile, observe } from '../../workspace/ledger.ts';
import { exists, locate } from '../../workspace/locate.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { backUp } from '../commit.ts';
import { withRepository } from '../repository.ts';
import { bySync, locateExactly } from './apply.ts';
import { readArrivals, type Arrival } from './arrivals.ts';
import { dropIncoming, listIncoming } from './incoming.ts';
import { mergeVersions, nameBeside } from './merge-file.ts';

const versionOf = ({ entry }: Arrival, mine: Snapshot | undefined) => `${entry.id} ${mine?.hash}`;

/** What the file comes to. Undefined for `both`, if the two cannot share one file; or for `mine`, if it is gone. */
function outcome(
  { incoming, base, theirs }: Arrival,
  mine: Buffer | undefined,
  keep: Choice,
): Buffer | undefined {
  const merged = mine && theirs && mergeVersions({ path: incoming.path, base, mine, theirs }, keep);
  return merged ?? { mine, theirs, both: mine ? undefined : theirs }[keep];
}

function sideOf(bytes: Buffer = Buffer.alloc(0)): Conflict['mine'] {
  const text = decodeText(bytes);
  return { text: isBinary(text) ? undefined : text, bytes: bytes.length };
}

export async function listConflicts(workspace: Workspace): Promise<Conflict[]> {
  const waiting = () => listIncoming(workspace).filter(({ state }) => state === 'conflict');
  if (waiting().length === 0) return [];
  return withRepository(workspace, async (repository) => {
    const conflicts: Conflict[] = [];
    for await (const arrival of readArrivals(repository, waiting())) {
      const { path } = arrival.incoming;
      const mine = observe(workspace, locate(workspace, path));
      conflicts.push({
        path,
        mine: sideOf(outcome(arrival, mine?.bytes, 'mine')),
        theirs: sideOf(outcome(arrival, mine?.bytes, 'theirs')),
        version: versionOf(arrival, mine),
      });
    }
    return conflicts;
  });
}

/** Gives the name of the copy, if it made one. */
function writeChoice(
  workspace: Workspace,
  arrival: Arrival,
  keep: Choice,
  version?: string,
): string | undefined {
  const { path, state, reason } = arrival.incoming;
  const { theirs } = arrival;
  if (state === 'blocked' || !theirs) {
    if (keep === 'mine') return undefined;
    throw new ApusError(
      'invalid_input',
      `The other ${path} cannot be written here. ${reason ?? 'Sync again.'}`,
    );
  }
  let needsCopy = false;
  changeFile(workspace, locateExactly(workspace, path), bySync, (mine) => {
    if (version && version !== versionOf(arrival, mine))
      throw new ApusError('conflict', `${path} has changed since you looked. Compare the two again.`);
    const chosen = outcome(arrival, mine?.bytes, keep);
    needsCopy = keep === 'both' && !chosen;
    return chosen ?? mine?.bytes ?? null;
  });
  if (!needsCopy) return undefined;
  const copy = nameBeside(path, (name) => exists(workspace, name));
  changeFile(workspace, locate(workspace, copy), bySync, () => theirs);
  return copy;
}

export async function resolveConflict(workspace: Workspace, name: string, keep: Choice, version?: string) {
  const resolved = await withRepository(workspace, async (repository) => {
    const waiting = listIncoming(workspace).filter(({ state }) => state !== 'due');
    const wanted =
      waiting.find(({ path }) => path === name) ??
      waiting.find(({ path }) => foldName(path) === foldName(name));
    for await (const arrival of readArrivals(repository, wanted ? [wanted] : [])) {
      const copy = writeChoice(workspace, arrival, keep, version);
      dropIncoming(workspace, arrival.incoming.path);
      return { path: arrival.incoming.path, copy };
    }
    throw new ApusError('not_found', `${name} has no conflict. "apus backup conflicts" lists those that do.`);
  });
  await backUp(workspace);
  return resolved;
}
