// Settings. Each is a plan of its own, so that one which is refused, or changed later, holds up no other.
import { isDeepStrictEqual } from 'node:util';
import { entryKey } from '../../config/pins.ts';
import { configSchema } from '../../config/schema.ts';
import { readConfigFile } from '../../config/store.ts';
import { writtenAt } from '../../config/syntax.ts';
import { configEdits } from '../../doctor/plan/config-steps.ts';
import type { Plan } from '../../doctor/plan/step.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { sha256 } from '../../platform/text.ts';
import { field, fields } from '../read/loose.ts';
import { itemsOf } from '../records.ts';
import type { Key, Settings } from '../source.ts';
import type { Keyring } from './keys.ts';
import { CHANGED_IN_BOTH, type Planning, type Target } from './planning.ts';

export interface Setting {
  key: string[];
  value: unknown;
  /** The member of `value` that names a key. */
  secret?: { member: string; key: Key; name: string; label: string };
  /** The owner has set it at another level. */
  isSetElsewhere?: boolean;
}

export const written = ({ site }: Planning, key: string[]) =>
  writtenAt(readConfigFile(site.paths.config).text, key);

function problemWith(key: string[], value: unknown): string | undefined {
  const config = key.reduceRight((inner, name) => ({ [name]: inner }), value);
  return configSchema.safeParse(config).error?.issues[0]?.message;
}

/** Gives nothing where it is as it should be, or must stay as it is. */
export async function planSetting(planning: Planning, keyring: Keyring, setting: Setting): Promise<Plan[]> {
  const { key, secret } = setting;
  const name = key.join('.');
  const skip = (reason: string) => (planning.skip(`Setting ${name}`, reason), []);
  const items = itemsOf(planning.site, planning.record.id, 'setting', name);
  const stamp = sha256(JSON.stringify([setting.value, keyring.seal(secret?.key)]));
  if (items.earlier.get('theirs') === stamp) return [];
  const problem = problemWith(key, setting.value);
  if (problem) return skip(`Apus cannot use its value: ${problem}.`);
  if ((await planning.detector.secretsIn(Buffer.from(JSON.stringify(setting.value)))).length > 0)
    return skip('It has a key inside it. Enter it again in Settings.');

  const present = written(planning, key);
  const hashOf = (value: unknown) => sha256(JSON.stringify(value ?? null));
  if (
    items.earlier.size > 0 &&
    items.earlier.get('ours') !== hashOf(present) &&
    (present ?? planning.record.finishedAt)
  )
    return skip(CHANGED_IN_BOTH);
  const isUnset = present === undefined ? !setting.isSetElsewhere : isDeepStrictEqual(present, {});
  if (items.earlier.size === 0 && !isUnset)
    return !secret && isDeepStrictEqual(present, setting.value)
      ? []
      : skip('It is set here already, and yours is kept.');

  const kept = secret && (await keyring.keep(secret.key, secret.name, secret.label));
  const value = kept ? { ...fields(setting.value), [secret.member]: kept.reference } : setting.value;
  const address = field(value, 'baseUrl');
  const shown =
    typeof address === 'string' ? address : typeof value === 'string' ? value : JSON.stringify(value);
  planning.report.settings.push({ key: name, value: shown });
  const note = items.save(new Map(Object.entries({ theirs: stamp, ours: hashOf(value) })));
  return [{ title: `Setting ${name}`, steps: [...(kept?.steps ?? []), configEdits([[key, value]]), note] }];
}

/** A group's members are set one by one, so that a wrong one costs only itself. */
const membersOf = (settings: Settings): [string[], unknown][] =>
  Object.entries(settings).flatMap(([name, value]): [string[], unknown][] =>
    isRecord(value) && name !== 'model'
      ? Object.entries(value).map(([member, each]) => [
          [name, member],
          member === 'activeHours' ? hoursOf(each) : each,
        ])
      : [[[name], value]],
  );
const hoursOf = (hours: unknown) => ({ start: field(hours, 'start'), end: field(hours, 'end') });

/** The source's defaults become ours only if no other agent is here to be changed by them. */
export function agentSettings(planning: Planning, targets: Target[], defaults: Settings): Setting[] {
  const { ownsDefaults } = planning.record;
  const ofAgents = targets.flatMap(({ id, kind, from }) => {
    const own = { ...(ownsDefaults ? {} : defaults), ...from.settings };
    // An agent's own group stands in for the whole of the default one.
    for (const [name, value] of Object.entries(own))
      if (isRecord(value) && name !== 'model') own[name] = { ...fields(defaults[name]), ...value };
    return membersOf(own).map(([key, value]) => {
      const isSetForAll = written(planning, ['agents', 'defaults', ...key]) !== undefined;
      return {
        key: entryKey(id, ...key),
        value,
        isSetElsewhere: isSetForAll && (kind !== 'new' || key[0] === 'sandbox'),
      };
    });
  });
  const shared = membersOf(ownsDefaults ? defaults : {}).map(([key, value]) => ({
    key: ['agents', 'defaults', ...key],
    value,
  }));
  return [...ofAgents, ...shared];
}
