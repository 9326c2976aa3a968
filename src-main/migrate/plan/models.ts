// Model providers. One that is connected here is never changed, and its key goes to no other address.
import { providerApi } from '../../contract/models.ts';
import { mapTexts } from '../../platform/masking.ts';
import { withoutAbsent } from '../read/loose.ts';
import { usualProviders } from '../read/providers.ts';
import { itemsOf } from '../records.ts';
import type { Settings, SourceProvider } from '../source.ts';
import type { Planning } from './planning.ts';
import type { Setting } from './settings.ts';

const providerOf = (model: string) => model.split('/')[0] ?? '';
const originOf = (address = '') => URL.parse(address)?.origin;

function modelsIn(settings: Settings): string[] {
  const names: string[] = [];
  mapTexts(settings.model, (name) => (names.push(name), name));
  return names;
}

/** `withOurNames` gives an agent's settings with each model under its provider's name here. */
export function planProviders(planning: Planning) {
  const { site, source, record } = planning;
  const used = new Set(
    [source.defaults, ...source.agents.map(({ settings }) => settings)].flatMap(modelsIn).map(providerOf),
  );
  const unlisted = [...used].filter((name) => !source.providers.some((each) => each.name === name));
  const names = new Map<string, string>();

  const settings = [...source.providers, ...unlisted.map((name): SourceProvider => ({ name }))].flatMap(
    (each): Setting[] => {
      const skip = (reason: string) => (planning.skip(`Model provider "${each.name}"`, reason), []);
      const usual = usualProviders.get(each.name);
      const baseUrl = each.baseUrl ?? usual?.baseUrl;
      const isUsual = !!usual && originOf(baseUrl) === originOf(usual.baseUrl);
      // Behind another address, only the common protocol can be counted on.
      const api =
        each.api ?? (isUsual || each.name !== 'openai' ? usual?.api : undefined) ?? 'openai-completions';
      const variable = `${each.name === 'google' ? 'GEMINI' : each.name}_API_KEY`
        .toUpperCase()
        .replace(/\W+/g, '_')
        .replace(/^\d/, '_$&');
      const needsKey = isUsual && api !== 'ollama';
      const key =
        each.key ??
        (source.variables.has(variable) || (needsKey && used.has(each.name)) ? { variable } : undefined);
      if (needsKey && !key) return skip('It has no key, and no agent uses it.');
      if (!baseUrl || !providerApi.safeParse(api).success) {
        // Its key still comes over, by name, for when it is connected by hand.
        if (key?.value && !source.variables.has(variable)) source.variables.set(variable, key.value);
        return skip(
          baseUrl
            ? `Apus does not speak its protocol (${api}).`
            : 'Apus does not know its address. Connect it in Settings.',
        );
      }

      const isOurs = (name: string) =>
        itemsOf(site, record.id, 'setting', `models.providers.${name}`).earlier.size > 0;
      const here = site.config().models.providers[each.name];
      const other = `${each.name}-${source.product}`;
      const isElsewhere =
        here && (here.baseUrl ?? usual?.baseUrl)?.replace(/\/$/, '') !== baseUrl.replace(/\/$/, '');
      const name = isOurs(other) || (isElsewhere && !isOurs(each.name)) ? other : each.name;
      names.set(each.name, name);
      const value = withoutAbsent({ api, baseUrl, models: each.models?.length ? each.models : undefined });
      const secret = key && { member: 'apiKey', key, name: variable, label: `The key for ${each.name}` };
      return [{ key: ['models', 'providers', name], value, secret }];
    },
  );

  function withOurNames({ model, ...rest }: Settings): Settings {
    const [primary, ...fallbacks] = modelsIn({ model }).flatMap((name) => {
      const provider = names.get(providerOf(name));
      if (!provider)
        planning.skip(`Model ${name}`, 'Its provider is not imported. Choose a model in Settings.');
      return provider ? provider + name.slice(providerOf(name).length) : [];
    });
    return primary ? { model: fallbacks.length > 0 ? { primary, fallbacks } : primary, ...rest } : rest;
  }
  return { settings, withOurNames };
}
