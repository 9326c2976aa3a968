import { dig } from '../platform/plain-data.ts';
import { agentDefaults, type Config } from './schema.ts';

/** The value in force under a dotted key such as `gateway.port`, or under its names. */
export function valueAt(config: Config, key: string | readonly string[]): unknown {
  const { defaults } = config.agents;
  const sandbox = { ...agentDefaults.sandbox, ...defaults.sandbox };
  const agents = { ...config.agents, defaults: { ...agentDefaults, ...defaults, sandbox } };
  return dig({ ...config, agents }, typeof key === 'string' ? key.split('.') : key);
}
