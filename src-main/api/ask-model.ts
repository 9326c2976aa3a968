// One plain request to an agent's model, outside any conversation. It is background work, under its cap.
import { learnConfiguredKeys, learnKeys } from '../agent/known-keys.ts';
import { streamReply, textOf } from '../agent/reply.ts';
import type { Part } from '../agent/transcript.ts';
import type { Spender } from '../automation/spend/record.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Host } from './host.ts';
import { meteredModel, meterFor } from './meter.ts';

export interface Question {
  system: string;
  text: string;
  signal: AbortSignal;
  /** `provider/model`, in place of the agent's own. */
  model?: string;
}

/** Keys are masked both ways. It rejects with `over_budget`, `no_model` or `model_failed`. */
export async function askModel(host: Host, agentId: string, spender: Spender, question: Question) {
  const workspace = host.workspace(agentId);
  await learnConfiguredKeys(workspace, host.secrets);
  const model = await meteredModel(host, workspace, meterFor(host, workspace, spender), question.model);
  learnKeys(workspace, [model.endpoint.apiKey]);
  const parts: Part[] = [];
  const { cutShort, usage } = await streamReply({
    model,
    parts,
    tools: [],
    signal: question.signal,
    prompt: [
      { role: 'system', content: maskKeys(question.system) },
      { role: 'user', content: [{ type: 'text', text: maskKeys(question.text) }] },
    ],
  });
  return { text: maskKeys(textOf(parts)), cutShort, usage };
}
