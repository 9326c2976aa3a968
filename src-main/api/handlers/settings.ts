import { join } from 'node:path';
import { namesOf } from '../../config/dotted-key.ts';
import { editConfig } from '../../config/edit.ts';
import { holdsSecret, maskSecrets, neverWritten } from '../../config/plain-secrets.ts';
import type { Config } from '../../config/schema.ts';
import { unknownKeys } from '../../config/unknown-keys.ts';
import { valueAt } from '../../config/value-at.ts';
import { readConfigText, saveConfigText } from '../../config/whole-text.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { Handlers } from '../handler.ts';

const assist = () => import('../../config/assist.ts');
const unsaved = () => import('../../config/unsaved-text.ts');

export const handlers: Handlers<'settings'> = {
  'config.get'({ key }, host) {
    const config = host.config();
    const defaults = {
      workspace: join(host.paths.root, 'workspace'),
      ...config.agents.defaults,
    };
    const value = valueAt(
      maskSecrets([], { ...config, agents: { ...config.agents, defaults } }) as Config,
      namesOf(key, host.paths.config),
    );
    if (value === undefined) throw new ApusError('not_found', `${key} is not set.`);
    return { value };
  },
  async 'config.set'({ key, value }, host) {
    const names = namesOf(key, host.paths.config);
    if (holdsSecret(names, value)) throw neverWritten('it');
    await editConfig(host.paths, [[names, value]]);
    host.emit({ type: 'config.changed' });
    const [unknown] = unknownKeys(names.reduceRight((inner, name) => ({ [name]: inner }), value));
    const needsRestart = names[0] === 'gateway' && (await host.gateway.status()).state === 'running';
    return {
      warning:
        unknown?.message ?? (needsRestart ? 'it takes effect after "apus gateway restart".' : undefined),
    };
  },
  async 'config.unset'({ key }, host) {
    await editConfig(host.paths, [[namesOf(key, host.paths.config), undefined]]);
    host.emit({ type: 'config.changed' });
    return {};
  },
  'config.schema': async () => ({ schema: (await import('../../config/json-schema.ts')).configJsonSchema() }),
  'config.text.get': async (_, { paths }) => ({
    ...readConfigText(paths),
    unsaved: (await unsaved()).readUnsaved(paths),
  }),
  async 'config.text.keep'(texts, host) {
    (await unsaved()).keepUnsaved(host.paths, texts);
    return {};
  },
  async 'config.text.set'({ content, baseHash }, host) {
    const saved = await saveConfigText(host.paths, content, baseHash);
    (await unsaved()).dropUnsaved(host.paths);
    host.emit({ type: 'config.changed' });
    return saved;
  },
  'config.text.check': async ({ content }) => ({ remarks: (await assist()).remarksOn(content) }),
  'config.text.help': async ({ content, offset }) => (await assist()).helpAt(content, offset),
  'secrets.list': async (_, host) => ({ names: await host.secrets.storedNames() }),
  async 'secrets.set'({ name, value }, host) {
    await host.secrets.store(name, value).catch((error: unknown) => {
      const { code, message } = toFailure(error);
      if (code !== 'keychain_unavailable') throw error;
      throw new ApusError(code, `${message} Or set the variable ${name} where Apus is started.`);
    });
    return {};
  },
  async 'secrets.remove'({ name }, host) {
    if (!(await host.secrets.remove(name))) throw new ApusError('not_found', `The keychain has no ${name}.`);
    return {};
  },
  async 'secrets.hold'({ name, value }, host) {
    await host.secrets.hold(name, value);
    return {};
  },
};
