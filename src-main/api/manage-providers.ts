// The providers in the config: where each one's key is, who uses it, and taking one out.
import { fallbacksOf } from '../agent/providers.ts';
import { textSettings } from '../backup/leaks/known.ts';
import { editConfig, type ConfigEdit } from '../config/edit.ts';
import { referencedSecret, type AgentSettings, type ProviderSettings } from '../config/schema.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { presetOf, type ConnectedProvider } from '../contract/models.ts';
import { isStored } from '../platform/secrets.ts';
import type { Host } from './host.ts';

/** Two providers never get the same name, so neither can be sent the other's key. */
export const keyNameOf = (provider: string) =>
  `APUS_KEY_${provider.replace(/[^a-z0-9]/g, (other) => `_${other.charCodeAt(0)}_`).toUpperCase()}`;

export function storedProvider(host: Host, name: string): ProviderSettings | undefined {
  const { providers } = host.config().models;
  return Object.hasOwn(providers, name) ? providers[name] : undefined;
}

export const notConnected = (name: string) =>
  new ApusError('not_found', `No provider "${name}" is connected. Connect it with "apus onboard".`);

const chainOf = (settings: AgentSettings): string[] =>
  [
    typeof settings.model === 'object' ? settings.model.primary : settings.model,
    ...fallbacksOf(settings),
  ].filter((name) => name !== undefined);

/** The provider's models that agents name, without its prefix. */
export const modelsInUse = (host: Host, provider: string) =>
  host
    .agents()
    .flatMap(({ id, settings }) => chainOf(settings).map((name) => ({ agentId: id, name })))
    .filter(({ name }) => name.startsWith(`${provider}/`))
    .map(({ agentId, name }) => ({ agentId, id: name.slice(provider.length + 1) }));

/** Without asking the keychain, which may be locked. */
function keyPlace(host: Host, apiKey: string | undefined): ConnectedProvider['key'] {
  const name = referencedSecret(apiKey);
  if (!name) return apiKey ? 'file' : 'none';
  if (host.secrets.held.has(name)) return 'run';
  if (process.env[name]?.trim()) return 'variable';
  return isStored(host.paths, name) ? 'keychain' : 'missing';
}

export const listProviders = (host: Host): ConnectedProvider[] =>
  Object.entries(host.config().models.providers).map(([name, { baseUrl, apiKey }]) => ({
    name,
    label: presetOf(name)?.label ?? name,
    // The rest of an address can hold a key.
    host: baseUrl && new URL(baseUrl).host,
    key: keyPlace(host, apiKey),
    usedBy: [...new Set(modelsInUse(host, name).map(({ agentId }) => agentId))],
  }));

/** An agent that used it moves to its next stand-in, or is left without a model. */
export async function removeProvider(host: Host, provider: string): Promise<{ notice?: string }> {
  const stored = storedProvider(host, provider);
  if (!stored) throw notConnected(provider);
  const isIts = (model: string) => model.startsWith(`${provider}/`);
  function without(key: string[], settings: AgentSettings): ConfigEdit[] {
    if (!chainOf(settings).some(isIts)) return [];
    const [primary, ...fallbacks] = chainOf(settings).filter((model) => !isIts(model));
    return [[['agents', ...key, 'model'], fallbacks.length > 0 ? { primary, fallbacks } : primary]];
  }
  const { defaults, entries } = host.config().agents;
  await editConfig(host.paths, [
    [['models', 'providers', provider], undefined],
    ...without(['defaults'], defaults),
    ...Object.entries(entries).flatMap(([id, entry]) => without(['entries', id], entry)),
  ]);
  host.emit({ type: 'config.changed' });

  const left = textSettings(host.config());
  const notices = left
    .filter(([setting, text]) => setting === 'model' && isIts(text))
    .map(([, model]) => `A memory setting still names ${model}. Change that in the settings file.`);
  // A secret that the owner named is theirs, and may serve elsewhere.
  const name = keyNameOf(provider);
  if (referencedSecret(stored.apiKey) === name && !left.some(([, text]) => text.includes(`\${${name}}`))) {
    host.secrets.held.delete(name);
    try {
      if (isStored(host.paths, name)) await host.secrets.remove(name);
    } catch (error) {
      notices.push(`Its key is still in the keychain, as ${name}. ${toFailure(error).message}`);
    }
  }
  return { notice: notices.join(' ') || undefined };
}
