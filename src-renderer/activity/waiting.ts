import { call } from '../lib/api.ts';
import { Query } from '../lib/query.svelte.ts';
import { agent } from '../state/agent.svelte.ts';

export const waitingApprovals = () =>
  new Query(() => call('waiting.approvals', { agentId: agent.id }), ['review.changed', 'gateway.changed']);
