// What a provider says of its models.
import * as z from 'zod';
import type { ModelFacts } from '../contract/models.ts';
import { modelFailure, refusalOf } from './model-failure.ts';
import { fetchHere } from './models/fetch-here.ts';
import type { Endpoint } from './providers.ts';

/** Servers differ, and one odd field must not cost the whole list. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const size = maybe(z.int().min(1));
const perMillion = maybe(
  z
    .string()
    .transform((perToken) => Number((Number(perToken) * 1e6).toPrecision(8)))
    .pipe(z.number().min(0)),
);

const usualEntry = z.object({
  id: z.string(),
  created: maybe(z.number()),
  // Anthropic
  max_input_tokens: size,
  max_tokens: size,
  // OpenRouter, vLLM, Groq, Mistral
  context_length: size,
  max_model_len: size,
  context_window: size,
  max_context_length: size,
  architecture: maybe(z.object({ input_modalities: z.array(z.string()) })),
  pricing: maybe(
    z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion,
      input_cache_write: perMillion,
    }),
  ),
});
const usualList = z.object({ data: z.array(usualEntry).nullable() });
const namedList = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      inputTokenLimit: size,
      supportedGenerationMethods: maybe(z.array(z.string())),
    }),
  ),
});
const ollamaModel = z.object({
  model_info: z.record(z.string(), z.unknown()),
  capabilities: maybe(z.array(z.string())),
  parameters: maybe(z.string()),
  thinking: maybe(z.object({ values: z.array(z.unknown()) })),
});
const llamaServer = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
});
const studioList = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
      capabilities: maybe(z.object({ vision: z.boolean() })),
    }),
  ),
});
const notForChat = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|gpt-image|gpt-audio|sora/i;

function headersFor({ api, apiKey }: Endpoint): Record<string, string> {
  if (api === 'anthropic-messages') return { 'anthropic-version': '2023-06-01', 'x-api-key': apiKey };
  if (api === 'google-generative-ai') return { 'x-goog-api-key': apiKey };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

async function ask<Answer>(
  endpoint: Endpoint,
  url: string,
  answer: z.ZodType<Answer>,
  body?: object,
): Promise<Answer> {
  try {
    const response = await fetchHere(url, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: headersFor(endpoint),
      signal: AbortSignal.timeout(15_000),
    });
    if (!response.ok) throw await refusalOf(response);
    const { data } = answer.safeParse(await response.json().catch(() => undefined));
    if (!data)
      throw new Error('it is not a list of models; check the end of the address, which is often /v1');
    return data;
  } catch (error) {
    throw modelFailure(error, endpoint);
  }
}

async function allModels(endpoint: Endpoint): Promise<ModelFacts[]> {
  const { api, baseUrl } = endpoint;
  if (api === 'ollama' || api === 'google-generative-ai') {
    const { models } = await ask(
      endpoint,
      baseUrl + (api === 'ollama' ? '/api/tags' : '/models?pageSize=1000'),
      namedList,
    );
    return models
      .filter((each) => each.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(({ name, inputTokenLimit }) => ({
        id: name.replace(/^models\//, ''),
        contextWindow: inputTokenLimit,
      }));
  }
  // Anthropic gives twenty to a page unless asked for more.
  const isAnthropic = api === 'anthropic-messages';
  const { data } = await ask(endpoint, `${baseUrl}/models${isAnthropic ? '?limit=1000' : ''}`, usualList);
  return (data ?? [])
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .map(({ id, pricing, ...each }) => ({
      id,
      contextWindow:
        each.max_input_tokens ??
        each.context_length ??
        each.max_model_len ??
        each.context_window ??
        each.max_context_length,
      // Only Anthropic needs a limit on each reply; elsewhere, naming the largest takes room from the prompt.
      maxTokens: isAnthropic ? each.max_tokens : undefined,
      input: each.architecture?.input_modalities,
      // Other servers state prices in other units.
      cost:
        api === 'openrouter' && pricing?.prompt !== undefined
          ? {
              input: pricing.prompt,
              output: pricing.completion,
              cacheRead: pricing.input_cache_read,
              cacheWrite: pricing.input_cache_write,
            }
          : undefined,
    }));
}

/** The provider's chat models, newest first where it gives dates. */
export const listModels = async (endpoint: Endpoint) =>
  (await allModels(endpoint)).filter(({ id }) => !notForChat.test(id));

const serverRoot = ({ baseUrl }: Endpoint) => baseUrl.replace(/\/v1$/, '');

const inputOf = (sees: boolean) => (sees ? ['text', 'image'] : ['text']);

/** Undefined if the server is not Ollama. `largest` is what the model was made for; `chosen`, its Modelfile's. */
export async function askOllama(endpoint: Endpoint, id: string) {
  const shown = await ask(endpoint, `${serverRoot(endpoint)}/api/show`, ollamaModel, { model: id }).catch(
    () => undefined,
  );
  if (!shown) return undefined;
  const { model_info: info, capabilities, parameters = '', thinking } = shown;
  const family = String(info['general.architecture']);
  return {
    endpoint: { ...endpoint, api: 'ollama', baseUrl: serverRoot(endpoint) } satisfies Endpoint,
    largest: size.parse(info[`${family}.context_length`]),
    chosen: size.parse(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1])),
    usesTools: capabilities?.includes('tools'),
    thinks: capabilities?.includes('thinking'),
    // An older server names no levels, and has them for this family alone.
    levels: thinking?.values ?? (/^gpt-?oss$/.test(family) ? ['low', 'medium', 'high'] : []),
    input: capabilities && inputOf(capabilities.includes('vision')),
  };
}

/** Empty unless the server is LM Studio. It loads a model on first use, and most often far below its largest size. */
export async function askLmStudio(endpoint: Endpoint, id: string): Promise<Partial<ModelFacts>> {
  const listed = await ask(endpoint, `${serverRoot(endpoint)}/api/v1/models`, studioList).catch(
    () => undefined,
  );
  for (const { key, loaded_instances: loaded, capabilities } of listed?.models ?? []) {
    const instance = loaded.find((each) => each.id === id) ?? (key === id ? loaded[0] : undefined);
    const contextWindow = instance?.config.context_length;
    if (contextWindow) return { contextWindow, ...(capabilities && { input: inputOf(capabilities.vision) }) };
  }
  return {};
}

/** Whatever can be learnt. A server that tells nothing can still be used. */
export async function reportedFacts(endpoint: Endpoint, id: string): Promise<ModelFacts> {
  const listed = (await allModels(endpoint).catch(() => [])).find((each) => each.id === id) ?? { id };
  if (listed.contextWindow || endpoint.api !== 'openai-completions') return listed;
  const llama = await ask(endpoint, `${serverRoot(endpoint)}/props`, llamaServer).catch(() => undefined);
  return { ...listed, contextWindow: llama?.default_generation_settings.n_ctx };
}
