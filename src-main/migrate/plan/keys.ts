// Keys go to the keychain, and the config names them. None ever replaces a key that is here.
import { textSettings } from '../../backup/leaks/known.ts';
import { referencedSecret } from '../../config/schema.ts';
import { freeSecretName, storeSecret } from '../../doctor/plan/key-steps.ts';
import type { Plan, Step } from '../../doctor/plan/step.ts';
import { sha256 } from '../../platform/text.ts';
import { itemsOf } from '../records.ts';
import type { Key } from '../source.ts';
import type { Planning } from './planning.ts';

export interface KeptKey {
  reference: string;
  steps: Step[];
}

export async function openKeyring({ site, source, record, report, ...planning }: Planning) {
  const hasKeychain = await site.secrets.stored('APUS').then(
    () => true,
    () => false,
  );
  const secrets = hasKeychain ? site.secrets : { ...site.secrets, stored: () => Promise.resolve(undefined) };
  const inConfig = textSettings(site.config()).flatMap(([, text]) => referencedSecret(text) ?? []);
  const planned = new Map<string, string | undefined>();
  const valueOf = ({ value, variable = '' }: Key) => value ?? source.variables.get(variable);
  const spokenFor = new Set<string | undefined>();

  /** Changes when the key does, and tells nothing of it. */
  function seal(key: Key | undefined): string | undefined {
    spokenFor.add(key?.variable);
    return key && sha256(JSON.stringify([record.id, hasKeychain, key.variable, valueOf(key)]));
  }

  function plan(name: string, label: string, value: string | undefined, isStored = false): Step[] {
    const keptIn = (hasKeychain && value) || isStored ? 'keychain' : 'variable';
    if (!planned.has(name)) report.keys.push({ name, label, keptIn });
    planned.set(name, value);
    return hasKeychain && value ? [storeSecret(name, value)] : [];
  }

  /** `usual` is the name for a key that has none. */
  async function keep(key: Key, usual: string, label: string): Promise<KeptKey> {
    const [wanted, value] = [key.variable ?? usual, valueOf(key)];
    const stored = await secrets.stored(wanted);
    const taken = [
      ...inConfig.filter((name) => name !== wanted || value !== (stored ?? process.env[name])),
      ...[...source.variables, ...planned].filter(([, other]) => other !== value).map(([name]) => name),
    ];
    const name = value ? await freeSecretName(secrets, wanted, value, taken) : wanted;
    return { reference: `\${${name}}`, steps: plan(name, label, value, !value && !!stored) };
  }

  /** The keys that skills ask for by name. Call it last. */
  async function planVariables(): Promise<Plan[]> {
    const items = itemsOf(site, record.id, 'key');
    const plans: Plan[] = [];
    for (const [name, value] of source.variables) {
      const isDealtWith = spokenFor.has(name) || planned.has(name);
      const stamp = seal({ value }) ?? '';
      if (isDealtWith || items.earlier.get(name) === stamp) continue;
      const stored = await secrets.stored(name);
      if (stored === value) continue;
      if (stored !== undefined || inConfig.includes(name) || name.startsWith('APUS_'))
        planning.skip(
          `Key ${name}`,
          `Apus has a key of that name. To replace it, run "apus secrets set ${name}".`,
        );
      else
        plans.push({
          title: `Key ${name}`,
          steps: [...plan(name, name, value), items.save(new Map([[name, stamp]]))],
        });
    }
    return plans;
  }

  return { seal, keep, planVariables };
}
export type Keyring = Awaited<ReturnType<typeof openKeyring>>;
