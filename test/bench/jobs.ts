// 1,000 jobs in a real gateway, against an instant mock model, on Linux: `node test/bench/jobs.ts`, after a build.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { median, medianOf, put, scratch } from './support.ts';

const JOBS = 1000;
const SPREAD_SECONDS = 60;
const IDLE_SECONDS = 20;
const CLI = resolve('dist/cli/apus.js');

const arrivals = new Map();
const model = createServer(async (request, response) => {
  const [, id] = /Do task (\d+)/.exec(await text(request)) ?? [];
  arrivals.set(Number(id), [...(arrivals.get(Number(id)) ?? []), Date.now()]);
  const choices = [{ index: 0, delta: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify({ id: 'x', model: 'mock', choices })}\n\ndata: [DONE]\n\n`);
});
await once(model.listen(0, '127.0.0.1'), 'listening');

const state = scratch();
const env = {
  PATH: process.env.PATH,
  HOME: state,
  APUS_STATE_DIR: join(state, 'apus'),
  APUS_GATEWAY_TOKEN: 'bench-token',
};
const run = (...args) => promisify(execFile)(process.execPath, [CLI, ...args], { env, maxBuffer: 2 ** 26 });
put(
  join(state, 'apus/apus.json'),
  JSON.stringify({
    gateway: { port: 0 },
    agents: { defaults: { model: 'mock/mock', userTimezone: 'UTC' } },
    budget: { background: { dailyTokens: null } },
    models: {
      providers: {
        mock: { api: 'openai-completions', baseUrl: `http://127.0.0.1:${model.address().port}/v1` },
      },
    },
  }),
);
await run('setup');

const show = (name, value) => console.log(`${name.padEnd(52)}${value}`);
const showMs = (name, ms) => show(name, `${Math.round(ms)} ms`);
const exprAt = (ms) => new Date(ms).toISOString().slice(11, 19).split(':').reverse().join(' ') + ' * * *';
function writeJobs(exprOf) {
  const jobs = Array.from({ length: JOBS }, (_, at) => ({
    id: `job-${at}`,
    name: `Job ${at}`,
    schedule: { kind: 'cron', expr: exprOf(at) },
    payload: { kind: 'agentTurn', message: `Do task ${at}.` },
  }));
  put(join(state, 'apus/workspace/cron/jobs.json'), `${JSON.stringify({ version: 1, jobs }, null, 2)}\n`);
}
async function timeCommands(size) {
  showMs(`cron list, ${size}`, await medianOf(5, () => run('cron', 'list')));
  const add = (at) =>
    run('cron', 'add', '--name', `${size} ${at}`, '--cron', '0 9 29 2 *', '--message', 'Hello.');
  showMs(`cron add, ${size}`, await medianOf(5, add));
}
await timeCommands('few jobs');
writeJobs((at) => `${at % 60} ${at % 24} 29 2 *`);
await timeCommands('1,000 jobs');

const gateway = spawn(process.execPath, [CLI, 'gateway', 'run'], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => gateway.kill());
const [url] = /http:\/\/[\d.:]+\d/.exec(String((await once(gateway.stdout, 'data'))[0]));
async function call(name, input) {
  const headers = { authorization: 'Bearer bench-token' };
  const response = await fetch(`${url}/api/${name}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(input),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
showMs('jobs.enable', await medianOf(JOBS, (at) => call('jobs.enable', { id: `job-${at}` })));

// An edit by hand moves them all into the next minute.
const first = Math.ceil(Date.now() / 1000 + 10) * 1000;
const dueAt = (at) => first + (at % SPREAD_SECONDS) * 1000;
writeJobs((at) => exprAt(dueAt(at)));
await sleep(first - Date.now() + SPREAD_SECONDS * 1000);
for (let waited = 0; arrivals.size < JOBS && waited < 300; waited++) await sleep(1000);
const lateMs = [...arrivals].map(([at, [time]]) => time - dueAt(at));
show('Jobs that ran exactly once', [...arrivals.values()].filter((times) => times.length === 1).length);
showMs(`Due to model's request, ${Math.ceil(JOBS / SPREAD_SECONDS)} a second: median`, median(lateMs));
showMs('  worst', Math.max(...lateMs));

arrivals.clear();
const together = Math.ceil(Date.now() / 1000 + 10) * 1000;
writeJobs(() => exprAt(together));
await sleep(together - Date.now() + 1000);
showMs('All in one second: a chat meanwhile', await medianOf(5, () => call('chat.send', { text: 'Hello.' })));
for (let waited = 0; arrivals.size <= JOBS && waited < 300; waited++) await sleep(1000);
const { runs } = await call('jobs.runs', { limit: JOBS });
showMs('  the last starts after', Math.max(...runs.map(({ startedAt }) => Date.parse(startedAt))) - together);
showMs('  the last reaches the model after', Math.max(...[...arrivals.values()].flat()) - together);

// Until the backup of that edit is over.
await call('backup.now', {});
await sleep(15_000);
const counters = () =>
  Object.fromEntries(
    readFileSync(`/proc/${gateway.pid}/io`, 'utf8')
      .split('\n')
      .map((line) => line.split(': ')),
  );
const before = counters();
await sleep(IDLE_SECONDS * 1000);
const after = counters();
show(
  `Idle for ${IDLE_SECONDS} s: bytes read, and written to disk`,
  `${after.rchar - before.rchar}, ${after.write_bytes - before.write_bytes}`,
);
gateway.kill();
await once(gateway, 'exit');
model.close();
