import { referencedSecret } from '../config/schema.ts';
import { toFailure } from '../contract/error.ts';
import type { Output } from '../contract/procedures.ts';
import type { Host } from './host.ts';

type Kept = Pick<Output<'models.connect'>, 'keyKeptIn' | 'notice'> & { reference?: string };

/** Gives the `${NAME}` for the config. With no keychain, the key serves for this run. */
export async function keepSecret(host: Host, name: string, apiKey: string | undefined): Promise<Kept> {
  if (!apiKey) return { keyKeptIn: 'none' };
  const referenced = referencedSecret(apiKey);
  if (referenced) {
    const keyKeptIn = host.secrets.held.has(referenced)
      ? 'run'
      : process.env[referenced]
        ? 'variable'
        : 'keychain';
    return { keyKeptIn, reference: apiKey };
  }
  const reference = `\${${name}}`;
  try {
    await host.secrets.store(name, apiKey);
    const notice =
      process.env[name] &&
      `The variable ${name} is set, and is used in place of this key until you unset it.`;
    return { keyKeptIn: 'keychain', reference, notice };
  } catch (error) {
    await host.secrets.hold(name, apiKey);
    const gateway = await host.gateway.remote().catch(() => undefined);
    await gateway?.('secrets.hold', { name, value: apiKey });
    const notice = `${toFailure(error).message} The key will last only until Apus quits; to keep it, put it in the variable ${name}.`;
    return { keyKeptIn: 'run', reference, notice };
  }
}
