// A misspelt or misplaced key sets nothing, except where that would leave Apus less safe than the owner meant.
import * as z from 'zod';
import { dig } from '../platform/plain-data.ts';
import { agentDefaults, type Config } from './schema.ts';
import type { Key } from './syntax.ts';
import { schemaAt, unknownKeys } from './unknown-keys.ts';

/** Given the value in force and the one that was meant, the safer. `isValid` is false if that is misspelt too. */
type Safer = (inForce: unknown, meant: unknown, isValid: boolean) => unknown;

/** From the loosest to the strictest. */
const inOrder =
  (...values: unknown[]): Safer =>
  (inForce, meant, isValid) =>
    isValid ? values[Math.max(values.indexOf(inForce), values.indexOf(meant))] : values.at(-1);

const lower: Safer = (inForce, meant, isValid) =>
  isValid && typeof meant === 'number' && meant < Number(inForce ?? Infinity) ? meant : inForce;

const anyList: Safer = (inForce, meant, isValid) => inForce ?? (isValid ? meant : []);

const AGENT = String.raw`agents\.(defaults|entries\.[^.]+)`;

const safetySettings: [pattern: string, safer: Safer][] = [
  [`${AGENT}.restrictToWorkspace`, inOrder(false, true)],
  [`${AGENT}.sandbox.mode`, inOrder('off', 'non-main', 'all')],
  [`${AGENT}.sandbox.workspaceAccess`, inOrder('rw', 'ro', 'none')],
  ['integrity.mode', inOrder('warn', 'enforce')],
  ['(channels.telegram|mcp.servers.[^.]+).enabled', inOrder(true, false)],
  ['channels.telegram.dmPolicy', inOrder('pairing', 'allowlist')],
  ['channels.telegram.groupPolicy', inOrder('allowlist', 'disabled')],
  ['channels.telegram.groups.[^.]+.allowFrom', anyList],
  ['channels.telegram.guestAnswersPerDay|budget.[^.]+.daily(Tokens|Usd)', lower],
];

/** Each single value under a key, with any further slips in it put right. */
function meantValues(key: Key, value: unknown): [Key, unknown][] {
  if (typeof value !== 'object' || !value || Array.isArray(value)) return [[key, value]];
  const slips = unknownKeys(value, key).filter((each) => each.key.length === key.length + 1);
  return Object.entries(value).flatMap(([name, inner]) => {
    const slip = slips.find((each) => each.key.at(-1) === name);
    const place = slip ? slip.meant : [...key, name];
    return place && name !== '__proto__' ? meantValues(place, inner) : [];
  });
}

function inForceAt(config: Config, key: Key): unknown {
  if (key[0] !== 'agents') return dig(config, key);
  const own = key.slice(key[1] === 'entries' ? 3 : 2);
  return dig(config, key) ?? dig(config.agents.defaults, own) ?? dig(agentDefaults, own);
}

/** The settings that a slip has made stricter, each with the key as it is written. */
export function strictSlips(config: Config, written: unknown) {
  return unknownKeys(written).flatMap(({ key: slip, meant, value }) =>
    (meant ? meantValues(meant, value) : []).flatMap(([key, wanted]) => {
      const safer = safetySettings.find(([pattern]) => new RegExp(`^(${pattern})$`).test(key.join('.')))?.[1];
      const schema = schemaAt(key);
      return safer && schema
        ? {
            slip,
            key,
            choose: () => safer(inForceAt(config, key), wanted, z.safeParse(schema, wanted).success),
          }
        : [];
    }),
  );
}

export function tighten(config: Config, written: unknown): Config {
  for (const { key, choose } of strictSlips(config, written)) {
    const value = choose();
    // A misspelt section must not bring an agent, a server or a group into being.
    const owner = /^(agents.entries|mcp.servers|channels.telegram.groups)\./.exec(key.join('.'))?.[1];
    if (owner && !dig(config, key.slice(0, owner.split('.').length + 1))) continue;
    const parent = key
      .slice(0, -1)
      .reduce((inner, name) => (inner[name] ??= {}) as typeof inner, config as Record<string, unknown>);
    parent[key.at(-1) ?? ''] = value;
  }
  return config;
}
