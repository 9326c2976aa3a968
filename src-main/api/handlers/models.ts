import { isDeepStrictEqual } from 'node:util';
import JSON5 from 'json5';
import { findLocalServers, isLocal, localAddress } from '../../agent/local-servers.ts';
import { listModels } from '../../agent/model-list.ts';
import { testConnection } from '../../agent/models/test-turn.ts';
import { fallbacksOf, providerOf, toEndpoint, type Endpoint } from '../../agent/providers.ts';
import { offeredModels } from '../../agent/suggest-model.ts';
import { settingKey } from '../../config/agents.ts';
import { editConfig, type ConfigEdit } from '../../config/edit.ts';
import type { Config, ProviderSettings } from '../../config/schema.ts';
import { readConfigFile } from '../../config/store.ts';
import { buildContext } from '../../context/gather.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { presetOf, providerPresets, type Connection } from '../../contract/models.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { keepSecret } from '../keep-secret.ts';
import {
  keyNameOf,
  listProviders,
  modelsInUse,
  notConnected,
  removeProvider,
  storedProvider,
} from '../manage-providers.ts';

function settingsOf({ provider, baseUrl: given, apiKey: typed }: Connection, host: Host): ProviderSettings {
  const stored = storedProvider(host, provider);
  if (stored && !given) return { ...stored, apiKey: typed || stored.apiKey };
  const preset = presetOf(provider);
  if (!preset && !given) throw notConnected(provider);
  const { api, label, keyPage, baseUrl: usual } = preset ?? providerPresets.local;
  // People often give a server's address without the path of its API.
  const isBare = given && new URL(given).pathname === '/';
  const baseUrl = isBare
    ? new URL(given).origin + new URL(usual).pathname.replace(/\/$/, '')
    : (given ?? (isLocal(provider) ? localAddress(provider) : usual));
  // A stored key goes only to the address that it was stored for.
  const apiKey =
    typed || (stored && (stored.baseUrl ?? preset?.baseUrl) === baseUrl ? stored.apiKey : undefined);
  if (keyPage && !apiKey)
    throw new ApusError('invalid_input', `${label} needs a key. You can make one at ${keyPage}.`);
  return { ...stored, api: preset ? api : (stored?.api ?? api), baseUrl, apiKey };
}

/** The size of the agent's prompt. Onboarding asks before there is a workspace. */
async function promptTokens(host: Host, agentId: string): Promise<number | undefined> {
  try {
    return (await buildContext(host.workspace(agentId), { audience: 'main' })).tokens;
  } catch (error) {
    if (error instanceof ApusError) return undefined;
    throw error;
  }
}

async function modelToTry(host: Host, agentId: string, connection: Connection, endpoint: Endpoint) {
  const { provider } = connection;
  const isSameServer = settingsOf(connection, host).baseUrl === storedProvider(host, provider)?.baseUrl;
  const inUse = isSameServer ? modelsInUse(host, provider) : [];
  const id =
    (inUse.find((each) => each.agentId === agentId) ?? inUse[0])?.id ??
    (await offeredModels(endpoint)).suggested;
  if (id) return id;
  const label = presetOf(provider)?.label ?? provider;
  throw new ApusError(
    'no_model',
    `${label} lists no model to chat with. Add one there, or name one yourself.`,
  );
}

async function tryOut(host: Host, agentId: string, connection: Connection, named?: string) {
  const settings = settingsOf(connection, host);
  const endpoint = await toEndpoint(settings, host.secrets);
  const id = named ?? (await modelToTry(host, agentId, connection, endpoint));
  const model = `${connection.provider}/${id}`;
  const before = settings.models?.find((each) => each.id === id);
  const { api, facts, ...found } = await testConnection(
    model,
    endpoint,
    before ?? { id },
    await promptTokens(host, agentId),
  );
  return { settings, api, facts, before, result: { model, contextTokens: facts.contextWindow, ...found } };
}

export const handlers: Handlers<'models'> = {
  'models.detect': async () => ({ servers: await findLocalServers() }),
  'models.providers': (_, host) => ({ providers: listProviders(host) }),
  async 'models.test'({ provider }, host) {
    if (!storedProvider(host, provider)) throw notConnected(provider);
    return (await tryOut(host, host.agent(undefined).id, { provider })).result;
  },
  'models.remove': ({ provider }, host) => removeProvider(host, provider),
  'models.list': async (connection, host) =>
    offeredModels(await toEndpoint(settingsOf(connection, host), host.secrets)),
  async 'models.available'({ agentId, provider }, host) {
    const agent = host.agent(agentId);
    const asked = Object.entries(host.config().models.providers).filter(
      ([name]) => name === (provider ?? name),
    );
    if (provider !== undefined && asked.length === 0) throw notConnected(provider);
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
  async 'models.connect'({ agentId, model: named, use, ...connection }, host) {
    const agent = host.agent(agentId);
    const { settings, api, facts, before, result } = await tryOut(host, agent.id, connection, named);
    const { id } = facts;
    const { reference, ...kept } = await keepSecret(host, keyNameOf(connection.provider), settings.apiKey);
    const provider = ['models', 'providers', connection.provider];
    const modelKey = settingKey(host.config(), agent, 'model');
    const edits: ConfigEdit[] = [
      [[...provider, 'api'], api],
      [[...provider, 'baseUrl'], settings.baseUrl],
      [[...provider, 'apiKey'], reference],
    ];
    if (use)
      edits.push([
        typeof agent.settings.model === 'object' ? [...modelKey, 'primary'] : modelKey,
        result.model,
      ]);
    if (!isDeepStrictEqual(facts, before ?? { id })) {
      // As written, so that the owner's own keys in the list are kept.
      const file = settings.models?.length
        ? JSON5.parse<Config>(readConfigFile(host.paths.config).text)
        : undefined;
      const written = file?.models.providers[connection.provider]?.models ?? [];
      const models = before
        ? written.map((each) => (each.id === id ? { ...each, ...facts } : each))
        : [...written, facts];
      edits.push([[...provider, 'models'], models]);
    }
    await editConfig(host.paths, edits);
    host.emit({ type: 'config.changed' });
    return { ...result, ...kept };
  },
};
