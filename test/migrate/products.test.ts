import * as fs from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { lastOwnerChat } from '../../src-main/channels/peers.ts';
import { parseFacts } from '../../src-main/memory/facts/format.ts';
import { systemTimeZone } from '../../src-main/platform/clock.ts';
import { emptyHome } from '../support/home.ts';
import * as fixtures from './fixtures.ts';
import { filesHolding, skippedIn, withSource } from './support.ts';

const { argent, flowly, openClaw, weaver, event, lines, putFiles, putDatabase, BOT_TOKEN, MODEL_KEY } =
  fixtures;
const factsIn = (apus) =>
  parseFacts(apus.read('memory/FACTS.md')).facts.map(({ text, state }) => `${state}: ${text}`);
const skillsOf = async (apus) => (await apus.call('skills.list', {})).skills;

test.each([openClaw, argent, weaver, flowly])(
  '%o: the source is untouched, the keys are only in the keychain, and an undo leaves nothing',
  async (build) => {
    const apus = withSource(build);
    const [source, config] = [fixtures.fingerprint(apus.source), fs.readFileSync(apus.configFile, 'utf8')];
    const plan = await apus.call('migrate.plan', { source: apus.source });
    expect(fs.readdirSync(apus.state)).toEqual(['apus.json']);

    const report = await apus.migrate();
    expect(report).toEqual({ ...plan, status: 'imported' });
    expect(fixtures.fingerprint(apus.source)).toEqual(source);
    const stored = await Promise.all(report.keys.map(({ name }) => apus.host.secrets.stored(name)));
    expect(stored).toEqual([MODEL_KEY, BOT_TOKEN]);
    for (const key of stored) {
      expect(filesHolding(apus.home, key)).toEqual([]);
      expect(JSON.stringify(report)).not.toContain(key);
    }
    expect(apus.config().channels.telegram).toMatchObject({
      enabled: false,
      botToken: '${TELEGRAM_BOT_TOKEN}',
    });
    expect(apus.host.config().channels.telegram.dmPolicy).toBe('pairing');
    expect(lastOwnerChat(apus.host.stateDatabase(), ['telegram']).id).toBe('42');
    for (const { id, settings } of apus.host.agents()) {
      expect(settings).toMatchObject({ restrictToWorkspace: true, sandbox: { mode: 'all' } });
      expect((await apus.call('agents.status', { agentId: id })).stage).toBe('ready');
    }
    expect((await apus.migrate()).status).toBe('already');
    expect((await apus.refresh()).status).toBe('unchanged');

    expect((await apus.call('migrate.undo', {})).kept).toEqual([]);
    expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(config);
    expect(fs.readdirSync(apus.state).filter((name) => name.startsWith('workspace'))).toEqual([]);
    expect(await apus.host.secrets.storedNames()).toEqual([]);
    expect(await apus.sessions()).toEqual([]);
    expect((await apus.call('agents.status', {})).stage).toBe('new');
  },
);

