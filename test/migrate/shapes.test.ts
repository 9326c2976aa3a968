import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLI, emptyHome, gitIn } from '../support/home.ts';
import { event, lines, MODEL_KEY, putDatabase, putFiles } from './fixtures.ts';
import { filesHolding, skippedIn, withSource } from './support.ts';

const soul = { 'workspace/SOUL.md': 'Warm.\n' };

function committed(root) {
  const git = gitIn(join(root, 'workspace'));
  for (const words of ['init', 'add -A', 'commit -m First']) git(...words.split(' '));
  return git;
}

test('the folder that the product itself uses is taken, and its profiles are named', async () => {
  const { call, home } = emptyHome();
  const [usual, profile, moved] = ['.openclaw', '.openclaw-job', 'moved'].map((name) =>
    putFiles(join(home, name), { 'openclaw.json': {}, ...soul }),
  );
  const report = await call('migrate.run', {});
  expect([report.source, skippedIn(report)]).toEqual([usual, expect.stringContaining(profile)]);
  expect((await call('migrate.run', {})).status).toBe('already');
  vi.stubEnv('OPENCLAW_STATE_DIR', moved);
  expect((await call('migrate.plan', {})).source).toBe(moved);
});

test("ArgentOS's documented workspace is read with its state folder, also one under an older name", async () => {
  const { call, home } = emptyHome();
  putFiles(home, { '.clawdbot/clawdbot.json': {}, '.argent/workspace/SOUL.md': 'Warm.' });
  expect(await call('migrate.plan', {})).toMatchObject({
    source: join(home, '.clawdbot'),
    agents: [{ files: [{ path: 'SOUL.md' }] }],
  });
});

test('the transcript that was in use comes last, whatever the times say', async () => {
  const apus = withSource((root) =>
    putFiles(root, {
      'openclaw.json': {},
      'agents/main/sessions/sessions.json': { 'agent:main:main': { sessionId: 'a', sessionFile: 'b.jsonl' } },
      'agents/main/sessions/a.jsonl': lines(event('1', null, 'user', 'Now')),
      'agents/main/sessions/b.jsonl': lines(event('1', null, 'user', 'Before')),
    }),
  );
  await apus.migrate();
  expect((await apus.turns('main')).map(({ text }) => text)).toEqual(['Before', 'Now']);
});

test('nothing is left behind in silence: branches, tags, options of jobs, notes in a copy, keys', async () => {
  const job = {
    id: 'a',
    agentId: 'gone',
    schedule: { kind: 'every', everyMs: 60_000 },
    payload: { kind: 'agentTurn', message: 'Look', model: 'a/b', toolsAllow: ['read'] },
  };
  const apus = withSource((root) =>
    putFiles(root, {
      'argent.json': { models: { providers: { rare: { apiKey: MODEL_KEY } } } },
      'cron/jobs.json': { jobs: [job] },
      'workspace-main/memory/2026-03-03.md': 'Only in the copy',
      ...soul,
    }),
  );
  const git = committed(apus.source);
  git('branch', 'side');
  git('tag', 'v1');
  const report = await apus.migrate();
  expect(skippedIn(report)).toMatch(/options: model, toolsAllow[^]*stash: side, v1/);
  expect(report.notes.join()).toContain('"gone", which is gone');
  expect(apus.read('memory/imported/workspace-main/memory/2026-03-03.md')).toBe('Only in the copy');
  expect(await apus.host.secrets.stored('RARE_API_KEY')).toBe(MODEL_KEY);
});

test('the words of a secret memory come over in no note and no commit', async () => {
  const text = 'Sees a healer on Mondays';
  const apus = withSource((root) => {
    putDatabase(join(root, 'memory_governance.sqlite3'), {
      memory_items: [{ id: '1', text, status: 'active', privacy_level: 'secret' }],
    });
    return putFiles(root, { 'config.json': {}, 'workspace/memory/MEMORY.md': `- Tea\n- ${text}\n` });
  });
  committed(apus.source);
  await apus.migrate();
  expect(apus.read('MEMORY.md')).toBe('- Tea\n- [redacted]\n');
  expect(filesHolding(apus.home, text)).toEqual([]);
  expect(apus.git('log', '-p')).not.toContain(text);
});

test.each([
  ['renameSync', 'SOUL.md'],
  ['spawn', 'symbolic-ref.*workspace'],
  ['spawn', 'log'],
])('an import that is killed at %s of %s is undone without a trace', async (call, pattern) => {
  const apus = withSource((root) =>
    putFiles(root, { 'openclaw.json': {}, 'workspace/a/b.md': 'B', ...soul }),
  );
  committed(apus.source);
  const hook = join(apus.home, 'kill.cjs');
  fs.writeFileSync(
    hook,
    `const owner = require('${call === 'spawn' ? 'child_process' : 'fs'}'), real = owner.${call};
    owner.${call} = (...args) => {
      const said = JSON.stringify([args[1], args[2]?.cwd]);
      if (/${pattern}/.test(said)) process.kill(process.pid, 'SIGKILL');
      return real(...args);
    };
    require('module').syncBuiltinESMExports();`,
  );
  spawnSync(process.execPath, ['-r', hook, CLI, 'migrate', '--source', apus.source, '--yes']);
  expect(fs.existsSync(apus.folder)).toBe(true);
  expect((await apus.call('migrate.find', {})).undoable).toBe('what is left of the last import');
  expect((await apus.call('migrate.undo', {})).kept).toEqual([]);
  expect(fs.existsSync(apus.folder)).toBe(false);
});
