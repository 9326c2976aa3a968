// All that waits for the owner, with its diffs.
import type { FileDiff, Review } from '../contract/history.ts';
import type { Steps } from '../contract/steps.ts';
import { integrityMode } from './integrity.ts';
import { driftsOf, findingEdits, waitingEdits, type Drift } from './outside-edits.ts';
import { diffOf, patchBetween, versionText } from './patch.ts';
import { listProposals, type ProposedWrite } from './proposals.ts';
import { inSlices } from './slices.ts';
import { reading } from './watched.ts';
import type { Workspace } from './workspace.ts';

function linkNote(before: string | null | undefined, after: string | null | undefined): string | undefined {
  if ((before ?? null) === (after ?? null)) return undefined;
  return [before && `Before: a link to ${before}.`, after && `After: a link to ${after}.`]
    .filter(Boolean)
    .join(' ');
}

function proposedDiff(workspace: Workspace, write: ProposedWrite): FileDiff {
  const { path, content, baseHash, hash, link, baseLink } = write;
  const diff =
    hash || !content
      ? diffOf(workspace, path, baseHash, hash)
      : { path, patch: patchBetween(versionText(workspace, baseHash) ?? '', content) };
  return {
    ...diff,
    note: linkNote(baseLink, link) ?? (content === null ? 'It will be deleted.' : diff.note),
  };
}

function driftDiff(workspace: Workspace, { path, baseline, now }: Drift): FileDiff {
  const diff = diffOf(workspace, path, baseline?.hash, now?.hash);
  return { ...diff, note: linkNote(baseline?.link, now?.link) ?? diff.note };
}

function* gather(workspace: Workspace): Steps<Review> {
  const edits = yield* findingEdits(workspace);
  const groups = edits.length > 0 ? driftsOf(workspace, yield* reading(workspace)) : undefined;
  const review: Review = { mode: integrityMode(workspace), outsideEdits: [], proposals: [], changes: [] };
  for (const edit of edits) {
    const files = (groups?.get(edit.name) ?? []).map((drift) => driftDiff(workspace, drift));
    review.outsideEdits.push({ ...edit, files });
    review.changes.push(edit);
    yield;
  }
  for (const { writes, untrusted = false, ...proposal } of listProposals(workspace)) {
    const files: FileDiff[] = [];
    for (const write of writes) {
      files.push(proposedDiff(workspace, write));
      review.changes.push({ id: proposal.id, path: write.path, author: 'agent', at: proposal.at });
      yield;
    }
    review.proposals.push({ ...proposal, flagged: untrusted, files });
  }
  review.changes.sort((one, other) => other.at.localeCompare(one.at) || other.id - one.id);
  return review;
}

export const reviewOf = (workspace: Workspace) => inSlices(gather(workspace));

export async function countWaiting(workspace: Workspace): Promise<number> {
  const edits = await waitingEdits(workspace);
  const sql = 'SELECT count(*) AS count FROM proposals WHERE workspace_id = ?';
  return edits.length + (workspace.database.get<{ count: number }>(sql, workspace.id)?.count ?? 0);
}
