// The gateway as a user service, which starts with each login and again after a crash.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { placeVariables } from '../../api/gateway-address.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import { explained, replaceFile } from '../../platform/files.ts';
import {
  instanceName,
  makePrivateFolder,
  packagePath,
  pathFromVariable,
  type StatePaths,
} from '../../platform/paths.ts';
import { launchd } from './launchd.ts';
import type { ServiceManager } from './manager.ts';
import { systemd } from './systemd.ts';

const UNLOAD_PATIENCE_MS = 25_000;

const managers: Partial<Record<NodeJS.Platform, (name: string) => ServiceManager>> = {
  linux: systemd,
  darwin: launchd,
};

const managerOf = (paths: StatePaths) => managers[process.platform]?.(instanceName(paths));

/** Gives what the manager said, if it refused. */
async function tell(commands: string[][]): Promise<string | undefined> {
  try {
    for (const [program = '', ...args] of commands)
      await promisify(execFile)(program, args, { timeout: 30_000 });
    return undefined;
  } catch (error) {
    return (error as { stderr?: string }).stderr?.trim().split('\n')[0] || toFailure(error).message;
  }
}

/** launchd refuses to load a service that it is still unloading. */
async function disable({ disable: commands, isLoaded }: ServiceManager): Promise<void> {
  await tell(commands);
  const deadline = performance.now() + UNLOAD_PATIENCE_MS;
  while (isLoaded && !(await tell(isLoaded)) && performance.now() < deadline) await sleep(200);
}

/** Never a key: the service's file is not a safe place for one. */
function variablesOf(paths: StatePaths): Record<string, string> {
  const { PATH, APUS_ALIGNMENT_INTEGRITY_MODE, ELECTRON_RUN_AS_NODE } = process.env;
  const all = {
    ...{ PATH, APUS_ALIGNMENT_INTEGRITY_MODE, ELECTRON_RUN_AS_NODE },
    ...placeVariables(),
    APUS_STATE_DIR: paths.root,
    APUS_CWD: pathFromVariable('APUS_CWD'),
  };
  return Object.fromEntries(Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export async function installService(paths: StatePaths) {
  const manager = managerOf(paths);
  if (!manager) {
    throw new ApusError(
      'invalid_input',
      'This system has no user services. In the app, turn on "Open Apus when I log in" under Settings.',
    );
  }
  const { file, advice } = manager;
  if (existsSync(file)) await disable(manager);
  const text = await manager.render({
    command: [process.execPath, packagePath('dist', 'cli', 'apus.js'), 'gateway', 'run'],
    variables: variablesOf(paths),
    log: paths.gatewayLog,
  });
  makePrivateFolder(dirname(paths.gatewayLog));
  explained('write', file, () => {
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, text, { newMode: 0o644 });
  });
  return { file, advice, problem: await tell(manager.enable) };
}

/** Gives the file that it removed. */
export async function uninstallService(paths: StatePaths): Promise<string | undefined> {
  const manager = managerOf(paths);
  if (!manager || !existsSync(manager.file)) return undefined;
  await disable(manager);
  rmSync(manager.file);
  return manager.file;
}

/** False if there is no service, or nothing here to run it. */
export async function startService(paths: StatePaths): Promise<boolean> {
  const manager = managerOf(paths);
  return manager !== undefined && existsSync(manager.file) && !(await tell(manager.start));
}