describe('OpenClaw', () => {
  test('both agents come from a copied folder, with their databases', async () => {
    const apus = withSource(openClaw);
    const skipped = skippedIn(await apus.migrate());
    const work = apus.host.agent('work');
    expect([apus.host.agent('main').model, work.model]).toEqual(['mock/big', 'mock/small']);
    expect(fs.readFileSync(join(work.workspace, 'IDENTITY.md'), 'utf8')).toContain('Name: Clerk');
    expect(fs.existsSync(join(work.workspace, 'BOOTSTRAP.md'))).toBe(false);
    expect(apus.read('HEARTBEAT.md').trim()).toBe('- Look at the sky');
    expect(apus.jobs().map(({ name, payload }) => [name, payload.message])).toEqual([
      ['bins', 'Bins'],
      ['inbox', 'Check: the inbox'],
    ]);
    expect(apus.jobs(work.workspace).map(({ name }) => name)).toEqual(['plants']);
    expect(apus.read('skills/rain/SKILL.md')).toContain('winner');
    expect(apus.has('skills/tides/SKILL.md')).toBe(true);
    expect(apus.config().channels.telegram.allowFrom).toEqual(['42']);

    expect(await apus.sessions()).toEqual(['group:telegram:-100', 'group:telegram:77', 'main']);
    expect(await apus.turns('main')).toMatchObject([
      {
        text: 'Any rain?',
        at: '2026-04-02T08:00:01.000Z',
        parts: [{ name: 'read', status: 'done', output: 'Warm. [redacted]' }, { text: 'None today.' }],
      },
    ]);
    expect(await apus.turns('main', 'work')).toMatchObject([
      { text: 'Invoices?', parts: [{ text: 'Paid.' }] },
    ]);
    for (const name of [
      'cache',
      'openclaw.json.bak',
      'w1.jsonl: Line 2',
      'w0.jsonl',
      'Job "dream"',
      'Job "watch"',
      'cron:plants',
      'Setting tools',
      'sandbox',
      '@ann',
      'skills/rain',
    ])
      expect(skipped).toContain(name);
  });

  test('agents without a folder of their own are under the default one, and earlier transcripts come too', async () => {
    const apus = withSource((root) => {
      const packed = (...records) => zstdCompressSync(lines(...records));
      putDatabase(join(root, 'agents/a/agent/openclaw-agent.sqlite'), {
        session_windows: ['s2', 's3'].map((id) => ({ session_id: id, session_key: 'agent:a:main' })),
        transcript_events: [{ session_id: 's3', seq: 0, event_json: event('e3', null, 'user', 'Live') }],
        session_transcript_archives: [
          {
            session_id: 's1',
            session_key: 'agent:a:main',
            reason: 'reset',
            encoding: 'zstd',
            archive_blob: packed(event('e1', null, 'user', 'Reset')),
          },
        ],
        session_transcript_cold_archives: [
          {
            session_id: 's2',
            archive_blob: packed({
              kind: 'event',
              row: { seq: 0, event_json: JSON.stringify(event('e2', null, 'user', 'Cold')) },
            }),
          },
        ],
      });
      return putFiles(root, {
        'openclaw.json': {
          agents: {
            defaults: { workspace: 'C:\\Users\\ann\\.openclaw\\workspace' },
            entries: { a: {}, b: {} },
          },
        },
        'workspace/a/SOUL.md': 'A\n',
        'workspace/b/SOUL.md': 'B\n',
        'state/openclaw.sqlite': 'not a database at all, though it is long enough to be taken for one',
      });
    });
    expect(skippedIn(await apus.migrate())).toContain('state/openclaw.sqlite: It is damaged.');
    const souls = apus.host
      .agents()
      .map(({ id, workspace }) => [id, fs.readFileSync(join(workspace, 'SOUL.md'), 'utf8')]);
    expect(Object.fromEntries(souls)).toEqual({ a: 'A\n', b: 'B\n' });
    expect((await apus.turns('main')).map(({ text }) => text)).toEqual(['Reset', 'Cold', 'Live']);
  });
});

test('ArgentOS: the manifest is verified, and edits that the agent never read are kept apart', async () => {
  const apus = withSource(argent);
  const report = await apus.migrate();
  expect(report.notes.flatMap((note) => /mismatch: workspace\/(.*) after/.exec(note)?.[1] ?? [])).toEqual([
    'USER.md was changed',
    'TOOLS.md was added',
    'AGENTS.md has gone',
  ]);
  expect([apus.read('SOUL.md'), apus.read('MEMORY.md')]).toEqual(['Stern.\n', '- tea\n']);
  expect(fs.readdirSync(apus.path('memory/imported'))).toEqual(['workspace-main']);
  expect(apus.has('memory/journal') || apus.has('heartbeat-score.json')).toBe(false);
  expect(report.notes.join()).toContain('{timestamp}');
  expect(factsIn(apus)).toEqual(['active: Has a cat']);
  expect(apus.host.agent(undefined)).toMatchObject({
    id: 'argo',
    settings: {
      model: 'anthropic/opus',
      sandbox: { workspaceAccess: 'ro' },
      contemplation: { enabled: false },
    },
  });
  expect(apus.jobs()).toMatchObject([{ schedule: { at: '2100-01-01T00:00:00.000Z' }, delivery: {} }]);
  expect(await apus.sessions()).toEqual([expect.stringMatching(/^group:/)]);
  expect((await skillsOf(apus)).find(({ name }) => name === 'ship').status).toBe('unavailable');
  for (const name of [
    'userTimezone',
    'bedrock/x',
    'Sign-in "b"',
    'service-keys.json',
    'Job "Mail"',
    'Job "Wrong"',
  ])
    expect(skippedIn(report)).toContain(name);
});

