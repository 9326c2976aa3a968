// What a request used, and what that costs where the price is known.
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { ModelFacts } from '../../contract/models.ts';
import type { Usage } from '../../contract/usage.ts';
import { tokensOf } from '../shorten.ts';

export type Counted = Usage & { isEstimate?: boolean };

type Request = Record<'prompt' | 'tools' | 'parts', object> & { model: { facts: ModelFacts } };

const LONG_REPLY_TOKENS = 2000;

export function priced(usage: Usage, facts: ModelFacts | undefined): Usage {
  const {
    inputTokens,
    outputTokens,
    cacheReadTokens: cacheRead = 0,
    cacheWriteTokens: cacheWrite = 0,
  } = usage;
  const counts = { input: inputTokens - cacheRead - cacheWrite, output: outputTokens, cacheRead, cacheWrite };
  // Tokens without a price make the sum NaN, and so unknown.
  const millionths = Object.entries(counts).reduce(
    (sum, [kind, count]) => sum + (count && count * (facts?.cost?.[kind as keyof typeof counts] ?? NaN)),
    inputTokens > 0 ? 0 : NaN,
  );
  return Number.isFinite(millionths) ? { ...usage, costUsd: millionths / 1e6 } : usage;
}

export function reportedUsage(
  { usage, providerMetadata }: Extract<LanguageModelV4StreamPart, { type: 'finish' }>,
  facts: ModelFacts,
): Usage {
  const { total: inputTokens = 0, cacheRead = 0, cacheWrite = 0 } = usage.inputTokens;
  const tokens = {
    inputTokens,
    outputTokens: usage.outputTokens.total ?? 0,
    ...(cacheRead > 0 && { cacheReadTokens: cacheRead }),
    ...(cacheWrite > 0 && { cacheWriteTokens: cacheWrite }),
  };
  const costUsd = (providerMetadata?.openrouter?.usage as { cost?: number } | undefined)?.cost;
  return typeof costUsd === 'number' ? { ...tokens, costUsd } : priced(tokens, facts);
}

/** From the size of the text, for a provider that gives no count. */
export function estimatedUsage({ prompt, tools, parts, model }: Request): Counted {
  const tokens = { inputTokens: tokensOf(prompt) + tokensOf(tools), outputTokens: tokensOf(parts) };
  return { ...priced(tokens, model.facts), isEstimate: true };
}

/** What a request is unlikely to pass: half as much again as its prompt seems to be, and a long reply. */
export function allowanceFor(request: Request): Usage {
  const inputTokens = Math.ceil(estimatedUsage(request).inputTokens * 1.5);
  return priced({ inputTokens, outputTokens: LONG_REPLY_TOKENS }, request.model.facts);
}
