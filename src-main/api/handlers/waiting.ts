import type { Output } from '../../contract/procedures.ts';
import { isSetUp } from '../../workspace/stage.ts';
import type { Handlers } from '../handler.ts';
import { handlers as channels } from './channels.ts';
import { handlers as history } from './history.ts';
import { handlers as remote } from './remote.ts';

export const handlers: Handlers<'waiting'> = {
  async 'waiting.list'(_, host) {
    const waiting: Output<'waiting.list'>['waiting'] = [];
    for (const { agent } of host.workspaces().filter(isSetUp)) {
      const about = { agentId: agent.id };
      const { changes } = await history['review.list'](about, host);
      const { conflicts } = await remote['remote.status'](about, host);
      waiting.push(
        { ...about, kind: 'review', count: new Set(changes.map(({ id }) => id)).size },
        { ...about, kind: 'conflict', count: conflicts.length },
      );
    }
    const { requests } = await channels['pairing.list']({}, host);
    waiting.push({ agentId: host.agent(undefined).id, kind: 'pairing', count: requests.length });
    return { waiting: waiting.filter(({ count }) => count > 0) };
  },
};
