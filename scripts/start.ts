// Opens the app, or where there is no screen, runs the gateway alone.
import { hasScreen } from '../src-main/platform/screen.ts';
import { buildStaleParts } from './lib/bundles.ts';
import { electronFlags, ensureElectron } from './lib/electron.ts';
import { failPlainly, handOver } from './lib/shell.js';

failPlainly();
if (hasScreen()) {
  const electron = ensureElectron();
  await buildStaleParts();
  await handOver(electron, ['.', ...electronFlags(), ...process.argv.slice(2)]);
} else {
  await buildStaleParts(['cli', 'gateway']);
  console.log(`There is no screen here, so Apus runs without its window. In another terminal:

  npm run apus -- onboard            connect a model and meet your agent
  npm run apus -- agent -m "Hello"   talk to it
`);
  await handOver(process.execPath, ['dist/cli/apus.js', 'gateway', 'run']);
}
