import { indexOf, meaningIfOn } from '../../agent/search.ts';
import { refreshIndex, describeIndex } from '../../memory/search/refresh.ts';
import { searchMemory, toResult } from '../../memory/search/search.ts';
import { checkPresent } from '../../workspace/stage.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

function indexFor(host: Host, agentId: string | undefined) {
  const workspace = host.workspace(agentId);
  checkPresent(workspace);
  return indexOf(workspace, host.agentDatabase(workspace.agent.id));
}

export const handlers: Handlers<'memory'> = {
  async 'memory.search'({ agentId, ...search }, host) {
    const index = indexFor(host, agentId);
    const { found, sought, ...how } = await searchMemory(index, {
      ...search,
      fuse: meaningIfOn(index, host.secrets),
    });
    return { results: found.map((each) => toResult(each, sought)), ...how };
  },
  async 'memory.index'({ agentId, rebuild }, host) {
    const index = indexFor(host, agentId);
    return { read: await refreshIndex(index, { rebuild }), ...(await describeIndex(index.database)) };
  },
};
