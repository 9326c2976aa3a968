import { afterFirstScreen, call } from '../lib/api.ts';
import { Query } from '../lib/query.svelte.ts';
import { agent } from '../state/agent.svelte.ts';

export const waitingApprovals = () =>
  new Query(async () => {
    const agentId = agent.id;
    await afterFirstScreen;
    return call('waiting.approvals', { agentId });
  }, ['review.changed', 'gateway.changed']);
