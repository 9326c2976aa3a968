import { hash } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { errorCode } from './files.ts';

/** Makes a path as a person wrote it absolute; `~` is the home folder. */
export function resolveUserPath(path: string, base = process.cwd()): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

export function pathFromVariable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value ? resolveUserPath(value) : undefined;
}

export function statePaths() {
  const usual = join(homedir(), '.apus');
  const root = pathFromVariable('APUS_STATE_DIR') ?? usual;
  return {
    root,
    isUsual: root === usual,
    config: pathFromVariable('APUS_CONFIG_PATH') ?? join(root, 'apus.json'),
    database: join(root, 'state', 'apus.sqlite'),
    gatewayToken: join(root, 'state', 'gateway.token'),
    gatewayAddress: join(root, 'state', 'gateway.json'),
    gatewayLog: join(root, 'logs', 'gateway.log'),
    windowProfile: join(root, 'state', 'window'),
    secretMark: (name: string) => join(root, 'state', 'in-keychain', name),
    lock: (name: string) => join(root, 'state', 'locks', `${name}.lock`),
    agentDatabase: (agentId: string) => join(root, 'agents', agentId, 'agent', 'apus-agent.sqlite'),
  };
}
export type StatePaths = ReturnType<typeof statePaths>;

/** Each state folder has a service and a login item of its own. */
export const instanceName = ({ isUsual, root }: StatePaths) =>
  isUsual ? 'apus' : `apus-${hash('sha256', root).slice(0, 8)}`;

export const configHome = () => pathFromVariable('XDG_CONFIG_HOME') ?? join(homedir(), '.config');

/** A file that ships with Apus. Source files and bundles both lie two folders below the package's root. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, '..', '..', ...parts);
}

/** With those above it. */
export function makeFolder(folder: string, mode?: number): void {
  try {
    mkdirSync(folder, { recursive: true, mode });
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(folder) === folder) throw error;
    // Node says that of a full or read-only disk too. One folder at a time gives the true cause.
    makeFolder(dirname(folder), mode);
    mkdirSync(folder, { mode });
  }
}

export const makePrivateFolder = (folder: string) => makeFolder(folder, 0o700);

const TIDY_PATH = /^(\/(?!\.\.?(\/|$))[^/]+)+$/;

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  // A walk asks this several times of each entry, and `relative` is slow.
  if (sep === '/' && TIDY_PATH.test(folder) && TIDY_PATH.test(path))
    return path === folder || path.startsWith(`${folder}/`);
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

export function relativeWithSlashes(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** Follows the links in as much of a path as exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), basename(path));
  }
}
