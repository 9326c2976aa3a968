// Indexing and keyword search as memory grows: `node test/bench/memory.ts [LOGS...]`, after `npm run build`.
import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { callerOf } from '../../src-main/api/dispatch.ts';
import { createHost } from '../../src-main/api/host.ts';
import { dateAt, logOf, question, wordAt } from './logs.ts';
import { medianOf, put, scratch, timed } from './support.ts';

async function longestStall(work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await work();
  delay.disable();
  return delay.max / 1e6;
}

const rows = {};
for (const logs of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [3650, 36_500]) {
  process.env.APUS_STATE_DIR = scratch();
  process.env.HOME = scratch();
  const host = createHost(() => ({ remote: async () => undefined }));
  const call = callerOf(host);
  const { workspace } = await call('agents.setup', {});
  const logAt = (day) => join(workspace, 'memory', `${dateAt(day)}.md`);
  for (let day = 1; day <= logs; day++) put(logAt(day), logOf(dateAt(day)));
  const cli = (...args) => execFileSync(process.execPath, ['dist/cli/apus.js', 'memory', ...args, '--json']);
  const search = (query) => call('memory.search', { query, limit: 20 });
  const figures = {
    'index, CLI (ms)': await timed(() => cli('index', '--no-meaning')),
    'search, CLI (ms)': await medianOf(5, () => cli('search', question(), '--limit', '20')),
    'longest stall in a rebuild (ms)': await longestStall(() => call('memory.index', { rebuild: true })),
    'a question, in process (ms)': await medianOf(101, () => search(question())),
    'a rare word (ms)': await medianOf(101, (run) => search(wordAt(15_000 + run))),
    'the commonest words (ms)': await medianOf(31, () => search([1, 2, 3].map(wordAt).join(' '))),
    'with a date (ms)': await medianOf(31, () => search(`${question()} in March 1930`)),
    'just after an edit (ms)': await medianOf(
      11,
      () => (appendFileSync(logAt(1), '- More\n'), search(question())),
    ),
    'database (MiB)': statSync(host.paths.agentDatabase('main')).size / 2 ** 20,
    'peak memory so far (MiB)': process.resourceUsage().maxRSS / 1024,
  };
  for (let day = 1; day <= logs / 2; day++) rmSync(logAt(day));
  figures['just after deleting half (ms)'] = await timed(() => search(question()));
  for (const [name, figure] of Object.entries(figures))
    (rows[name] ??= {})[`${logs} logs`] = Number(figure.toFixed(1));
  await host.close();
}
console.table(rows);
