import { openApprovals } from '../../agent/sessions.ts';
import { turnsLock } from '../../agent/turn-queue.ts';
import { listIncoming } from '../../backup/remote/incoming.ts';
import type { Output } from '../../contract/procedures.ts';
import { isLocked } from '../../platform/lock.ts';
import { countWaiting } from '../../workspace/review-view.ts';
import { isSetUp } from '../../workspace/stage.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { handlers as channels } from './channels.ts';

const approvalsOf = (host: Host, id: string) =>
  isLocked(turnsLock(host.paths, id)) ? openApprovals(host.agentDatabase(id)) : [];

export const handlers: Handlers<'waiting'> = {
  'waiting.approvals': ({ agentId }, host) => ({ approvals: approvalsOf(host, host.agent(agentId).id) }),
  async 'waiting.list'(_, host) {
    const waiting: Output<'waiting.list'>['waiting'] = [];
    for (const workspace of host.workspaces().filter(isSetUp)) {
      const { agent } = workspace;
      const about = { agentId: agent.id };
      const conflicts = listIncoming(workspace).filter(({ state }) => state === 'conflict');
      waiting.push(
        { ...about, kind: 'approval', count: approvalsOf(host, agent.id).length },
        { ...about, kind: 'review', count: await countWaiting(workspace) },
        { ...about, kind: 'conflict', count: conflicts.length },
      );
    }
    const { requests } = await channels['pairing.list']({}, host);
    waiting.push({ agentId: host.agent(undefined).id, kind: 'pairing', count: requests.length });
    return { waiting: waiting.filter(({ count }) => count > 0) };
  },
};
