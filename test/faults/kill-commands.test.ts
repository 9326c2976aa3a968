import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { sha256 } from '../../src-main/platform/text.ts';
import { PLAIN_KEY, troubleOf } from '../doctor/support.ts';
import { openClaw } from '../migrate/fixtures.ts';
import { emptyHome, gitIn, readyHome, scratchFolder, writeFile } from '../support/home.ts';
import { killCommand } from './killing.ts';

/** The config and the files of every workspace. */
function filesIn({ state }) {
  const names = fs.globSync(['apus.json', '{workspace*,skills}/**', 'workspace*/.gitignore'], { cwd: state });
  const files = names.filter((name) => fs.statSync(join(state, name)).isFile());
  return Object.fromEntries(files.sort().map((name) => [name, fs.readFileSync(join(state, name), 'utf8')]));
}

/** No file is torn: each is as it was, or as it will be. The config goes through steps, each of them whole. */
function wholeFiles(apus) {
  const before = filesIn(apus);
  return ({ files: after }) => {
    const { 'apus.json': config, ...others } = filesIn(apus);
    expect(config.trim()).toMatch(/^{.*}$/s);
    for (const [name, text] of Object.entries(others))
      expect([before[name], after[name]], name).toContain(text);
  };
}

killCommand('kill -9 in doctor’s fixes', ['doctor', '--fix'], async () => {
  const apus = await readyHome({ settings: { model: 'mine/test' } });
  const at = '2026-01-02T03:04:05.000Z';
  const mine = { api: 'openai-completions', baseUrl: 'http://127.0.0.1:9/v1', apiKey: PLAIN_KEY };
  apus.configure({ models: { providers: { mine } } });
  apus.write('BOOTSTRAP.md', 'Left over.\n');
  apus.write('apus-workspace-state.json', `{"version":1,"onboardingCompletedAt":"${at}"}`);
  writeFile(
    `${apus.folder}.attested`,
    `apus-workspace-attestation:v1\n${at}\ngenerated:AGENTS.md:${sha256('x')}\n`,
  );
  apus.remove('AGENTS.md');
  apus.remove('.gitignore');
  fs.chmodSync(apus.state, 0o755);
  const { fixes } = await apus.call('doctor.fix', { dryRun: true });
  expect(fixes.length).toBeGreaterThan(4);
  return {
    apus,
    whileCut: wholeFiles(apus),
    outcome: async () => ({
      files: filesIn(apus),
      left: (await troubleOf(apus)).map(({ id }) => id),
      legacy: apus.host
        .stateDatabase()
        .all('SELECT source, setup_completed_at, generated FROM legacy_state ORDER BY source'),
    }),
  };
});

killCommand('kill -9 in imports', ['migrate', '--yes'], async () => {
  const apus = emptyHome();
  const source = openClaw(join(scratchFolder(), 'source'));
  const git = gitIn(join(source, 'workspace'));
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Before Apus');
  fs.cpSync(source, join(apus.home, '.openclaw'), { recursive: true });
  async function describeAgent({ id: agentId, workspace }) {
    const { sessions } = await apus.call('sessions.list', { agentId });
    const turnsOf = async ({ key }) => (await apus.call('sessions.get', { agentId, sessionKey: key })).turns;
    await apus.call('backup.now', { agentId });
    return {
      stage: (await apus.call('agents.status', { agentId })).stage,
      turns: (await Promise.all(sessions.map(turnsOf)))
        .flat()
        .map(({ text }) => text)
        .sort(),
      jobs: (await apus.call('jobs.list', { agentId })).jobs.map(({ name, status }) => [name, status]),
      oldCommits: gitIn(workspace)('log', '--format=%s', '--grep=Before Apus'),
    };
  }
  return {
    apus,
    whileCut: wholeFiles(apus),
    outcome: async () => ({
      files: filesIn(apus),
      agents: await Promise.all((await apus.call('agents.list', {})).agents.map(describeAgent)),
      left: (await troubleOf(apus)).map(({ id }) => id),
    }),
  };
});
