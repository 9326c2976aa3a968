// What Electron and the tests need of a Linux system.
import { outputOf, runStep } from './shell.js';

export const apt = (doing: string, ...args: string[]) =>
  runStep(doing, process.getuid?.() === 0 ? 'env' : 'sudo', [
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
    ...args,
  ]);

/** Installs Debian packages. Newer releases have renamed some libraries by adding `t64`. */
export function installPackages(purpose: string, packages: string[]): void {
  if (!outputOf('apt-get', ['--version'])) {
    throw new Error(
      `${purpose} needs these, by their Debian names: ${packages.join(' ')}. Install them, and try again.`,
    );
  }
  apt('Reading the package lists', 'update');
  const current = packages.map((name) =>
    outputOf('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name,
  );
  apt(`Installing what ${purpose} needs (${current.join(' ')})`, 'install', '-y', ...current);
}

export function ensureLibraries(electron: string): void {
  if (process.platform !== 'linux') return;
  const keytar = `node_modules/keytar/prebuilds/linux-${process.arch}/keytar.node`;
  if (![electron, keytar].some((binary) => outputOf('ldd', [binary])?.includes('not found'))) return;
  const libraries = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'libsecret-1-0'];
  installPackages('Electron', [...libraries, 'fonts-noto-color-emoji']);
}

const testPrograms = {
  git: 'git',
  bwrap: 'bubblewrap',
  curl: 'curl',
  script: 'bsdutils',
  ps: 'procps',
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  'dbus-run-session': 'dbus',
  'dbus-send': 'dbus',
  'gnome-keyring-daemon': 'gnome-keyring',
  'secret-tool': 'libsecret-tools',
  tini: 'tini',
  trayer: 'trayer',
  xdotool: 'xdotool',
};

/** `programs` gives the package of each. */
export function ensurePrograms(purpose: string, programs: Record<string, string>): void {
  const missing = Object.entries(programs).filter(
    ([program]) => !outputOf('sh', ['-c', `command -v ${program}`]),
  );
  if (missing.length > 0) installPackages(purpose, [...new Set(missing.map(([, name]) => name))]);
}

export const ensureTestPrograms = () => ensurePrograms('the test desktop', testPrograms);
