// How often search finds the right daily log: `node test/bench/recall.ts DATA.json [--meaning]`.
// The data is `[{id, files: {path: text}, questions: [{query, gold: [path]}]}]`, and each entry is one workspace.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { callerOf } from '../../src-main/api/dispatch.ts';
import { createHost } from '../../src-main/api/host.ts';
import { put, scratch } from './support.ts';

const { values, positionals } = parseArgs({
  options: { meaning: { type: 'boolean' } },
  allowPositionals: true,
});
if (!positionals[0]) throw new Error('Give the path of the data: node test/bench/recall.ts DATA.json');
const workspaces = JSON.parse(readFileSync(positionals[0], 'utf8'));

process.env.APUS_STATE_DIR = scratch();
process.env.HOME = scratch();
const host = createHost(() => ({ remote: async () => undefined }));
const call = callerOf(host);
const { workspace } = await call('agents.setup', {});

const scores = [];
for (const { id, files, questions } of workspaces) {
  rmSync(join(workspace, 'memory'), { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) put(join(workspace, path), text);
  await call('memory.index', { rebuild: true });
  if (values.meaning) await call('meaning.index', {});
  for (const { query, gold } of questions) {
    const { results, note } = await call('memory.search', { query, limit: 20 });
    if (note) throw new Error(note);
    const paths = [...new Set(results.map(({ path }) => path))];
    const recall = paths.slice(0, 5).filter((path) => gold.includes(path)).length / gold.length;
    scores.push({ id, hit: Number(gold.includes(paths[0])), recall });
  }
}
await host.close();

const percent = (some, field) =>
  Number(((100 * some.reduce((sum, each) => sum + each[field], 0)) / some.length).toFixed(1));
const groups = Object.entries({ ...Object.groupBy(scores, ({ id }) => id), all: scores });
console.table(
  Object.fromEntries(
    groups.map(([id, some]) => [
      id,
      { questions: some.length, 'hit@1': percent(some, 'hit'), 'recall@5': percent(some, 'recall') },
    ]),
  ),
);
