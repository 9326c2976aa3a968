// Every feature on a new, a heavy and a tenfold workspace, through a real gateway and the CLI. After a build:
//   node test/bench/wide.ts FOLDER [new] [heavy] [tenfold] [aged] [--cpu] [--only PATTERN] [--idle SECONDS] [--all] [--slow]
// The workspaces are kept in FOLDER for the next run. `--cpu` gives processor time, for a busy machine.
// At tenfold, the few calls that take minutes run only with `--slow`.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { median, scratch, timed } from './support.ts';
import { movingIn, overHttp } from './wide/features.ts';
import { prepareHome } from './wide/home.ts';
import { COMMANDS, TOOL_INPUTS } from './wide/inputs.ts';

// Aged is tenfold with no skills, to show what history alone costs.
const SCALES = { new: 0, heavy: 1, tenfold: 10, aged: 10 };
const TOKEN = 'bench-token';
const CLI = resolve(process.env.BENCH_CLI ?? 'dist/cli/apus.js');
// Without `--all`, what stays below both at every size shares one row.
const QUICK = { ms: 15, stallMs: 30 };
// Work that takes longer than this is not repeated.
const REPEAT_BELOW_MS = 500;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cpu: { type: 'boolean' },
    slow: { type: 'boolean' },
    all: { type: 'boolean' },
    only: { type: 'string', default: '' },
    idle: { type: 'string', default: '60' },
  },
});
const [cache = scratch(), ...named] = positionals;
const sizes = named.length > 0 ? named : ['new', 'heavy'];
const isWanted = (name) => new RegExp(options.only).test(name);

const model = createServer(async (request, response) => {
  // Doctor asks which models there are.
  if (request.method === 'GET') return response.end(JSON.stringify({ data: [{ id: 'mock' }] }));
  const { role, content } = JSON.parse(await text(request)).messages.at(-1);
  const [, name] = (role === 'user' && /Use (\w+)\./.exec(JSON.stringify(content))) || [];
  const call = { index: 0, id: 'call', function: { name, arguments: JSON.stringify(TOOL_INPUTS[name]) } };
  const delta = { role: 'assistant', ...(name ? { tool_calls: [call] } : { content: 'Hello.' }) };
  const choices = [{ index: 0, delta, finish_reason: name ? 'tool_calls' : 'stop' }];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify({ id: 'x', model: 'mock', choices })}\n\ndata: [DONE]\n\n`);
});
await once(model.listen(0, '127.0.0.1'), 'listening');
const modelUrl = `http://127.0.0.1:${model.address().port}/v1`;

async function startGateway(env) {
  const since = performance.now();
  const child = spawn(
    process.execPath,
    ['--require', resolve('test/bench/wide/probe.cjs'), CLI, 'gateway', 'run'],
    {
      env: { ...env, APUS_GATEWAY_TOKEN: TOKEN, ...(options.cpu && { BENCH_CPU: '1' }) },
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    },
  );
  const exited = once(child, 'exit');
  const kill = () => child.kill();
  process.once('exit', kill);
  const [url] = /http:\/\/[\d.:]+\d/.exec(await Promise.race([once(child.stdout, 'data'), exited]));
  async function post(path, body) {
    const headers = { authorization: `Bearer ${TOKEN}`, connection: 'close' };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  /** The stall is the longest since the last reading. */
  async function read() {
    const wallMs = performance.now() - since;
    child.send('read');
    const [reading] = await once(child, 'message');
    return { ...reading, ms: options.cpu ? reading.cpuMs : wallMs };
  }
  await fetch(`${url}/health`);
  return {
    read,
    call: (name, input) => post(`/api/${name}`, input),
    turn: (user) =>
      post('/v1/chat/completions', {
        model: 'apus/main',
        user,
        messages: [{ role: 'user', content: 'Hello' }],
      }),
    stop: () => (process.off('exit', kill), kill(), exited),
  };
}

async function measure({ read }, work, { runs = 3, before, after } = {}) {
  const [times, stalls] = [[], []];
  do {
    const prepared = await before?.();
    const start = await read();
    const wallMs = await timed(() => work(prepared));
    const end = await read();
    times.push(options.cpu ? end.ms - start.ms : wallMs);
    stalls.push(end.stallMs);
    await after?.();
  } while (times.length < runs && (times.length < 2 || times.at(-1) < REPEAT_BELOW_MS));
  // The first run also loads the feature's code: it counts for the stall, but not for the time.
  return { ms: median(times.length > 1 ? times.slice(1) : times), stallMs: Math.max(...stalls) };
}

const rows = {};
for (const size of sizes) {
  const note = (name, figures) => ((rows[name] ??= {})[size] = figures);
  const home = resolve(cache, size);
  const env = await prepareHome(home, SCALES[size], modelUrl, size !== 'aged');
  const session = `${Date.now()}`;
  const apus = (command) =>
    promisify(execFile)(process.execPath, [CLI, ...command.split(' ')], { env, maxBuffer: 2 ** 28 });
  // A new build scans every skill once, and fills its cache of compiled code.
  await apus(`agent -m Hello --session first-${session}`);

  const gateway = await startGateway(env);
  note('start to healthy', await gateway.read());
  await gateway.turn(`start-${session}`);
  note('start to first reply', await gateway.read());
  const [settling] = [await gateway.read(), await sleep(options.idle * 1000)];
  const settled = await gateway.read();
  note(`the next ${options.idle} s (processor time)`, { ...settled, ms: settled.cpuMs - settling.cpuMs });
  note('memory then (MiB)', { ms: settled.residentMiB });

  const turn = (name) => gateway.turn(`${name}-${session}`);
  async function timeAll(server, features) {
    for (const [name, work, how] of features) {
      if (!isWanted(name) || (how?.isSlow && SCALES[size] > 1 && !options.slow)) continue;
      await measure(server, work, how).then(
        (figures) => note(name, figures),
        (error) => ((process.exitCode = 1), console.error(`${name}, ${size}: ${error.message}`)),
      );
    }
    await server.stop();
  }
  const folder = scratch();
  await timeAll(gateway, overHttp({ ...gateway, turn, root: join(home, '.apus/workspace'), folder }));
  const empty = await startGateway(await prepareHome(join(folder, 'home'), 0, modelUrl));
  await timeAll(empty, movingIn({ ...empty, folder }));
  for (const command of COMMANDS.filter((each) => isWanted(`apus ${each}`)))
    note(`apus ${command}`, { ms: await timed(() => apus(command)) });
}
model.close();

const isQuick = ([name, row]) =>
  name.includes('.') &&
  Object.values(row).every(({ ms, stallMs }) => ms < QUICK.ms && stallMs < QUICK.stallMs);
const { shown = [], quick = [] } = Object.groupBy(Object.entries(rows), (row) =>
  !options.all && isQuick(row) ? 'quick' : 'shown',
);
const figure = (value) => (value?.toFixed(value < 10 ? 1 : 0) ?? '').padStart(8);
const print = (name, cells) => console.log(name.padEnd(38) + cells.join(''));
print(
  options.cpu ? 'processor ms' : 'ms',
  sizes.map((size) => `${size.padStart(8)}   stall`),
);
for (const [name, row] of shown)
  print(
    name,
    sizes.map((size) => figure(row[size]?.ms) + figure(row[size]?.stallMs)),
  );
if (quick.length > 0)
  console.log(`${quick.length} more calls: each under ${QUICK.ms} ms, with no stall of ${QUICK.stallMs} ms`);
