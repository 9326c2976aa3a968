import * as fs from 'node:fs';
import { join } from 'node:path';
import JSON5 from 'json5';
import { emptyHome, scratchFolder } from '../support/home.ts';

/** A home, and a source that `build` makes somewhere else. */
export function withSource(build, apus = emptyHome()) {
  const source = build(join(scratchFolder(), 'copy'));
  const migrate = (more) => apus.call('migrate.run', { source, ...more });
  return {
    ...apus,
    source,
    migrate,
    refresh: () => migrate({ refresh: true }),
    config: () => JSON5.parse(fs.readFileSync(apus.configFile, 'utf8')),
    sessions: async (agentId) =>
      (await apus.call('sessions.list', { agentId })).sessions.map(({ key }) => key).sort(),
    turns: async (sessionKey, agentId) => (await apus.call('sessions.get', { sessionKey, agentId })).turns,
    jobs: (folder = apus.folder) => JSON.parse(fs.readFileSync(join(folder, 'cron/jobs.json'), 'utf8')).jobs,
  };
}

export const skippedIn = ({ skipped }) => skipped.map(({ path, reason }) => `${path}: ${reason}`).join('\n');

export const filesHolding = (root, text) =>
  fs
    .readdirSync(root, { recursive: true })
    .filter(
      (path) => fs.lstatSync(join(root, path)).isFile() && fs.readFileSync(join(root, path)).includes(text),
    );
