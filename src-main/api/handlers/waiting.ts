import { openApprovals } from '../../agent/conversations.ts';
import { turnsLock } from '../../agent/turn-queue.ts';
import type { Output } from '../../contract/procedures.ts';
import { isLocked } from '../../platform/lock.ts';
import { isSetUp } from '../../workspace/stage.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { handlers as channels } from './channels.ts';
import { handlers as history } from './history.ts';
import { handlers as remote } from './remote.ts';

const approvalsOf = (host: Host, id: string) =>
  isLocked(turnsLock(host.paths, id)) ? openApprovals(host.agentDatabase(id)) : [];

export const handlers: Handlers<'waiting'> = {
  'waiting.approvals': ({ agentId }, host) => ({ approvals: approvalsOf(host, host.agent(agentId).id) }),
  async 'waiting.list'(_, host) {
    const waiting: Output<'waiting.list'>['waiting'] = [];
    for (const { agent } of host.workspaces().filter(isSetUp)) {
      const about = { agentId: agent.id };
      const { changes } = await history['review.list'](about, host);
      const { conflicts } = await remote['remote.status'](about, host);
      waiting.push(
        { ...about, kind: 'approval', count: approvalsOf(host, agent.id).length },
        { ...about, kind: 'review', count: new Set(changes.map(({ id }) => id)).size },
        { ...about, kind: 'conflict', count: conflicts.length },
      );
    }
    const { requests } = await channels['pairing.list']({}, host);
    waiting.push({ agentId: host.agent(undefined).id, kind: 'pairing', count: requests.length });
    return { waiting: waiting.filter(({ count }) => count > 0) };
  },
};
