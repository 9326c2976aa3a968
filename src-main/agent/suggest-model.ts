// Picks a model for someone who knows no model's name. It goes by families, since names change every few months.
import { askOllama, listModels } from './model-list.ts';
import type { Endpoint } from './providers.ts';

/** Best first: each maker's everyday model, never its dearest, and then open families that call tools well. */
const families = [
  /(^|\/)claude-sonnet-[\d.-]+$/,
  /(^|\/)gpt-\d[\d.]*$/,
  /(^|\/)gemini-[\d.]+-flash$/,
  /sonnet|gemini-.*flash/,
  /qwen-?[3-9]|gpt-oss|gemma-?[4-9]/i,
  /llama-?(3\.[1-9]|[4-9])|qwen|mistral|ministral|granite|deepseek|glm/i,
];
/** Ollama's "cloud" models are listed among its own, but run elsewhere. */
const lastResort = /[:-]cloud$|guard|ocr|rerank|minilm|\bbge\b|[:-](base|image|audio|live)\b/i;
const MAX_ASKED = 8;

function rankOf(id: string): number {
  if (lastResort.test(id)) return families.length + 1;
  const rank = families.findIndex((family) => family.test(id));
  return rank < 0 ? families.length : rank;
}

/** 4.5 for both "sonnet-4-5-20250929" and "gpt-4.5". */
const versionOf = (id: string) => Number(/\d+([.-]\d(?!\d))?/.exec(id)?.[0].replace('-', '.') ?? 0);

/** Within a hosted family the highest version leads. Otherwise the provider's order, newest first, stays. */
export const bestFirst = (ids: string[]) =>
  [...new Set(ids)].sort(
    (one, other) => rankOf(one) - rankOf(other) || (rankOf(one) < 3 ? versionOf(other) - versionOf(one) : 0),
  );

export async function offeredModels(endpoint: Endpoint): Promise<{ models: string[]; suggested?: string }> {
  const models = (await listModels(endpoint)).map(({ id }) => id);
  const ranked = bestFirst(models);
  if (endpoint.api !== 'ollama') return { models, suggested: ranked[0] };
  const likely = ranked.filter((id) => !lastResort.test(id)).slice(0, MAX_ASKED);
  const shown = await Promise.all(likely.map((id) => askOllama(endpoint, id)));
  return { models, suggested: likely.find((_, at) => shown[at]?.usesTools) ?? ranked[0] };
}
