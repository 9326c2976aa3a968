// No Docker engine is needed: the Dockerfile's own commands run here, with its folders in a scratch one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gitIn, scratchFolder } from '../support/home.ts';
import { filesHolding } from '../support/scratch-home.ts';
import { doMainJob, KEY, run } from './support.ts';

const dockerfile = readFileSync('resources/Dockerfile', 'utf8');
const instruction = (start) => new RegExp(`^${start}(.*)$`, 'm').exec(dockerfile)[1].trim();

test.runIf(process.platform === 'linux')(
  "the Dockerfile's commands pack, install and run one agent",
  async () => {
    const root = scratchFolder();
    const inRoot = (text) => text.replace(/\/(tmp|state|workspace)\b/g, `${root}$&`);
    for (const folder of ['tmp', 'state', 'workspace', 'home']) mkdirSync(join(root, folder));
    const building = { env: { ...process.env, npm_config_prefix: root } };
    await run('sh', ['-c', `npm pack ${inRoot(instruction('RUN npm pack'))}`], building);
    await run('sh', ['-c', `npm install ${inRoot(instruction('RUN npm install'))}`], building);

    // As in a container: no keychain and no screen.
    const env = {
      ...Object.fromEntries(
        instruction('ENV')
          .split(' ')
          .map((pair) => inRoot(pair).split('=')),
      ),
      PATH: join(root, 'bin') + delimiter + process.env.PATH,
      HOME: join(root, 'home'),
      MODEL_KEY: KEY,
    };
    const command = ([program, ...args]) => run(program, args, { env, cwd: '/' });
    const isHealthy = () =>
      command(JSON.parse(instruction('HEALTHCHECK CMD'))).then(
        () => true,
        () => false,
      );
    await command(['apus', 'config', 'set', 'gateway.port', '0']);
    expect(await isHealthy()).toBe(false);
    const [program, ...args] = [...JSON.parse(instruction('ENTRYPOINT')), ...JSON.parse(instruction('CMD'))];
    const container = spawn(program, args, { env, cwd: '/', stdio: 'ignore' });
    onTestFinished(() => void container.kill());
    await expect.poll(isHealthy, { timeout: 30_000 }).toBe(true);

    await doMainJob((...words) => command(['apus', ...words]));
    const { url } = JSON.parse(await command(['apus', 'dashboard', '--json']));
    expect(await (await fetch(url)).text()).toContain('<title>Apus</title>');
    container.kill('SIGTERM');
    expect(await once(container, 'exit')).toEqual([0, null]);
    expect(gitIn(env.APUS_WORKSPACE_DIR)('grep', 'figs', 'HEAD')).toContain('likes figs');
    expect(
      [env.APUS_STATE_DIR, env.APUS_WORKSPACE_DIR].flatMap((folder) => filesHolding(folder, KEY)),
    ).toEqual([]);
    expect(instruction('USER')).toBe('node');
  },
);
