import { isDeepStrictEqual } from 'node:util';
import JSON5 from 'json5';
import { listModels } from '../../agent/model-list.ts';
import { testConnection } from '../../agent/models/test-turn.ts';
import { fallbacksOf, providerOf, toEndpoint } from '../../agent/providers.ts';
import { settingKey } from '../../config/agents.ts';
import { editConfig, type ConfigEdit } from '../../config/edit.ts';
import type { Config, ProviderSettings } from '../../config/schema.ts';
import { readConfigFile } from '../../config/store.ts';
import { buildContext } from '../../context/gather.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { providerPresets, type Connection } from '../../contract/models.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { keepSecret } from '../keep-secret.ts';

function settingsOf({ provider, baseUrl: given, apiKey: typed }: Connection, host: Host): ProviderSettings {
  const { api, label, keyPage, baseUrl: usual } = providerPresets[provider];
  // People often give a server's address without the path of its API.
  const isBare = given && new URL(given).pathname === '/';
  const baseUrl = isBare
    ? new URL(given).origin + new URL(usual).pathname.replace(/\/$/, '')
    : (given ?? usual);
  const stored = host.config().models.providers[provider];
  // A stored key goes only to the address that it was stored for.
  const apiKey = typed || (stored && (stored.baseUrl ?? usual) === baseUrl ? stored.apiKey : undefined);
  if (keyPage && !apiKey)
    throw new ApusError('invalid_input', `${label} needs a key. You can make one at ${keyPage}.`);
  return { ...stored, api, baseUrl, apiKey };
}

/** The size of the agent's prompt. Onboarding asks before there is a workspace. */
function promptTokens(host: Host, agentId: string): number | undefined {
  try {
    return buildContext(host.workspace(agentId), { audience: 'main' }).tokens;
  } catch (error) {
    if (error instanceof ApusError) return undefined;
    throw error;
  }
}

export const handlers: Handlers<'models'> = {
  async 'models.list'(connection, host) {
    const models = await listModels(await toEndpoint(settingsOf(connection, host), host.secrets));
    return { models: models.map(({ id }) => id) };
  },
  async 'models.available'({ agentId, provider }, host) {
    const agent = host.agent(agentId);
    const asked = Object.entries(host.config().models.providers).filter(
      ([name]) => name === (provider ?? name),
    );
    if (provider !== undefined && asked.length === 0)
      throw new ApusError(
        'not_found',
        `No provider "${provider}" is connected. Connect it with "apus onboard".`,
      );
    const providers = asked.map(async ([name, settings]) => {
      try {
        const models = await listModels(await toEndpoint(settings, host.secrets));
        return {
          name,
          models: models.map((each) => ({ ...each, ...settings.models?.find(({ id }) => id === each.id) })),
        };
      } catch (error) {
        return { name, models: [], error: toFailure(error).message };
      }
    });
    return {
      primary: agent.model,
      fallbacks: fallbacksOf(agent.settings),
      providers: await Promise.all(providers),
    };
  },
  'models.fallbacks': ({ agentId }, host) => ({ fallbacks: fallbacksOf(host.agent(agentId).settings) }),
  async 'models.setFallbacks'({ agentId, fallbacks }, host) {
    const agent = host.agent(agentId);
    for (const name of [agent.model, ...fallbacks]) {
      if (!providerOf(host.config(), name).id)
        throw new ApusError('invalid_input', `Write "${name}" as provider/model, such as ollama/qwen3.`);
    }
    await editConfig(host.paths, [
      [settingKey(host.config(), agent, 'model'), { primary: agent.model, fallbacks }],
    ]);
    return { fallbacks };
  },
  async 'models.connect'({ agentId, model: id, ...connection }, host) {
    const agent = host.agent(agentId);
    const settings = settingsOf(connection, host);
    const model = `${connection.provider}/${id}`;
    const { models: known = [] } = settings;
    const before = known.find((each) => each.id === id);
    const endpoint = await toEndpoint(settings, host.secrets);
    const { api, facts, ...found } = await testConnection(
      model,
      endpoint,
      before ?? { id },
      promptTokens(host, agent.id),
    );
    const { reference, ...kept } = await keepSecret(
      host,
      `APUS_KEY_${connection.provider.toUpperCase()}`,
      settings.apiKey,
    );
    const provider = ['models', 'providers', connection.provider];
    const modelKey = settingKey(host.config(), agent, 'model');
    const edits: ConfigEdit[] = [
      [[...provider, 'api'], api],
      [[...provider, 'baseUrl'], settings.baseUrl],
      [[...provider, 'apiKey'], reference],
      [typeof agent.settings.model === 'object' ? [...modelKey, 'primary'] : modelKey, model],
    ];
    if (!isDeepStrictEqual(facts, before ?? { id })) {
      // As written, so that the owner's own keys in the list are kept.
      const file = known.length > 0 ? JSON5.parse<Config>(readConfigFile(host.paths.config).text) : undefined;
      const written = file?.models.providers[connection.provider]?.models ?? [];
      const models = before
        ? written.map((each) => (each.id === id ? { ...each, ...facts } : each))
        : [...written, facts];
      edits.push([[...provider, 'models'], models]);
    }
    await editConfig(host.paths, edits);
    return { model, contextTokens: facts.contextWindow, ...found, ...kept };
  },
};
