import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import { emptyHome, scratchFolder } from '../support/home.ts';
import { doMainJob, KEY, run } from './support.ts';

test.runIf(process.platform !== 'win32')('the last commit installs from a git URL', async () => {
  const prefix = scratchFolder();
  await run('npm', ['install', '--global', '--prefix', prefix, `git+${pathToFileURL('.').href}`]);
  const { env, home } = emptyHome();
  await doMainJob((...args) =>
    run(join(prefix, 'bin', 'apus'), args, { cwd: home, env: { ...env, MODEL_KEY: KEY } }),
  );
});
