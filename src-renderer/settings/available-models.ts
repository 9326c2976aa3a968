import { call } from '../lib/api.ts';
import { agent } from '../state/agent.svelte.ts';

/** Each as provider/model. If they cannot be listed, a name can still be typed. */
export async function availableModels(): Promise<string[]> {
  const answer = await call('models.available', { agentId: agent.id }).catch(() => undefined);
  return [
    ...new Set(answer?.providers.flatMap(({ name, models }) => models.map(({ id }) => `${name}/${id}`))),
  ];
}
