import { agentDefaults, type Config } from './schema.ts';

export const dig = (value: unknown, key: readonly string[]): unknown =>
  key.reduce<unknown>(
    (inner, name) =>
      inner instanceof Object && Object.hasOwn(inner, name) ? Reflect.get(inner, name) : undefined,
    value,
  );

/** The value in force under a dotted key such as `gateway.port`, or under its names. */
export function valueAt(config: Config, key: string | readonly string[]): unknown {
  const { defaults } = config.agents;
  const sandbox = { ...agentDefaults.sandbox, ...defaults.sandbox };
  const agents = { ...config.agents, defaults: { ...agentDefaults, ...defaults, sandbox } };
  return dig({ ...config, agents }, typeof key === 'string' ? key.split('.') : key);
}
