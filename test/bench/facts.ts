// Facts through the CLI, on a small and a large memory: `node test/bench/facts.ts`, after a build.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { newFact, withFacts } from '../../src-main/memory/facts/format.ts';
import { medianOf, put, scratch } from './support.ts';

const RUNS = 3;
const results = {};
for (const [facts, logs] of [
  [30, 30],
  [5000, 3650],
]) {
  const state = scratch();
  const folder = join(state, 'workspace');
  const env = { ...process.env, APUS_STATE_DIR: state };
  const apus = (...args) =>
    execFileSync(process.execPath, ['dist/cli/apus.js', ...args], { env, maxBuffer: 2 ** 28 });
  const all = Array.from({ length: facts }, (_, at) =>
    newFact(`Keeps tool${at} in the garden shed`, { origin: 'stated', confidence: 0.9 }),
  );
  put(join(folder, 'memory/FACTS.md'), withFacts(undefined, all));
  for (let day = 0; day < logs; day++) {
    const date = new Date(Date.now() - day * 86_400_000).toISOString().slice(0, 10);
    const notes = Array.from(
      { length: 30 },
      (_, at) => `- Note ${day}.${at}: the garden wants water today.\n`,
    );
    put(join(folder, `memory/${date}.md`), `${notes.join('')}- Mended tool${day}\n`);
  }
  apus('setup');
  apus('memory', 'search', 'garden');
  const commands = {
    context: () => apus('context'),
    list: () => apus('memory', 'list'),
    add: (run) => apus('memory', 'add', `Owns boat${run}`),
    forget: (run) => apus('memory', 'forget', `tool${run + 10}`, '--yes'),
  };
  const row = (results[`${facts} facts, ${logs} logs`] = {});
  for (const [name, command] of Object.entries(commands))
    row[`${name} ms`] = Math.round(await medianOf(RUNS, command));
}
console.table(results);
