import * as z from 'zod';
import { forAgent, nothing, procedure } from './common.ts';

export const providerApi = z.enum([
  'openai-completions',
  'openai-responses',
  'anthropic-messages',
  'google-generative-ai',
  'openrouter',
  'ollama',
]);
export type ProviderApi = z.infer<typeof providerApi>;

export const webAddress = z.url({
  protocol: /^https?$/,
  error: 'use an address that starts with http:// or https://',
});

/** What onboarding offers. Each key is the provider's name in the config. */
export const providerPresets = {
  anthropic: {
    label: 'Anthropic',
    api: 'anthropic-messages',
    baseUrl: 'https://api.anthropic.com/v1',
    keyPage: 'https://console.anthropic.com/settings/keys',
  },
  openai: {
    label: 'OpenAI',
    api: 'openai-responses',
    baseUrl: 'https://api.openai.com/v1',
    keyPage: 'https://platform.openai.com/api-keys',
  },
  google: {
    label: 'Google',
    api: 'google-generative-ai',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyPage: 'https://aistudio.google.com/apikey',
  },
  openrouter: {
    label: 'OpenRouter',
    api: 'openrouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyPage: 'https://openrouter.ai/settings/keys',
  },
  ollama: { label: 'Ollama', api: 'ollama', baseUrl: 'http://127.0.0.1:11434', keyPage: undefined },
  lmstudio: {
    label: 'LM Studio',
    api: 'openai-completions',
    baseUrl: 'http://127.0.0.1:1234/v1',
    keyPage: undefined,
  },
  local: {
    label: 'OpenAI-compatible',
    api: 'openai-completions',
    baseUrl: 'http://127.0.0.1:11434/v1',
    keyPage: undefined,
  },
} as const satisfies Record<string, { label: string; api: ProviderApi; baseUrl: string; keyPage?: string }>;
export type ProviderPreset = keyof typeof providerPresets;
export const presetNames = Object.keys(providerPresets) as ProviderPreset[];
export const presetOf = (name: string) =>
  Object.hasOwn(providerPresets, name) ? providerPresets[name as ProviderPreset] : undefined;

/** A bare "sk-" is left out: many providers use it, and a guess would send the key to the wrong one. */
const keyStarts: [RegExp, ProviderPreset][] = [
  [/^sk-ant-/, 'anthropic'],
  [/^sk-or-/, 'openrouter'],
  [/^sk-(proj|svcacct)-/, 'openai'],
  [/^(AIza|AQ\.)/, 'google'],
];
export const providerOfKey = (key: string) => keyStarts.find(([start]) => start.test(key.trim()))?.[1];

const price = z.number().min(0);
/** What is known of one model. Connecting fills in what the provider reports. */
export const modelFacts = z.object({
  id: z.string(),
  contextWindow: z.int().min(1).optional(),
  maxTokens: z.int().min(1).optional(),
  /** What it can take in, such as `text` and `image`. */
  input: z.array(z.string()).optional(),
  /** How hard it reasons. Omitted: as its provider sees fit. */
  thinking: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh']).optional(),
  /** US dollars for a million tokens. */
  cost: z.object({ input: price, output: price, cacheRead: price, cacheWrite: price }).partial().optional(),
});
export type ModelFacts = z.infer<typeof modelFacts>;

const connection = z.object({
  /** A preset, a provider in the config, or with `baseUrl` a new name for an OpenAI-compatible server. */
  provider: z.string().regex(/^[^/\s_][^/]{0,63}$/, 'give the name of a provider, such as anthropic'),
  /** Omitted: the one in the config, or else the preset's. */
  baseUrl: z.string().trim().pipe(webAddress).optional(),
  /** The key itself, or `${VARIABLE}`. Omitted: the key already stored for this address, if any. */
  apiKey: z.string().trim().optional(),
});
export type Connection = z.infer<typeof connection>;

/** `suggested` is the one that connecting picks if none is named. */
const offered = z.object({ models: z.array(z.string()), suggested: z.string().optional() });

const localServer = offered.extend({ provider: z.enum(['ollama', 'lmstudio']), baseUrl: z.string() });
export type LocalServer = z.infer<typeof localServer>;

const connectedProvider = z.object({
  name: z.string(),
  label: z.string(),
  host: z.string().optional(),
  /** Where its key is. `file`: written out in the config. */
  key: z.enum(['keychain', 'variable', 'run', 'file', 'missing', 'none']),
  /** The agents that think with it, or have it as a stand-in. */
  usedBy: z.array(z.string()),
});
export type ConnectedProvider = z.infer<typeof connectedProvider>;

export const keyPlaces: Record<ConnectedProvider['key'], string> = {
  keychain: 'Your key is in this computer’s keychain.',
  variable: 'Your key is read from a variable.',
  run: 'Your key is kept only until Apus quits.',
  file: 'Your key is written in the settings file. Replace it to move it to the keychain.',
  missing: 'Its key was not found.',
  none: 'It has no key.',
};

const tested = z.object({
  model: z.string(),
  reply: z.string(),
  /** Whether it called the test's tool. */
  usesTools: z.boolean(),
  /** Omitted where the provider does not say. */
  contextTokens: z.number().optional(),
  /** What the test found that this model cannot do. */
  warnings: z.array(z.string()),
});
const byProvider = z.object({ provider: z.string() });

export const modelProcedures = {
  /** The Ollama and LM Studio that are running on this computer. */
  'models.detect': procedure(nothing, z.object({ servers: z.array(localServer) })),
  /** From the config alone: no provider is asked, and no key is given. */
  'models.providers': procedure(nothing, z.object({ providers: z.array(connectedProvider) })),
  /** Runs a test turn, and changes nothing. */
  'models.test': procedure(byProvider, tested),
  /** Takes it out of the config and of each agent's models, and deletes the key that Apus stored for it. */
  'models.remove': procedure(byProvider, z.object({ notice: z.string().optional() })),
  /** Asks the provider which models it has. */
  'models.list': procedure(connection, offered),
  /** Asks each provider in the config, or just one. One that fails has an `error` and does not hide the rest. */
  'models.available': procedure(
    forAgent.extend({ provider: z.string().optional() }),
    z.object({
      primary: z.string().optional(),
      fallbacks: z.array(z.string()),
      providers: z.array(
        z.object({ name: z.string(), models: z.array(modelFacts), error: z.string().optional() }),
      ),
    }),
  ),
  /** The models to try, in order, when the agent's own fails. */
  'models.fallbacks': procedure(forAgent, z.object({ fallbacks: z.array(z.string()) })),
  'models.setFallbacks': procedure(
    forAgent.extend({ fallbacks: z.array(z.string().trim()) }),
    z.object({ fallbacks: z.array(z.string()) }),
  ),
  /** Runs a test turn, and only if it works stores the key and makes this the agent's model. */
  'models.connect': procedure(
    connection.extend({
      ...forAgent.shape,
      /** Omitted: the provider's model that is in use, or else the suggested one. */
      model: z.string().trim().min(1, 'choose a model').optional(),
      /** False: only the provider and its key are saved. */
      use: z.boolean().default(true),
    }),
    tested.extend({
      /** `run`: there is no keychain, so the key lasts only while Apus runs; `notice` says what to do. */
      keyKeptIn: z.enum(['keychain', 'variable', 'run', 'none']),
      notice: z.string().optional(),
    }),
  ),
};
