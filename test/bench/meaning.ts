// Indexing and warm searches with the local model: `node test/bench/meaning.ts [LOGS] [DIFFERENT_LINES]`.
// A line is read once however often it recurs, so few different lines give a large index quickly.
import { execFileSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { callerOf } from '../../src-main/api/dispatch.ts';
import { createHost } from '../../src-main/api/host.ts';
import { modelFolder } from '../../src-main/memory/meaning/local-model.ts';
import { modelProcessIds, unloadModel } from '../../src-main/memory/meaning/model-runner.ts';
import { realModel } from '../support/model-hub.ts';
import { median, put, scratch, timed } from './support.ts';

const [logs = 3650, differentLines = Infinity] = process.argv.slice(2).map(Number);
const words =
  `the a of and with for about after garden dentist invoice flight meeting sister budget recipe guitar bicycle
  landlord holiday report doctor school coffee train museum printer booked cancelled paid called repaired planned
  discussed bought visited forgot late urgent cheap broken lovely`.split(/\s+/);
function sentence(seed, length) {
  let state = seed + 1;
  const next = () => words[(state = (state * 48_271) % 2_147_483_647) % words.length];
  return Array.from({ length }, next).join(' ');
}

const model = await realModel();
process.env.APUS_STATE_DIR = scratch();
process.env.HOME = scratch();
const host = createHost(() => ({ remote: async () => undefined }));
const call = callerOf(host);
const { workspace } = await call('agents.setup', {});
cpSync(model, modelFolder(host.paths), { recursive: true });
for (let at = 0; at < logs; at++) {
  const day = new Date(Date.UTC(2025, 0, -at)).toISOString().slice(0, 10);
  const lines = Array.from(
    { length: 15 },
    (_, line) => `- ${sentence((at * 15 + line) % differentLines, 20)}.`,
  );
  put(join(workspace, 'memory', `${day}.md`), `# ${day}\n\n${lines.join('\n')}\n`);
}
await call('memory.index', {});
const indexMs = await timed(() => call('meaning.index', {}));

async function search(seed) {
  const { note } = await call('memory.search', { query: `When was the ${sentence(seed, 7)}?` });
  if (note) throw new Error(note);
}
unloadModel();
const coldMs = await timed(() => search(0));
const stalls = monitorEventLoopDelay();
stalls.enable();
const times = [];
const cpuBefore = process.cpuUsage();
for (let run = 1; run <= 40; run++) times.push(await timed(() => search(run)));
const { user, system } = process.cpuUsage(cpuBefore);
const modelKiB = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(modelProcessIds()[0])]));
await host.close();
const figures = {
  'index, s': indexMs / 1000,
  'first search, ms': coldMs,
  'warm search, median ms': median(times),
  'warm search, slowest ms': Math.max(...times),
  'warm search, CPU ms in this process': (user + system) / 1000 / times.length,
  'longest stall, ms': stalls.max / 1e6,
  'this process at most, MiB': process.resourceUsage().maxRSS / 1024,
  "the model's process, MiB": modelKiB / 1024,
  'database, MiB': statSync(host.paths.agentDatabase('main')).size / 2 ** 20,
};
console.table(Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Math.round(value)])));
