// Installs Apus as users would, and runs the main job from it. It installs the .deb on this computer, and removes it.
import { globSync } from 'node:fs';
import { failPlainly, runStep } from './lib/shell.js';
import { apt, ensureTestPrograms } from './lib/system-packages.ts';

const node = (doing: string, ...args: string[]) => runStep(doing, process.execPath, args);
const onDesktop = ['scripts/test-desktop.ts', process.execPath];

failPlainly();
ensureTestPrograms();
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/installers/vitest.config.ts'];
node('Testing the npm package', ...onDesktop, ...vitest);

node('Building the .deb', 'scripts/dist.ts', '--testable');
apt('Installing it', 'install', '-y', '--reinstall', ...globSync('release/*.deb').map((file) => `./${file}`));
try {
  process.env.APUS_TEST_INSTALLED = '/usr/lib/apus/apus-desktop';
  node('Testing it', ...onDesktop, 'node_modules/@playwright/test/cli.js', 'test', 'main-job', 'process');
} finally {
  apt('Removing it', 'remove', '-y', 'apus');
}
