// Model providers, by the names that the four products give them.
import { modelFacts, providerPresets } from '../../contract/models.ts';
import type { SourceProvider } from '../source.ts';
import type { SourceConfig } from './config.ts';
import type { SourceFolder } from './folder.ts';
import { keyFrom } from './keys.ts';
import { list, text } from './loose.ts';

const { anthropic, openai, google, openrouter, ollama } = providerPresets;
const compatible = (baseUrl: string) => ({ api: 'openai-completions', baseUrl });

/** Where each is, if the config does not say. */
export const usualProviders = new Map<string, { api: string; baseUrl: string }>(
  Object.entries({
    ...{ anthropic, openai, google, gemini: google, openrouter, ollama },
    groq: compatible('https://api.groq.com/openai/v1'),
    xai: compatible('https://api.x.ai/v1'),
    deepseek: compatible('https://api.deepseek.com/v1'),
    mistral: compatible('https://api.mistral.ai/v1'),
    moonshot: compatible('https://api.moonshot.cn/v1'),
    nvidia: compatible('https://integrate.api.nvidia.com/v1'),
    zhipu: compatible('https://open.bigmodel.cn/api/paas/v4'),
    sakana: compatible('https://api.sakana.ai/v1'),
    shengsuanyun: compatible('https://router.shengsuanyun.com/api/v1'),
  }),
);

export const SIGN_IN =
  'It is a sign-in that belongs to the other product. Connect the model with a key instead.';

/** Those that are set up: some products write every provider they know into the config, blank. */
export function readProviders(folder: SourceFolder, all: SourceConfig): SourceProvider[] {
  return all.entries().flatMap(([name, each]) => {
    const key = keyFrom(folder, each.take('apiKey'), `${each.key.join('.')}.apiKey`);
    const baseUrl = each.text('baseUrl') ?? each.text('apiBase');
    const models = list(each.take('models')).flatMap((model) => modelFacts.safeParse(model).data ?? []);
    const provider = { name, api: each.text('api'), baseUrl, key, models };
    return key || baseUrl || models.length > 0 ? [provider] : [];
  });
}

/** Gives a provider the key that was kept outside the config, unless it has one. */
export function addKey(
  folder: SourceFolder,
  all: SourceProvider[],
  name: string,
  written: unknown,
  where: string,
) {
  const key = keyFrom(folder, written, where);
  const provider = all.find((each) => each.name === name);
  if (key && !provider) all.push({ name, key });
  else if (provider && !provider.key) provider.key = key;
  else if (key && key.value !== provider?.key?.value)
    folder.leaveOut(where, `Apus keeps one key for ${name}.`);
}

const makers = {
  anthropic: /claude/i,
  openai: /^(gpt|o\d)/i,
  gemini: /gemini/i,
  zhipu: /glm/i,
  xai: /grok/i,
};

const aliases = new Map(
  Object.entries({ claude: 'anthropic', gpt: 'openai', glm: 'zhipu', google: 'gemini', 'x-ai': 'xai' }),
);
const unaliased = (name: string | undefined) => aliases.get(name ?? '') ?? name;

/** `provider/model`, for the products that name the two apart, or leave the provider to be guessed. */
export function modelName(written: unknown, named: string | undefined, providers: SourceProvider[]) {
  const model = text(written)?.trim();
  if (!model) return undefined;
  const maker = Object.entries(makers).find(([, pattern]) => pattern.test(model))?.[0];
  const prefix = model.includes('/') ? unaliased(model.split('/')[0]) : undefined;
  const names = providers.map(({ name }) => name);
  const guesses = [prefix, prefix && 'openrouter', maker, 'openrouter'];
  const provider =
    unaliased(named) ?? guesses.find((name) => name && names.includes(name)) ?? names[0] ?? prefix ?? maker;
  if (!provider) return model;
  return `${provider}/${prefix === provider && model !== 'openrouter/auto' ? model.replace(/^[^/]*\//, '') : model}`;
}
