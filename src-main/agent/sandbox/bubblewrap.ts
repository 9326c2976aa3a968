// The sandbox on Linux. It starts from an empty root, so what no rule names is not there at all.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { ifPresent } from '../../platform/files.ts';
import { outermostFirst, ruleAt, rulesFor, type Rule } from '../reach.ts';
import { walkFolder } from '../walk-folder.ts';
import { shellFor, type Sandbox } from './confinement.ts';
import { runProcess, type Launch } from './process.ts';
import { withProxy } from './proxy-port.ts';
import { screenFolder } from './screen.ts';
import { syscallFilter } from './syscall-filter.ts';

const systemFolders = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix/store'],
  ...['/var/cache/fontconfig', '/var/lib/texmf'],
];

let systemSecrets: Promise<string[]> | undefined;

/** Root can read what others cannot, even with no capabilities. */
async function findSystemSecrets(): Promise<string[]> {
  const found = ['/etc/environment'];
  if (process.getuid?.() !== 0) return found;
  const looks = [];
  for await (const { path, entry } of walkFolder('/etc', (folder) => !found.includes(folder))) {
    if (entry.isSymbolicLink()) continue;
    const look = lstat(path).then(
      ({ mode }) => mode & 0o004 || found.push(path),
      () => undefined,
    );
    // Only a folder's answer is needed before the walk goes on.
    if (entry.isDirectory()) await look;
    else looks.push(look);
  }
  await Promise.all(looks);
  return found;
}

/** A mount point cannot be renamed, so these keep a guarded path from being moved with its folder. */
function pinsFor(rules: Rule[]): Rule[] {
  const pins = new Set<string>();
  for (const { path } of rules) {
    for (let up = dirname(path); ; up = dirname(up)) {
      const rule = ruleAt(rules, up);
      if (rule?.access !== 'write' || rule.path === up) break;
      pins.add(up);
    }
  }
  return rulesFor('write', [...pins]);
}

/** `standIns` gives what to mount at a path in place of the path itself. */
function mountArguments(wanted: Rule[], standIns: Map<string, string>): string[] {
  const lastForEachPath = [...new Map(wanted.map((rule) => [rule.path, rule])).values()];
  const present = outermostFirst(lastForEachPath.filter(({ path }) => existsSync(path)));
  const mounts: string[] = [];
  const seals = ['--remount-ro', '/'];
  for (const { path, access } of outermostFirst([...present, ...pinsFor(present)])) {
    const isStoodIn = standIns.has(dirname(path));
    if (access !== 'hidden')
      mounts.push(access === 'write' ? '--bind' : '--ro-bind', standIns.get(path) ?? path, path);
    else if (isStoodIn && !present.some((rule) => rule.path.startsWith(`${path}/`))) continue;
    else if (lstatSync(path).isDirectory()) {
      mounts.push('--tmpfs', path);
      seals.push('--remount-ro', path);
    } else if (ruleAt(present, dirname(path))?.access !== 'hidden')
      mounts.push('--ro-bind', '/dev/null', path);
  }
  return [...mounts, ...seals];
}

const holders = new Map<string, number>();

/** A `.git` made by a command could have git run its programs later, so an empty one holds the place. */
function holdPlaces(rules: Rule[]): () => void {
  const empty = rules.filter(({ path, access }) => access === 'read' && basename(path) === '.git');
  const held = empty.map(({ path }) => path).filter((path) => holders.has(path) || !existsSync(path));
  for (const path of held) {
    mkdirSync(path, { recursive: true });
    holders.set(path, (holders.get(path) ?? 0) + 1);
  }
  return () => {
    for (const path of held) {
      holders.set(path, (holders.get(path) ?? 1) - 1);
      if (holders.get(path)) continue;
      holders.delete(path);
      if (ifPresent(() => readdirSync(path))?.length === 0) rmdirSync(path);
    }
  };
}

export const bubblewrap: Sandbox = async ({ text, cwd, env }, confinement, limits) => {
  const filter = syscallFilter();
  if (!filter) throw new Error(`it is not made for ${process.arch} processors`);
  const secrets = await (systemSecrets ??= findSystemSecrets());
  const screen = confinement.screened && screenFolder(confinement.screened, confinement.rules);
  const release = holdPlaces(confinement.rules);
  try {
    const rules = [...(screen?.rules ?? []), ...confinement.rules];
    const system = [...rulesFor('read', systemFolders), ...rulesFor('hidden', secrets)];
    const args = [
      ...['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--seccomp', '3'],
      ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
      ...mountArguments([...rules, ...system], new Map(screen ? [screen.standIn] : [])),
      ...['--chdir', cwd, '--'],
    ];
    const launch: Launch = {
      // Not from the PATH, which may name a folder that a command can write to.
      program:
        ['/usr/local/bin/bwrap', '/run/current-system/sw/bin/bwrap'].find(existsSync) ?? '/usr/bin/bwrap',
      args,
      env: { ...env, HOME: '/tmp', TMPDIR: '/tmp' },
      cwd: '/',
      channels: ['pipe'],
      onStart: (child) => (child.stdio[3] as Writable).end(filter),
    };
    const shell = shellFor(text);
    const { proxy } = confinement;
    return await runProcess(
      proxy ? withProxy(launch, shell, proxy) : { ...launch, args: [...args, ...shell] },
      limits,
    );
  } finally {
    release();
    await screen?.close();
  }
};
