// Small state folders of the four products.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { sha256 } from '../../src-main/platform/text.ts';
import { noise } from '../support/keys.ts';

/** It has no shape that gives it away, so only the source's config can. */
export const MODEL_KEY = `mine-${noise(14, 'model')}`;
export const BOT_TOKEN = `12345678:${'A'.repeat(2)}${noise(33, 'bot')}`;

export const lines = (...records) =>
  records.map((each) => `${typeof each === 'string' ? each : JSON.stringify(each)}\n`).join('');

export function putFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    fs.writeFileSync(join(root, path), isRaw ? content : JSON.stringify(content));
  }
  return root;
}

/** As a running program leaves it: every row is still in the `-wal` file. */
export function putDatabase(file, tables) {
  fs.mkdirSync(dirname(file), { recursive: true });
  const database = new Sqlite(`${file}.open`);
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = OFF');
  for (const [table, rows] of Object.entries(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    database.exec(`CREATE TABLE ${table} (${columns})`);
    database.exec(`CREATE INDEX ${table}_key ON ${table} (${columns[0]})`);
    const insert = database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?')})`);
    const stored = (value) => (value?.constructor === Object ? JSON.stringify(value) : (value ?? null));
    database.transaction(() => rows.forEach((row) => insert.run(columns.map((name) => stored(row[name])))))();
  }
  for (const suffix of ['', '-wal']) fs.copyFileSync(`${file}.open${suffix}`, file + suffix);
  database.close();
  fs.rmSync(`${file}.open`);
}

/** Changes if anything below it is made, removed or even touched. */
export const fingerprint = (root) =>
  ['', ...fs.readdirSync(root, { recursive: true }).sort()].map((path) => {
    const stats = fs.lstatSync(join(root, path), { bigint: true });
    return `${path} ${stats.mtimeNs} ${stats.ctimeNs}`;
  });

export const event = (id, parentId, role, content, more = {}) => ({
  type: 'message',
  id,
  parentId,
  timestamp: new Date(Date.UTC(2026, 3, 2, 8, 0, Number(id.replace(/\D/g, '')))).toISOString(),
  message: { role, content, ...more },
});

const cronJob = (id, job, row = {}) => ({
  job_id: id,
  job_json: { id, name: id, enabled: true, schedule: { kind: 'every', everyMs: 60_000 }, ...job },
  ...row,
});

/** Its config still names the computer that it was copied from. */
export function openClaw(root) {
  const old = '/home/earlier/.openclaw';
  putFiles(root, {
    'openclaw.json': `// mine\n${JSON.stringify({
      agents: {
        defaults: { model: { primary: 'mock/big' }, sandbox: { mode: 'off' }, heartbeat: { every: '0m' } },
        entries: {
          main: { workspace: `${old}/workspace`, agentDir: `${old}/agents/main/agent` },
          work: { workspace: `${old}/workspace-work`, model: 'mock/small', identity: { name: 'Clerk' } },
        },
      },
      models: { providers: { mock: { baseUrl: 'http://127.0.0.1:9/v1', apiKey: MODEL_KEY } } },
      channels: { telegram: { botToken: BOT_TOKEN, dmPolicy: 'open', allowFrom: ['tg:42', '*', '@ann'] } },
      tools: { profile: 'full' },
    })}`,
    'openclaw.json.bak': MODEL_KEY,
    'cache/blob': 'x',
    'skills/tides/SKILL.md': '---\nname: tides\ndescription: Tide times\n---\n',
    'skills/rain/SKILL.md': '---\nname: rain\ndescription: The loser\n---\n',
    'workspace/skills/rain/SKILL.md': '---\nname: rain\ndescription: The winner\n---\n',
    'workspace/AGENTS.md': '# Rules\n\nBe brief.\n',
    'workspace/SOUL.md': 'Warm.\n',
    'workspace/IDENTITY.md': '- **Name:** Pip\n',
    'workspace/MEMORY.md': '- one\n- two\n- three\n- four\n',
    'workspace/HEARTBEAT.md': 'tasks:\n  - name: inbox\n    interval: 2h\n    prompt: Check: the inbox\n',
    'workspace/memory/2026-04-01.md': '- rain\n',
    'workspace/openclaw-workspace-state.json': { version: 1 },
    'workspace-work/BOOTSTRAP.md': 'Who am I?\n',
    'workspace-work/USER.md': '- Call them Boss.\n',
    'agents/work/sessions/sessions.json': {
      'agent:work:main': { sessionId: 'w1', sessionFile: `${old}/w1.jsonl` },
    },
    'agents/work/sessions/w1.jsonl': lines(
      event('a1', null, 'user', 'Invoices?'),
      '{"type":',
      event('a3', 'a2', 'assistant', 'Paid.'),
    ),
    'agents/work/sessions/w0.jsonl.deleted.2026': lines(event('a1', null, 'user', 'Forget this')),
  });
  putDatabase(join(root, 'state/openclaw.sqlite'), {
    cron_jobs: [
      cronJob('beat', { payload: { kind: 'heartbeat' } }, { declaration_key: 'heartbeat:main' }),
      cronJob(
        'dream',
        { payload: { message: 'x' } },
        { declaration_key: 'memory-core:memory-dreaming-promotion' },
      ),
      cronJob(
        'bins',
        { payload: { kind: 'systemEvent', text: 'Bins' } },
        { declaration_key: 'heartbeat-task:bins' },
      ),
      cronJob('plants', { payload: { kind: 'agentTurn', message: 'Water' } }, { agent_id: 'work' }),
      cronJob('watch', { schedule: { kind: 'on-exit' }, payload: { message: 'x' } }),
    ],
    cron_job_scratch: [{ job_id: 'beat', content: '- Look at the sky\n' }],
  });
  const call = { type: 'toolCall', id: 'c1', name: 'read', arguments: { path: 'SOUL.md' } };
  const main = [
    { type: 'session', version: 4 },
    event('e1', null, 'user', 'Any rain?'),
    event('e2', 'e1', 'assistant', [{ type: 'text', text: 'An abandoned branch' }]),
    event('e3', 'e1', 'assistant', [call]),
    event('e4', 'e3', 'toolResult', [{ type: 'text', text: `Warm. ${MODEL_KEY}` }], { toolCallId: 'c1' }),
    { type: 'custom', id: 'e5', parentId: 'e4' },
    event('e6', 'e5', 'assistant', [{ type: 'text', text: 'None today.' }]),
    event('e7', 'e6', 'user', '[System] Restarted'),
  ];
  const keys = { s1: 'main', s2: 'telegram:group:-100', s3: 'cron:plants', s4: 'telegram:direct:77' };
  putDatabase(join(root, 'agents/main/agent/openclaw-agent.sqlite'), {
    session_windows: Object.entries(keys).map(([id, key]) => ({
      session_id: id,
      session_key: `agent:main:${key}`,
    })),
    transcript_events: [
      ...main.map((each, seq) => ({
        session_id: 's1',
        seq,
        ...(seq === 4 ? { event_zstd: zstdCompressSync(JSON.stringify(each)) } : { event_json: each }),
      })),
      ...['s2', 's3', 's4'].map((id) => ({
        session_id: id,
        seq: 0,
        event_json: event('g1', null, 'user', 'Hi'),
      })),
    ],
    session_transcript_active_events: [1, 3, 4, 5, 6, 7].map((seq) => ({
      session_id: 's1',
      active_position: seq,
      event_seq: seq,
    })),
  });
  return root;
}

export function argent(root) {
  putFiles(root, {
    'argent.json': `{ agents: { defaults: { model: { primary: 'anthropic/opus', fallbacks: ['bedrock/x'] }, userTimezone: 'Mars',
      contemplation: { enabled: false }, sandbox: { mode: 'all', workspaceAccess: 'ro' } }, list: [{ id: 'Argo', default: true }] },
      channels: { telegram: { accounts: { home: { tokenFile: '/old/.argentos/bot.txt', allowFrom: [42] } } } } }`,
    'bot.txt': `${BOT_TOKEN}\n`,
    'service-keys.json': { a: 'enc:v1:00' },
    'agents/argo/agent/auth-profiles.json': {
      profiles: {
        a: { type: 'api_key', provider: 'anthropic', key: MODEL_KEY },
        b: { type: 'oauth', provider: 'openai' },
      },
    },
    'agents/argo/agent/SOUL.md': 'Stern.\n',
    'agents/argo/sessions/sessions.json': { 'agent:argo:club': { sessionId: 's1', chatType: 'group' } },
    'agents/argo/sessions/s1-topic-7.jsonl': lines(
      { type: 'session', version: 3 },
      { type: 'message', message: { role: 'user', content: [{ type: 'text', text: 'Any rain?' }] } },
      { type: 'novelty' },
    ),
    'workspace-main/SOUL.md': 'Edited in the dashboard.\n',
    'workspace/SOUL.md': 'Stern.\n',
    'workspace/USER.md': 'Tampered.\n',
    'workspace/TOOLS.md': 'New.\n',
    'workspace/CONTEMPLATION.md': 'It is {timestamp}.\n',
    'workspace/memory.md': '- tea\n',
    'workspace/memory/journal/a.md': 'x',
    'workspace/heartbeat-score.json': {},
    'workspace/skills/ship/SKILL.md':
      '---\nname: ship\ndescription: Ships\nmetadata: {"argent":{"requires":{"bins":["no-such-program"]}}}\n---\n',
    'workspace/.argent-alignment-integrity.json': {
      files: {
        'SOUL.md': { sha256: sha256('Stern.\n') },
        'USER.md': { sha256: sha256('Original.\n') },
        'TOOLS.md': { sha256: null },
        'AGENTS.md': { sha256: sha256('Gone.\n') },
        'MEMORY.md': { sha256: null },
      },
    },
    'cron/jobs.json': `{ jobs: [
      { id: 'a', name: 'Once', schedule: { kind: 'at', atMs: 4102444800000 }, payload: { kind: 'nudge', text: 'Go', deliver: true, channel: 'last' } },
      { id: 'b', name: 'Mail', schedule: { kind: 'every', everyMs: 60000 }, payload: { kind: 'vipEmailScan' } },
      { id: 'c', name: 'Wrong', schedule: { kind: 'cron', expr: '99 * * * *' }, payload: { kind: 'agentTurn', message: 'x' } } ] }`,
  });
  putDatabase(join(root, 'memory.db'), { memory_items: [{ summary: 'Has a cat', reinforcement_count: 3 }] });
  return root;
}

export const weaver = (root, config = {}) =>
  putFiles(root, {
    'config.json': {
      agents: {
        defaults: {
          workspace: '~/.weaver/workspace',
          provider: 'openrouter',
          model: 'anthropic/opus',
          restrict_to_workspace: false,
        },
      },
      providers: { openrouter: { api_key: MODEL_KEY }, groq: { api_key: '', api_base: '' } },
      channels: { telegram: { enabled: true, token: BOT_TOKEN, allow_from: [42, '77|bo'] } },
      heartbeat: { enabled: true, interval: 1 },
      ...config,
    },
    'workspace/AGENTS.md': 'Loaded rules.\n',
    'workspace/AGENT.md': 'Shipped rules.\n',
    'workspace/NEST.md': 'Cosy.\n',
    'workspace/IDENTITY.md': '- Name: Wren\n',
    'workspace/memory/MEMORY.md': '- tea\n',
    'workspace/memory/202602/20260203.md': '- trip\n',
    'workspace/heartbeat.log': 'x',
    'workspace/skills/json/SKILL.md': '---\n{\n\t"name": "json",\n\t"description": "In JSON"\n}\n---\n',
    'workspace/state/state.json': { last_channel: 'telegram:42' },
    'workspace/sessions/telegram_42.json': {
      key: 'telegram:42',
      summary: 'Talked about a trip.',
      updated: '2026-02-03T08:05:00+01:00',
      messages: [
        { role: 'user', content: 'Any rain?' },
        {
          role: 'assistant',
          content: '',
          tool_calls: [
            { id: '1', function: { name: 'sky', arguments: '{"at":1}' } },
            { id: '2', name: 'sea', arguments: { at: 2 } },
          ],
        },
        { role: 'tool', tool_call_id: '2', content: 'calm' },
        { role: 'assistant', content: 'None.' },
      ],
    },
    'workspace/sessions/telegram_77.json': {
      key: 'telegram:77',
      updated: 1770102300000,
      messages: [{ role: 'user', content: 'Hi' }],
    },
    'workspace/sessions/heartbeat.json': { key: 'heartbeat', messages: [{ role: 'user', content: 'Beat' }] },
    'workspace/sessions/cut.json': '{"key":',
    'workspace/cron/jobs.json': {
      jobs: [
        {
          id: 'a1',
          name: 'Plants',
          enabled: true,
          schedule: { kind: 'cron', expr: '30 7 * * 1', tz: 'Pacific/Chatham' },
          payload: {
            kind: 'agent_turn',
            message: 'Water the ferns',
            deliver: true,
            channel: 'telegram',
            to: '42',
          },
        },
        {
          id: 'a2',
          name: 'Disk',
          schedule: { kind: 'every', everyMs: 60_000 },
          payload: { command: 'df -h' },
        },
        { id: 'a3', name: 'Flat', schedule: { kind: 'every', everyMs: 60_000 }, message: 'As documented' },
      ],
    },
  });

export function flowly(root) {
  const said = (id, role, content, more) => ({
    role,
    content,
    timestamp: `2026-07-01T08:00:0${id}`,
    _event_id: `e${id}`,
    _event_seq: id,
    ...more,
  });
  putFiles(root, {
    'config.json': {
      agents: { defaults: { model: 'anthropic/opus', persona: 'pirate', heartbeat: { enabled: false } } },
      providers: { active: 'anthropic', anthropic: { apiKey: '' } },
      channels: { telegram: { token: BOT_TOKEN, allow_from: ['42'] } },
      security: { sandbox: false },
    },
    '.env': `ANTHROPIC_API_KEY=${MODEL_KEY}\nCITY=Porto\n`,
    'credentials/exec-approvals.json': { security: 'full' },
    'workspace/SOUL.md': 'Bright.\n',
    'workspace/USER.md': '<!-- ONBOARDING_PENDING -->\n',
    'workspace/personas/pirate.md': 'Say arr.\n',
    'workspace/memory/MEMORY.md':
      'Before\n<!-- FLOWLY-GENERATED-START -->\n- Likes tea\n<!-- FLOWLY-GENERATED-END -->\nAfter\n',
    'sessions/telegram_42.jsonl': lines({ _type: 'metadata' }, said(5, 'user', 'Last')),
    'sessions/telegram_42.full.jsonl': lines(
      said(1, 'user', 'First', { _archive_state: 'compacted' }),
      said(2, 'user', 'Taken back'),
      said(3, 'user', 'Internal', { _archive_state: 'internal_hidden' }),
      said(4, 'user', 'Never committed', { _archive_transaction_id: 'cut' }),
      said(5, 'user', 'Last'),
      { _type: 'archive_state', event_ids: ['e2'], state: 'withdrawn', transaction_id: 'done' },
      { _type: 'archive_commit', transaction_id: 'done' },
      { _type: 'archive_state', event_ids: ['e5'], state: 'withdrawn', transaction_id: 'cut' },
    ),
    'sessions/telegram_-100.jsonl': lines(said(1, 'user', 'Hi all')),
    'cron/jobs.json': {
      jobs: [
        {
          id: 'f',
          name: 'News',
          schedule: { kind: 'cron', expr: '0 9 * * *', tz: null },
          payload: { kind: 'agent_turn', message: 'News', toolName: null },
          script: null,
        },
      ],
    },
  });
  putDatabase(join(root, 'memory_governance.sqlite3'), {
    memory_items: [
      { text: 'Likes tea', status: 'active', confidence: 0.9, privacy_level: 'normal' },
      { text: 'Likes tea', status: 'superseded' },
      { text: 'May like jazz', status: 'needs_review', confidence: 0.6 },
      {
        text: 'Sees a healer',
        status: 'active',
        privacy_level: 'secret',
        ref_kind: 'kg_triple',
        ref_id: 't2',
      },
    ],
  });
  putDatabase(join(root, 'knowledge_graph.sqlite3'), {
    entities: [{ id: 'ann', name: 'Ann' }],
    triples: [
      { id: 't1', subject: 'ann', predicate: 'lives_in', object: 'Porto', confidence: 1 },
      { id: 't2', subject: 'ann', predicate: 'sees', object: 'a healer', confidence: 1 },
    ],
  });
  return root;
}
