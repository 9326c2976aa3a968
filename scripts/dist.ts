// Builds this system's installer into release/.
//   --appimage  on Linux, an AppImage too
//   --testable  keeps the inspector, which Playwright needs; never for a release
import { globSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build, type Configuration } from 'electron-builder';
import { buildParts } from './lib/bundles.ts';
import { buildDebianPackage } from './lib/debian.ts';
import { ensureElectron } from './lib/electron.ts';
import { failPlainly, runStep } from './lib/shell.js';

const DUGITE = 'dugite@3';

failPlainly();
const { values } = parseArgs({ options: { appimage: { type: 'boolean' }, testable: { type: 'boolean' } } });
const electronFolder = dirname(ensureElectron());
await buildParts();

const config: Configuration = {
  ...(values.testable && { electronFuses: { enableNodeCliInspectArguments: true } }),
  ...(process.env.ELECTRON_OVERRIDE_DIST_PATH && {
    electronDist: electronFolder,
    electronVersion: readFileSync(join(electronFolder, 'version'), 'utf8').trim(),
    // With its own GL libraries, conda-forge's build can leave the window blank. Without, it draws in software.
    afterExtract({ appOutDir }) {
      for (const file of globSync('lib{EGL,GLESv2}.so*', { cwd: appOutDir })) rmSync(join(appOutDir, file));
    },
  }),
};

if (process.platform === 'linux') {
  await build({ config, publish: 'never', linux: [values.appimage ? 'AppImage' : 'dir'] });
  const unpacked = join(
    'release',
    process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
  );
  console.log((await buildDebianPackage(unpacked)).join('\n'));
} else {
  // Not a dependency, since installing it downloads git.
  const install = ['install', '--prefix', join('release', 'dugite'), '--no-save', DUGITE];
  runStep('Fetching git', process.execPath, [process.env.npm_execpath ?? '', ...install]);
  console.log((await build({ config, publish: 'never' })).join('\n'));
}
