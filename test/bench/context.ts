// Context assembly, warm in one process and cold through the CLI: `node test/bench/context.ts`, after a build.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHost } from '../../src-main/api/host.ts';
import { buildContext } from '../../src-main/context/gather.ts';
import { medianOf, put, scratch } from './support.ts';

const prose = (chars) =>
  Array.from({ length: chars / 50 }, (_, at) =>
    at % 20 ? `- Note ${at}: the garden wants water every third day.` : `## Part ${at}`,
  ).join('\n');

function fullBudget(folder) {
  for (const name of ['AGENTS.md', 'SOUL.md', 'USER.md', 'TOOLS.md', 'WORKFLOWS.md', 'MEMORY.md'])
    put(join(folder, name), prose(26_000));
  put(join(folder, 'IDENTITY.md'), '- Name: Bench');
  for (let day = 0; day < 3650; day++) {
    put(
      join(folder, 'memory', `${new Date(Date.now() - day * 86_400_000).toISOString().slice(0, 10)}.md`),
      prose(2000),
    );
  }
}

const withSkills = (count) => (folder) => {
  fullBudget(folder);
  for (let at = 0; at < count; at++) {
    put(
      join(folder, 'skills', `routine-${at}`, 'SKILL.md'),
      `---\nname: routine-${at}\ndescription: ${prose(200).replace(/\W+/g, ' ')}\n---\n${prose(4000)}`,
    );
  }
};

const cases = {
  'full budget, 3,650 logs': fullBudget,
  'and 200 skills': withSkills(200),
  'and 1,000 skills': withSkills(1000),
  'a MEMORY.md of 100 MB'(folder) {
    fullBudget(folder);
    const megabyte = prose(1_000_000);
    for (let part = 0; part < 100; part++) appendFileSync(join(folder, 'MEMORY.md'), megabyte);
  },
};

const reportPeak =
  'data:text/javascript,process.on("exit", () => console.log("\\n" + process.resourceUsage().maxRSS))';
const rows = {};
for (const [name, fill] of Object.entries(cases)) {
  process.env.HOME = process.env.APUS_STATE_DIR = scratch();
  fill(join(process.env.HOME, 'workspace'));
  // A file that has only just changed is read again each time.
  await sleep(100);
  const host = createHost(() => ({}));
  const assemble = () => buildContext(host.workspace(), { audience: 'main' });
  await medianOf(200, assemble);
  let output;
  const cliMs = await medianOf(5, () => {
    output = execFileSync(process.execPath, ['--import', reportPeak, 'dist/cli/apus.js', 'context'], {
      encoding: 'utf8',
    });
  });
  rows[name] = {
    'prompt, chars': (await assemble()).prompt.length,
    'warm, ms': Number((await medianOf(500, assemble)).toFixed(2)),
    'apus context, ms': Math.round(cliMs),
    'its peak memory, MiB': Math.round(Number(output.trim().split('\n').at(-1)) / 1024),
  };
  await host.close();
}
console.table(rows);
