// The agent's deletions and moves, under the review rules.
import { ApusError } from '../contract/error.ts';
import { decodeText, isBinary } from '../platform/text.ts';
import { changeFile, observe } from './ledger.ts';
import { locate, type Location } from './locate.ts';
import { propose, type ProposedWrite } from './proposals.ts';
import type { Writer } from './records.ts';
import { dropsMostOfMemory, leadsToStanding, reviewReasons } from './review-rules.ts';
import { checkNotLinked, notFound } from './text-files.ts';
import type { Workspace } from './workspace.ts';

type Agent = Writer & { turnId: string };

/** Whether it was done, or waits for the owner. */
export type Outcome = 'done' | 'proposed';

function source(workspace: Workspace, name: string) {
  const location = locate(workspace, name);
  checkNotLinked(workspace, location);
  const { bytes, hash, mode } = observe(workspace, location) ?? {};
  if (!hash) throw notFound(location.path);
  if (!bytes) {
    throw new ApusError(
      'too_large',
      `${location.path} is too large for Apus to keep a copy, so it was left alone.`,
    );
  }
  const text = decodeText(bytes);
  const reason = leadsToStanding(workspace, location)
    ? reviewReasons.standing
    : dropsMostOfMemory(location, text, '') && reviewReasons.memory;
  const removal: ProposedWrite = { path: location.path, content: null, baseHash: hash };
  return { location, bytes, hash, mode, text, reason, removal };
}

function offer(workspace: Workspace, by: Agent, reason: string, writes: ProposedWrite[]): Outcome {
  propose(workspace, { turnId: by.turnId, untrusted: by.untrusted, reason, writes, ritualTimezone: null });
  return 'proposed';
}

function remove(workspace: Workspace, location: Location, hash: string, by: Agent): Outcome {
  changeFile(workspace, location, by, (current) => {
    if (!current || current.hash === hash) return null;
    throw new ApusError(
      'conflict',
      `${location.path} has just changed, so it was not removed. Look at it again.`,
    );
  });
  return 'done';
}

export function deleteOrPropose(workspace: Workspace, name: string, by: Agent): Outcome {
  const { location, hash, reason, removal } = source(workspace, name);
  return reason ? offer(workspace, by, reason, [removal]) : remove(workspace, location, hash, by);
}

/** Moves one file, and never over another. */
export function moveOrPropose(workspace: Workspace, from: string, to: string, by: Agent): Outcome {
  const { location, bytes, hash, mode, text, removal, ...rest } = source(workspace, from);
  const target = locate(workspace, to);
  const taken = new ApusError('conflict', `${target.path} already exists, so nothing was moved.`);
  if (observe(workspace, target)) throw taken;
  const reason = leadsToStanding(workspace, target) ? reviewReasons.standing : rest.reason;
  if (reason) {
    const arrival = { path: target.path, content: isBinary(text) ? '' : text, baseHash: null, hash, mode };
    return offer(workspace, by, reason, [arrival, removal]);
  }
  const arrive = (current: unknown) => {
    if (current) throw taken;
    return bytes;
  };
  changeFile(workspace, target, by, arrive, mode);
  return remove(workspace, location, hash, by);
}
