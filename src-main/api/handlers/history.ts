import { ApusError } from '../../contract/error.ts';
import type { Change } from '../../contract/history.ts';
import { isLocked, withLock } from '../../platform/lock.ts';
import { approveProposal } from '../../workspace/approve.ts';
import { findChange, listChanges, restoreVersion, undoChange, undoTurn } from '../../workspace/history.ts';
import { answerEdits } from '../../workspace/integrity.ts';
import { resolveName } from '../../workspace/locate.ts';
import { storedEdits } from '../../workspace/outside-edits.ts';
import { diffOf } from '../../workspace/patch.ts';
import { dropProposal, findProposal } from '../../workspace/proposals.ts';
import { reviewOf } from '../../workspace/review-view.ts';
import { inSlices } from '../../workspace/slices.ts';
import { sweep, sweepPaths } from '../../workspace/sweep.ts';
import { changesOfTurn } from '../../workspace/turn-changes.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { finishRitual } from '../finish-ritual.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { present } from '../set-up.ts';

async function answerProposal(
  host: Host,
  workspace: Workspace,
  id: number,
  approve: boolean,
): Promise<Change[]> {
  const { writes, turnId, ritualTimezone } = findProposal(workspace, id);
  if (!approve) return (dropProposal(workspace, id), []);
  if (!ritualTimezone) return approveProposal(workspace, id);
  const texts = writes.map((write) => ({ ...write, content: write.content ?? '' }));
  return finishRitual(host, workspace, texts, ritualTimezone, { author: 'agent', turnId });
}

/** The lock makes a second answer, from a double click or another process, find nothing waiting. */
function decide(host: Host, agentId: string | undefined, ids: number[], approve: boolean) {
  const workspace = present(host.workspace(agentId));
  return withLock(host.paths.lock(`review-${workspace.id}`), async () => {
    const edits = new Set(storedEdits(workspace).map(({ id }) => id));
    const sorted = [...new Set(ids)].sort((one, other) => one - other);
    const editIds = sorted.filter((id) => edits.has(id));
    const failures: string[] = [];
    try {
      const changes = editIds.length > 0 ? await answerEdits(workspace, editIds, approve) : [];
      for (const id of sorted.filter((each) => !edits.has(each))) {
        try {
          changes.push(...(await answerProposal(host, workspace, id, approve)));
        } catch (error) {
          if (sorted.length === 1 || !(error instanceof ApusError)) throw error;
          failures.push(`Proposal ${id}: ${error.message}`);
        }
      }
      if (failures.length === 0) return { changes };
      const done = `${sorted.length - failures.length} of ${sorted.length} were answered.`;
      throw new ApusError('conflict', [done, ...failures].join(' '));
    } finally {
      host.emit({ type: 'review.changed', agentId: workspace.agent.id });
    }
  });
}

export const handlers: Handlers<'history'> = {
  async 'history.list'({ agentId, path: name, ...page }, host) {
    const workspace = present(host.workspace(agentId));
    const path = name && resolveName(workspace, name).ledgerPath;
    // With no watcher at work, this is the first sight of what changed outside.
    if (path) await sweepPaths(workspace, [path]);
    else if (!isLocked(host.paths.lock('keeper'))) await sweep(workspace);
    return { changes: await inSlices(listChanges(workspace, { path, ...page })) };
  },
  'history.diff'({ agentId, id }, host) {
    const workspace = host.workspace(agentId);
    const { path, before_hash, after_hash } = findChange(workspace, id);
    return diffOf(workspace, path, before_hash, after_hash);
  },
  'history.ofTurn': ({ agentId, turnId, limit }, host) =>
    inSlices(changesOfTurn(host.workspace(agentId), turnId, limit)),
  'history.restore': ({ agentId, id }, host) => ({
    changes: restoreVersion(present(host.workspace(agentId)), id),
  }),
  'history.undo': ({ agentId, id }, host) => ({ changes: undoChange(present(host.workspace(agentId)), id) }),
  'history.undoTurn': ({ agentId, turnId }, host) => ({
    changes: undoTurn(present(host.workspace(agentId)), turnId),
  }),
  'review.list': ({ agentId }, host) => reviewOf(host.workspace(agentId)),
  'review.decide': ({ agentId, id, approve }, host) => decide(host, agentId, [id], approve),
  'review.decideMany': ({ agentId, ids, approve }, host) => decide(host, agentId, ids, approve),
};