describe('Weaver', () => {
  test('its files get our names, and its jobs and chats keep their meaning', async () => {
    const apus = withSource(weaver);
    expect(skippedIn(await apus.migrate())).toContain('cut.json: It is damaged');
    expect(apus.read('AGENTS.md')).toBe('Loaded rules.\n\nShipped rules.\n');
    expect(['SOUL.md', 'MEMORY.md', 'memory/2026-02-03.md'].map(apus.read)).toEqual([
      'Cosy.\n',
      '- tea\n',
      '- trip\n',
    ]);
    expect(['AGENT.md', 'sessions', 'state', 'heartbeat.log'].filter(apus.has)).toEqual([]);
    expect(apus.config().agents.defaults).toEqual({
      model: 'openrouter/anthropic/opus',
      heartbeat: { every: '5m' },
    });
    expect(Object.keys(apus.config().models.providers)).toEqual(['openrouter']);
    expect((await skillsOf(apus)).find(({ name }) => name === 'json').description).toBe('In JSON');
    expect(apus.jobs()).toMatchObject([
      {
        schedule: { tz: systemTimeZone() },
        payload: { message: expect.stringMatching(/exactly.*Water the ferns/s) },
        delivery: { channel: 'telegram', to: '42' },
      },
      { payload: { message: expect.stringContaining('df -h') } },
      { payload: { message: 'As documented' } },
    ]);
    expect(await apus.sessions()).toEqual(['group:telegram:77', 'telegram:42']);
    expect(await apus.turns('telegram:42')).toMatchObject([
      {
        at: '2026-02-03T07:05:00.000Z',
        compaction: { summary: 'Talked about a trip.' },
        parts: [
          { name: 'sky', input: { at: 1 }, status: 'failed' },
          { name: 'sea', output: 'calm' },
          { text: 'None.' },
        ],
      },
    ]);
  });

  test('a bot that was open to all gets no owner, and the documented places are read', async () => {
    const apus = withSource((root) => {
      weaver(root, {
        agents: {},
        workspace: { path: 'nest' },
        channels: { telegram: { token: BOT_TOKEN, allow_from: [] } },
      });
      fs.renameSync(join(root, 'workspace'), join(root, 'nest'));
      fs.renameSync(join(root, 'nest/state/state.json'), join(root, 'nest/.state.json'));
      return root;
    });
    expect(skippedIn(await apus.migrate({ from: 'weaver' }))).toContain('The last channel, telegram:42');
    expect(apus.read('SOUL.md')).toBe('Cosy.\n');
    expect(lastOwnerChat(apus.host.stateDatabase(), ['telegram'])).toBeUndefined();
  });
});

test('Flowly: facts keep their states, and what was secret or withdrawn stays behind', async () => {
  const apus = withSource(flowly);
  expect(skippedIn(await apus.migrate())).toMatch(/CITY[^]*marked secret[^]*exec-approvals/);
  expect(apus.read('MEMORY.md')).toBe('Before\nAfter\n');
  expect(apus.has('USER.md')).toBe(false);
  expect(factsIn(apus)).toEqual([
    'active: Likes tea',
    'needs_review: May like jazz',
    'active: Ann lives in Porto',
  ]);
  expect(filesHolding(apus.home, 'healer')).toEqual([]);
  expect(apus.config().agents.defaults).toEqual({
    model: 'anthropic/opus',
    persona: 'pirate',
    heartbeat: { every: '0m' },
  });
  expect(apus.jobs()[0].schedule.tz).toBe('UTC');
  expect(await apus.sessions()).toEqual(['group:telegram:-100', 'telegram:42']);
  expect((await apus.turns('telegram:42')).map(({ text }) => text)).toEqual(['First', 'Last']);
});

test('folders are found in their usual places, and a wrong one gets a plain answer', async () => {
  const { call, home } = emptyHome();
  await expect(call('migrate.plan', {})).rejects.toThrow('Say where it is with --source');
  const [first, second] = [weaver(join(home, '.weaver')), flowly(join(home, '.flowly/profiles/job'))];
  expect((await call('migrate.find', {})).sources).toEqual([
    { product: 'weaver', source: first },
    { product: 'flowly', source: second },
  ]);
  await expect(call('migrate.plan', {})).rejects.toThrow('There are several');
  expect((await call('migrate.plan', { from: 'flowly' })).source).toBe(second);
  expect((await call('migrate.plan', { source: join(first, 'workspace') })).source).toBe(first);
  await expect(call('migrate.plan', { from: 'openclaw', source: first })).rejects.toThrow(
    'use --from weaver',
  );
  await expect(call('migrate.plan', { from: 'flowly', source: first })).rejects.toThrow('use --from weaver');
  await expect(call('migrate.plan', { source: join(home, 'none') })).rejects.toThrow('There is no folder');
  putFiles(first, { 'config.json': `{\n"api_key": ${MODEL_KEY}` });
  await expect(call('migrate.plan', { source: first })).rejects.toThrow(
    /config.json. It is damaged at line 2\. Mend/,
  );
});
