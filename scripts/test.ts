// Every check. `npm test -- unit history` runs one of them, and passes it the rest of the arguments.
import { buildParts } from './lib/bundles.ts';
import { ensureElectron } from './lib/electron.ts';
import { failPlainly, runForeground } from './lib/shell.js';
import { ensureTestPrograms } from './lib/system-packages.ts';

const checks: Record<string, string[]> = {
  format: ['prettier/bin/prettier.cjs', '--check', '.'],
  lint: ['eslint/bin/eslint.js', '--max-warnings=0'],
  types: ['typescript/bin/tsc'],
  svelte: ['svelte-check/bin/svelte-check', '--workspace', 'src-renderer', '--fail-on-warnings'],
  unit: ['vitest/vitest.mjs', 'run'],
  e2e: ['@playwright/test/cli.js', 'test'],
  container: ['vitest/vitest.mjs', 'run', '--config', 'test/installers/vitest.config.ts', 'container'],
};
const needDesktop = ['unit', 'e2e'];
const hasTestDesktop = process.platform === 'linux';

failPlainly();
const [only, ...extra] = process.argv.slice(2);
if (only && !checks[only])
  throw new Error(`There is no check "${only}". There are: ${Object.keys(checks).join(', ')}.`);
const wanted = Object.entries(checks).filter(([name]) => !only || name === only);

if (wanted.some(([name]) => [...needDesktop, 'container'].includes(name))) {
  if (hasTestDesktop) ensureTestPrograms();
  ensureElectron();
  await buildParts(only === 'unit' ? ['cli', 'gateway'] : undefined);
}

const failed = [];
for (const [name, [program, ...args]] of wanted) {
  console.log(`\n── ${name} ──`);
  const desktop =
    hasTestDesktop && needDesktop.includes(name) ? ['scripts/test-desktop.ts', process.execPath] : [];
  if (
    (await runForeground(process.execPath, [...desktop, `node_modules/${program}`, ...args, ...extra])) !== 0
  )
    failed.push(name);
}
console.log(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nAll checks passed.');
process.exitCode = failed.length > 0 ? 1 : 0;
