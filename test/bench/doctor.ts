// Doctor through the CLI on a small and a large install, and a plan of many files: node test/bench/doctor.ts
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createHost } from '../../src-main/api/host.ts';
import { applyPlans, undoLast } from '../../src-main/doctor/plan/run.ts';
import { workspaceFiles } from '../../src-main/doctor/plan/workspace-step.ts';
import { medianOf, put, scratch, timed } from './support.ts';

const home = scratch();
Object.assign(process.env, { HOME: home, USERPROFILE: home, APUS_STATE_DIR: join(home, 'state') });
put(join(home, 'state', 'apus.json'), '{ gateway: { port: 0 } }');
const apus = (...args) => execFileSync(process.execPath, ['dist/cli/apus.js', ...args]);
const show = (title, ms) => console.log(`${title}, ms: ${Math.round(ms)}`);

apus('setup');
show('the start of any command', await medianOf(7, () => apus('--version')));
show('doctor, new install', await medianOf(7, () => apus('doctor')));

const host = createHost(() => ({}));
const files = Array.from({ length: 3000 }, (_, at) => ({
  path: `notes/${at}.md`,
  bytes: Buffer.from(`Note ${at}\n`),
}));
const plan = { title: 'Notes', steps: [workspaceFiles(host.agent().workspace, files)] };
show('a plan of 3,000 files', await timed(() => applyPlans(host, 'import', [plan])));
const numbers = 'WITH RECURSIVE n(at) AS (SELECT 1 UNION ALL SELECT at + 1 FROM n LIMIT 50000)';
host.stateDatabase().run(`${numbers} INSERT INTO blobs SELECT at, randomblob(4000) FROM n`);
host.agentDatabase('main').run(`${numbers} INSERT INTO pieces SELECT at, hex(randomblob(2000)) FROM n`);
host.stateDatabase().run('UPDATE pruning SET bytes = 1e12');
await host.close();
apus('backup', 'now');
show('doctor, 3,000 files and 400 MB of databases', await medianOf(7, () => apus('doctor')));
show('the same with --deep', await timed(() => apus('doctor', '--deep')));
show('undoing the plan', await timed(() => undoLast(host, 'import')));
await host.close();
