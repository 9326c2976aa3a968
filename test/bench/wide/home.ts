// A home folder with years of use in it. At scale 1: 3,650 logs, 200 skills, 10,000 commits and as many changes,
// 100,000 messages, 100 jobs and 500 facts.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { storePiece } from '../../../src-main/agent/agent-database.ts';
import { callerOf } from '../../../src-main/api/dispatch.ts';
import { createHost } from '../../../src-main/api/host.ts';
import { lastDays } from '../../../src-main/automation/spend/record.ts';
import { newFact, withFacts } from '../../../src-main/memory/facts/format.ts';
import { sha256 } from '../../../src-main/platform/text.ts';
import { dateAt, logOf, word } from '../logs.ts';
import { put } from '../support.ts';

const words = (count) => Array.from({ length: count }, word).join(' ');
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

export const skillOf = (at) =>
  `---\nname: skill-${at}\ndescription: Helps with ${words(12)}.\n---\n\n${times(8, () => `- ${words(12)}.\n`).join('')}`;

function writeFiles(root, scale, hasSkills) {
  for (let day = 1; day <= 3650 * scale; day++)
    put(join(root, `memory/${dateAt(day)}.md`), logOf(dateAt(day)));
  for (let at = 0; hasSkills && at < 200 * scale; at++)
    put(join(root, `skills/skill-${at}/SKILL.md`), skillOf(at));
  const facts = times(500 * scale, () => newFact(`Keeps ${words(5)}`, { origin: 'stated', confidence: 0.9 }));
  if (scale > 0) put(join(root, 'memory/FACTS.md'), withFacts(undefined, facts));
}

function writeJobs(root, scale) {
  const jobs = times(100 * scale, (at) => ({
    id: `job-${at}`,
    name: `Job ${at}`,
    schedule: { kind: 'cron', expr: `${at % 60} ${at % 24} 29 2 *` },
    payload: { kind: 'agentTurn', message: `Do task ${at}.` },
  }));
  if (scale > 0) put(join(root, 'cron/jobs.json'), JSON.stringify({ version: 1, jobs }, null, 2));
}

function commit(root, count) {
  const commits = times(count, (at) => {
    const from = at === 0 ? 'from refs/heads/main^0\n' : '';
    const file = `M 644 inline notes/diary.md\ndata <<END\n${words(30)}\nEND\n`;
    return `commit refs/heads/main\ncommitter A <a@localhost> ${1e9 + at} +0000\ndata 5\nEdit\n${from}${file}\n`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: commits.join('') });
  execFileSync('git', ['reset', '--hard', '--quiet'], { cwd: root });
}

function recordPast(workspace, scale) {
  const { database, id } = workspace;
  const count = 10_000 * scale;
  for (let at = 0, before = null; at < count; at++) {
    const bytes = Buffer.from(`${words(30)}\n`);
    database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', sha256(bytes), bytes);
    database.run(
      'INSERT INTO changes (workspace_id, path, before_hash, after_hash, author, turn_id, at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[
        id,
        'notes/diary.md',
        before,
        (before = sha256(bytes)),
        'agent',
        `main-${at}`,
        minutesAgo((count - at) / 4),
      ],
    );
  }
  for (const [at, day] of lastDays(workspace, 365).entries()) {
    for (const job of times(100 * scale, (each) => `job-${each}`)) {
      database.run("INSERT INTO spend VALUES (?, 'main', 'job', ?, ?, 1, 9, 1, 0, 10, 0)", day, job, job);
      if (at >= 50) continue;
      database.run(
        "INSERT INTO job_runs (workspace_id, job_id, name, status, cause, due_at, result) VALUES (?, ?, ?, 'done', 'schedule', ?, ?)",
        ...[id, job, job, Date.parse(day), words(20)],
      );
    }
  }
}

/** Every tenth turn has a new prompt, and so a receipt of its own. */
function converse(database, key, turns) {
  database.run(
    'INSERT INTO conversations (key, title, updated_at) VALUES (?, ?, ?)',
    key,
    words(4),
    minutesAgo(60),
  );
  for (let at = 0, receipt; at < turns; at++) {
    const [id, time] = [`${key}-${at}`, minutesAgo(60 + turns - at)];
    if (at % 10 === 0) {
      const pieceHashes = [...times(7, String), words(100)].map((piece) => storePiece(database, piece));
      receipt = storePiece(database, JSON.stringify({ audience: 'main', tokens: 1, files: [], pieceHashes }));
    }
    const said = { text: words(10), steps: [[{ type: 'text', text: words(30) }]] };
    const usage = { inputTokens: 0, outputTokens: 0 };
    const body = JSON.stringify({
      id,
      at: time,
      stamp: time,
      status: 'done',
      model: 'mock/mock',
      usage,
      ...said,
    });
    database.run(
      'INSERT INTO turns (id, conversation, receipt_hash, body) VALUES (?, ?, ?, ?)',
      id,
      key,
      receipt,
      body,
    );
  }
  database.run('UPDATE conversations SET fresh_after = (SELECT max(position) FROM turns) WHERE key = ?', key);
}

async function fill(host, scale, hasSkills) {
  const call = callerOf(host);
  const { workspace: root } = await call('agents.setup', {});
  await call('ritual.skip', {});
  await call('backup.now', {});
  commit(root, 10_000 * scale + 1);
  writeFiles(root, scale, hasSkills);
  writeJobs(root, scale);
  const workspace = host.workspace();
  workspace.database.transaction(() => recordPast(workspace, scale));
  await call('backup.now', {});
  const ids = (await call('review.list', {})).changes.map(({ id }) => id);
  if (ids.length > 0) await call('review.decideMany', { ids, approve: true });
  const database = host.agentDatabase('main');
  database.transaction(() => {
    for (let at = 0; at < 2500 * scale; at++) converse(database, `other-${at}`, 10);
    converse(database, 'main', 20_000 * scale + 1);
  });
}

/** Makes it unless it is there, puts back what a run deletes, and gives the environment of a program in it. */
export async function prepareHome(home, scale, baseUrl, hasSkills = true) {
  const state = join(home, '.apus');
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, APUS_STATE_DIR: state };
  const isReady = existsSync(join(home, 'ready'));
  if (!isReady) rmSync(state, { recursive: true, force: true });
  const config = {
    gateway: { port: 0 },
    agents: { defaults: { model: 'mock/mock', userTimezone: 'UTC' } },
    models: { providers: { mock: { api: 'openai-completions', baseUrl } } },
  };
  put(join(state, 'apus.json'), JSON.stringify(config));
  Object.assign(process.env, env);
  const host = createHost(() => ({ remote: async () => undefined }));
  if (!isReady) await fill(host, scale, hasSkills);
  const database = host.agentDatabase('main');
  for (const [key, turns] of Object.entries({ short: 10, long: 5000 * scale + 10 }))
    if (!database.get('SELECT 1 FROM conversations WHERE key = ?', key))
      database.transaction(() => converse(database, key, turns));
  await callerOf(host)('memory.index', {});
  await host.close();
  put(join(home, 'ready'), '');
  return env;
}
