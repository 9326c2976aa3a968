// A broken config runs nothing, but the agents' folders can still be looked at. This says where they are.
import { existsSync } from 'node:fs';
import { listAgents } from '../config/agents.ts';
import { parseConfig } from '../config/parse.ts';
import { configSchema, type Config } from '../config/schema.ts';
import { readConfigFile } from '../config/store.ts';
import { withValue } from '../config/syntax.ts';
import type { StatePaths } from '../platform/paths.ts';
import type { Database } from '../platform/sqlite.ts';

/** Taking out one wrong value can leave its section short of another, so it goes on until all is well. */
function withoutWrongValues(text: string): Config | undefined {
  const parsed = parseConfig(text);
  if ('config' in parsed) return parsed.config;
  const { key = [] } = parsed.problem;
  const placesAnAgent =
    key[0] === 'agents' &&
    (key.at(-1) === 'workspace' || (key[1] === 'entries' && key.length < 4) || key.length < 2);
  if (key.length === 0 || placesAnAgent) return undefined;
  const rest = withValue(text, key, undefined);
  const shorter = rest === text ? withValue(text, key.slice(0, -1), undefined) : rest;
  return shorter === text ? undefined : withoutWrongValues(shorter);
}

/** The file less its wrong values; else the defaults, with each agent where it was last seen. */
export function likelyConfig(paths: StatePaths, database: Database): Config | undefined {
  const mended = withoutWrongValues(readConfigFile(paths.config).text);
  if (mended) return mended;
  const homes = database.all<{ id: string; path: string }>('SELECT agent_id AS id, path FROM agent_homes');
  const entries = Object.fromEntries(homes.map(({ id, path }) => [id, { workspace: path }]));
  const config = configSchema.parse({ agents: { entries } });
  return listAgents(config, paths).some(({ workspace }) => existsSync(workspace)) ? config : undefined;
}
