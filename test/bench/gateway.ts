// The gateway alone, beside OpenClaw's, against one instant mock model. `npm run bench` runs it.
// Its argument is a folder in which OpenClaw is installed; with none, Apus is measured alone.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { familyOf } from '../e2e/support/processes.ts';
import { dateAt, logOf } from './logs.ts';
import { median, medianOf, put, scratch, timed } from './support.ts';

const TOKEN = 'bench-token';
const STARTS = 3;
const LOGS = 3650;

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const requestBytes = [];
const model = createServer(async (request, response) => {
  requestBytes.push(Buffer.byteLength(await text(request)));
  const chunk = (delta, finish_reason) =>
    `data: ${JSON.stringify({ id: 'x', model: 'mock', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(
    `${chunk({ role: 'assistant', content: 'Hello.' }, null)}${chunk({}, 'stop')}data: [DONE]\n\n`,
  );
});
const baseUrl = `http://127.0.0.1:${await listening(model)}/v1`;

const apus = {
  program: resolve('dist/cli/apus.js'),
  health: '/health',
  model: 'apus/main',
  workspace: '.apus/workspace',
  index: ['memory', 'index', '--no-meaning'],
  search: (query) => ['/api/memory.search', { query }],
  env: { APUS_GATEWAY_TOKEN: TOKEN },
  async prepare(run, home, port) {
    await run('config', 'set', 'gateway.port', String(port));
    await run('onboard', '--base-url', baseUrl, '--model', 'mock', '--name', 'Bench', '--user-name', 'Owner');
  },
};

const peerIn = (folder) => ({
  program: resolve(folder, 'node_modules/openclaw/openclaw.mjs'),
  health: '/healthz',
  model: 'openclaw',
  workspace: '.openclaw/workspace',
  index: ['memory', 'index'],
  search: (query) => ['/tools/invoke', { tool: 'memory_search', args: { query } }],
  env: { OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1', DO_NOT_TRACK: '1' },
  async prepare(run, home, port) {
    const off = { enabled: false };
    const config = {
      update: { checkOnStart: false, auto: off },
      telemetry: off,
      discovery: { mdns: { mode: 'off' } },
      models: { catalogRefresh: off },
      memory: { search: { provider: 'none' } },
      gateway: { http: { endpoints: { chatCompletions: { enabled: true } } } },
    };
    put(join(home, '.openclaw/openclaw.json'), JSON.stringify(config));
    const options = `--non-interactive --accept-risk --skip-health --no-install-daemon --skip-channels --skip-search --skip-ui
      --auth-choice custom-api-key --custom-base-url ${baseUrl} --custom-model-id mock --custom-provider-id mock
      --custom-api-key decoy --custom-compatibility openai --gateway-bind loopback --gateway-port ${port}
      --gateway-auth token --gateway-token ${TOKEN}`;
    await run('onboard', ...options.split(/\s+/));
    put(join(home, '.openclaw/workspace/IDENTITY.md'), '- Name: Bench\n');
    rmSync(join(home, '.openclaw/workspace/BOOTSTRAP.md'), { force: true });
  },
});

const residentMiB = (pid) =>
  familyOf(pid).reduce(
    (sum, each) =>
      sum + Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'))?.[1] ?? 0),
    0,
  ) / 1024;

function expectIn(answer, wanted) {
  if (!answer.includes(wanted)) throw new Error(`No "${wanted}" in: ${answer.slice(0, 500)}`);
}

const logs = Array.from({ length: LOGS }, (_, day) => [`memory/${dateAt(day)}.md`, logOf(dateAt(day))]);
/** Two words from one line, so that each product must find something. */
const queries = logs.slice(0, 50).map(([, log]) => log.split(' ').slice(5, 7).join(' '));

async function measure(product) {
  const home = scratch();
  const env = { PATH: process.env.PATH, HOME: home, ...product.env };
  const probe = createServer();
  const port = await listening(probe);
  probe.close();
  const run = (...words) => {
    const running = promisify(execFile)(process.execPath, [product.program, ...words], {
      env,
      timeout: 600_000,
    });
    running.child.stdin.end();
    return running;
  };
  await product.prepare(run, home, port);

  const url = `http://127.0.0.1:${port}`;
  async function post(path, body) {
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).text();
  }
  const turn = async (user) =>
    expectIn(
      await post('/v1/chat/completions', {
        model: product.model,
        user,
        messages: [{ role: 'user', content: 'Hello' }],
      }),
      'Hello.',
    );
  async function start(user) {
    const since = performance.now();
    const child = spawn(process.execPath, [product.program, 'gateway', 'run'], { env, stdio: 'ignore' });
    const exited = once(child, 'exit');
    while (!(await fetch(url + product.health).catch(() => undefined))?.ok) {
      if (child.exitCode !== null || performance.now() - since > 120_000)
        throw new Error('The gateway did not start.');
      await sleep(5);
    }
    const healthyMs = performance.now() - since;
    requestBytes.length = 0;
    await turn(user);
    return {
      pid: child.pid,
      healthyMs,
      replyMs: performance.now() - since,
      stop: () => (child.kill(), exited),
    };
  }

  // The first start only warms the caches.
  const starts = [];
  for (let count = 0; count <= STARTS; count++) {
    await starts.at(-1)?.stop();
    starts.push(await start(`start-${count}`));
  }
  let gateway = starts.at(-1);
  try {
    const figures = {
      'Start to healthy, ms': median(starts.slice(1).map(({ healthyMs }) => healthyMs)),
      'Start to first reply, ms': median(starts.slice(1).map(({ replyMs }) => replyMs)),
      'First request, KB': requestBytes[0] / 1000,
    };
    await sleep(10_000);
    figures['Memory 10 s after the first turn, MiB'] = residentMiB(gateway.pid);
    figures['Warm turn, ms'] = await medianOf(50, () => turn('warm'));
    figures['Memory after 50 turns, MiB'] = residentMiB(gateway.pid);
    figures['16 conversations at once, ms'] = await timed(() =>
      Promise.all(Array.from({ length: 16 }, (_, at) => turn(`side-${at}`))),
    );
    await run('agents', 'list');
    figures['agents list, ms'] = await medianOf(5, () => run('agents', 'list'));
    figures['doctor, ms'] = await medianOf(3, () => run('doctor'));

    await gateway.stop();
    for (const [path, log] of logs) put(join(home, product.workspace, path), log);
    figures['Keyword index of 3,650 logs, ms'] = await timed(() => run(...product.index));
    figures['Keyword search from the CLI, ms'] = await medianOf(5, async (at) =>
      expectIn((await run('memory', 'search', queries[at], '--json')).stdout, 'memory/19'),
    );
    gateway = await start('searching');
    // Each has work of its own to do on the new files first.
    await sleep(20_000);
    figures['Keyword search in the gateway, ms'] = await medianOf(queries.length, async (at) =>
      expectIn(await post(...product.search(queries[at])), 'memory/19'),
    );
    return figures;
  } finally {
    await gateway.stop();
  }
}

// How many times better Apus should be, in the order of the figures.
const GOALS = [25, 35, 5, 12, 20, 12, 20, 18, 25, 25, 20, 3];

const [peerFolder] = process.argv.slice(2);
const ours = await measure(apus);
const theirs = peerFolder && (await measure(peerIn(peerFolder)));
const rounded = (value) => Number(value.toFixed(1));
console.log(`Node ${process.versions.node}; ${execFileSync('nproc', { encoding: 'utf8' }).trim()} cores`);
console.table(
  Object.fromEntries(
    Object.entries(ours).map(([name, value], at) => [
      name,
      {
        Apus: rounded(value),
        ...(theirs && {
          OpenClaw: rounded(theirs[name]),
          ratio: rounded(theirs[name] / value),
          goal: GOALS[at],
        }),
      },
    ]),
  ),
);
model.close();
