// The one adapter to model providers. Each provider's package loads when it is first used.
import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';
import {
  referencedSecret,
  type AgentSettings,
  type Config,
  type ProviderSettings,
} from '../config/schema.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { providerPresets, type ModelFacts, type ProviderApi } from '../contract/models.ts';
import type { Usage } from '../contract/usage.ts';
import { recent } from '../platform/recent.ts';
import type { Secrets } from '../platform/secrets.ts';
import { fetchHere } from './models/fetch-here.ts';
import type { Counted } from './models/pricing.ts';

/** A provider, with its key in hand. */
export interface Endpoint {
  api: ProviderApi;
  baseUrl: string;
  /** Empty, never undefined: given none, a package would send whatever key the environment has. */
  apiKey: string;
  idleSeconds?: number;
}

/** Every request to a model passes its meter, whoever makes it: a turn, a subagent, a summary or a search. */
export interface Meter {
  /** Rejects if a cap is reached. Otherwise gives the function that ends the request, with what it used. */
  begin(allowance: () => Usage, signal: AbortSignal): Promise<(used?: Counted) => void>;
}

/** `earlier`: only that of the turns before this one. */
export type Refusable = 'tools' | `${'' | 'earlier '}${'files' | 'reasoning'}`;

export interface Model {
  /** `provider/model` */
  name: string;
  endpoint: Endpoint;
  client: Pick<LanguageModelV4, 'doStream'>;
  options?: SharedV4ProviderOptions;
  facts: ModelFacts;
  /** How much it can take in and say in one request. */
  contextTokens: number;
  /** What its server has turned down, and is not sent again. */
  refuses: Set<Refusable>;
  /** Those to try if it fails, each connected only then. */
  fallbacks: (() => Promise<Model>)[];
  meter?: Meter;
}

/** For a model whose size nobody has stated. Too low only makes room early; too high loses a request. */
const cautiousContext: Partial<Record<ProviderApi, number>> = {
  ollama: 16_384,
  'openai-completions': 32_768,
  openrouter: 32_768,
};

async function keyOf(written: string | undefined, secrets: Secrets): Promise<string> {
  const name = referencedSecret(written);
  if (!name) return written ?? '';
  const missing = (code: 'no_model' | 'keychain_unavailable', why: string) =>
    new ApusError(code, `The model's key is missing: the variable ${name} is not set, and ${why}`);
  const key = await secrets.find(name).catch((error: unknown) => {
    throw missing('keychain_unavailable', `the keychain could not be asked. ${toFailure(error).message}`);
  });
  if (!key)
    throw missing(
      'no_model',
      `the keychain does not have it. Enter it again in Settings, or run "apus secrets set ${name}".`,
    );
  return key;
}

/** People give an address with or without the path of its API. */
function apiRoot(api: ProviderApi, address: string): string {
  const root = address.replace(/\/+$/, '');
  if (api === 'ollama') return root.replace(/\/(v1|api)$/, '');
  if (api === 'anthropic-messages' && !root.endsWith('/v1')) return `${root}/v1`;
  return api === 'google-generative-ai' && !/\/v1\w*$/.test(root) ? `${root}/v1beta` : root;
}

export async function toEndpoint(
  { api, baseUrl, apiKey, idleSeconds }: ProviderSettings,
  secrets: Secrets,
): Promise<Endpoint> {
  // Many servers speak this one format, and a guess would send a key to the wrong place.
  const preset =
    api === 'openai-completions'
      ? undefined
      : Object.values(providerPresets).find((each) => each.api === api);
  const address = baseUrl ?? preset?.baseUrl;
  if (!address)
    throw new ApusError(
      'config_invalid',
      "The model's provider has no address (baseUrl). Connect it again in Settings.",
    );
  const key = await keyOf(apiKey, secrets);
  if (/[^\x20-\x7e]/.test(key)) {
    throw new ApusError('invalid_input', 'The key holds a character that no key has. Copy it again.');
  }
  return { api, baseUrl: apiRoot(api, address), apiKey: key, idleSeconds };
}

async function clientOf(endpoint: Endpoint, id: string, contextTokens: number): Promise<Model['client']> {
  const settings = { baseURL: endpoint.baseUrl, apiKey: endpoint.apiKey, fetch: fetchHere };
  switch (endpoint.api) {
    case 'anthropic-messages':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
    case 'openai-responses':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(id);
    case 'google-generative-ai':
      return (await import('@ai-sdk/google')).createGoogle(settings)(id);
    case 'openrouter': {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
      return createOpenRouter({ ...settings, compatibility: 'strict' }).chat(id, {
        usage: { include: true },
      });
    }
    case 'ollama':
      return (await import('./models/ollama.ts')).ollamaClient(endpoint, id, contextTokens);
    case 'openai-completions': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: 'compatible', includeUsage: true })(id);
    }
  }
}

function optionsOf({ api }: Endpoint, { thinking }: ModelFacts): Model['options'] {
  // Left to itself, OpenAI keeps a copy of each conversation.
  if (api === 'openai-responses') return { openai: { store: false } };
  // While a model thinks unseen, these are the only sign that it is still there.
  if (api === 'anthropic-messages') return { anthropic: { includePings: true } };
  // Its package ignores the setting that the others share.
  return api === 'openrouter' && thinking ? { openrouter: { reasoning: { effort: thinking } } } : undefined;
}

/** A package builds its schemas anew for each client, and a client holds nothing of a turn. */
const clients = recent<Model['client']>(4);

export async function connectModel(name: string, endpoint: Endpoint, facts: ModelFacts): Promise<Model> {
  const contextTokens = facts.contextWindow ?? cautiousContext[endpoint.api] ?? 128_000;
  const key = JSON.stringify([endpoint, facts.id, contextTokens]);
  const client = clients.get(key) ?? clients.set(key, await clientOf(endpoint, facts.id, contextTokens));
  const options = optionsOf(endpoint, facts);
  return { name, endpoint, client, options, facts, contextTokens, refuses: new Set(), fallbacks: [] };
}

export const fallbacksOf = ({ model }: AgentSettings): string[] =>
  (typeof model === 'object' && model.fallbacks) || [];

/** Splits `provider/model`; the model's own name may hold more slashes. */
export function providerOf(
  config: Config,
  name: string | undefined,
): { settings: ProviderSettings; id: string } {
  if (!name)
    throw new ApusError(
      'no_model',
      'No model is connected yet. Connect one in Settings, or run "apus onboard".',
    );
  const [provider = '', ...rest] = name.split('/');
  const settings = Object.hasOwn(config.models.providers, provider)
    ? config.models.providers[provider]
    : undefined;
  if (!settings)
    throw new ApusError(
      'no_model',
      `The model is ${name}, but its provider is not connected (models.providers.${provider}). Connect it in Settings.`,
    );
  return { settings, id: rest.join('/') };
}

export async function configuredModel(
  config: Config,
  name: string | undefined,
  secrets: Secrets,
  fallbacks: string[] = [],
  meter?: Meter,
): Promise<Model> {
  const { settings, id } = providerOf(config, name);
  const facts = settings.models?.find((each) => each.id === id) ?? { id };
  const model = await connectModel(name ?? id, await toEndpoint(settings, secrets), facts);
  const others = fallbacks.filter((each) => each !== name);
  return {
    ...model,
    meter,
    fallbacks: others.map((each) => () => configuredModel(config, each, secrets, [], meter)),
  };
}
