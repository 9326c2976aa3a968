// A heartbeat, the spend report as its record grows, and an idle gateway's writes: `node test/bench/background.ts`.
// The last needs `npm run build`, and Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callerOf } from '../../src-main/api/dispatch.ts';
import { createHost } from '../../src-main/api/host.ts';
import { lastDays } from '../../src-main/automation/spend/record.ts';
import { startMockModel } from '../support/mock-model.ts';
import { medianOf, put, scratch } from './support.ts';

const model = await startMockModel();

async function newHome(heartbeat) {
  const state = (process.env.APUS_STATE_DIR = scratch());
  process.env.HOME = scratch();
  const models = { providers: { mock: { baseUrl: model.baseUrl } } };
  const defaults = { model: 'mock/test', heartbeat };
  const budget = { background: { dailyTokens: 1e12 } };
  put(
    join(state, 'apus.json'),
    JSON.stringify({ models, budget, gateway: { port: 0 }, agents: { defaults } }),
  );
  const host = createHost(() => ({ remote: async () => undefined }));
  const call = callerOf(host);
  await call('agents.setup', {});
  await call('background.createFile', { run: 'heartbeat' });
  return { host, call };
}

const rows = {};
for (const jobs of [1, 1000]) {
  const { host, call } = await newHome();
  await call('agents.files.set', { name: 'HEARTBEAT.md', content: '- Look at todo.md.\n' });
  const workspace = host.workspace();
  const days = lastDays(workspace, 365);
  workspace.database.transaction(() => {
    for (let at = 0; at < jobs * 365; at++) {
      const day = days[at % 365];
      const job = `job-${Math.floor(at / 365)}`;
      workspace.database.run(
        "INSERT INTO spend VALUES (?, 'main', 'job', ?, ?, 1, 900, 100, 0, 1000, 0)",
        day,
        job,
        job,
      );
    }
  });
  rows[`a year of ${jobs} daily jobs`] = {
    'heartbeat, ms': await medianOf(40, () => call('background.run', { run: 'heartbeat' })),
    'its request, bytes': JSON.stringify([model.requests.at(-1).messages, model.requests.at(-1).tools])
      .length,
    'status, ms': await medianOf(5, () => call('background.status', {})),
    'report of 14 days, ms': await medianOf(5, () => call('spend.report', {})),
    'of 365, ms': await medianOf(1, () => call('spend.report', { days: 365 })),
  };
  await host.close();
}
console.table(rows);

if (process.platform === 'linux') {
  await (await newHome({ every: '1s' })).host.close();
  const gateway = spawn(process.execPath, ['dist/cli/apus.js', 'gateway', 'run']);
  await Promise.race([once(gateway.stdout, 'data'), once(gateway.stderr, 'data')]);
  const written = () =>
    Number(/^write_bytes: (\d+)/m.exec(readFileSync(`/proc/${gateway.pid}/io`, 'utf8'))[1]);
  // Its first backup comes and goes.
  await sleep(20_000);
  const before = written();
  await sleep(20_000);
  console.log(
    `Idle for 20 s, with an untouched HEARTBEAT.md checked each second: ${written() - before} bytes written`,
  );
  gateway.kill();
  await once(gateway, 'exit');
}
await model.stop();
