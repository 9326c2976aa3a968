// Starting the gateway as a process of its own.
import { fork, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApusError, type Failure } from '../contract/error.ts';
import { makePrivateFolder, packagePath, type StatePaths } from '../platform/paths.ts';

/** What a gateway tells the process that started it, once. */
export type StartReport = { url: string } | { failure: Failure };

const MAX_LOG_BYTES = 1024 * 1024;

export function openLog(file: string): number {
  makePrivateFolder(dirname(file));
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
  return openSync(file, 'a', 0o600);
}

/** A `child` ends with its parent, and leaves watching and backup to it. A `daemon` does them itself, and lives on. */
export function spawnGateway(
  paths: StatePaths,
  role: 'child' | 'daemon',
): { process: ChildProcess; url: Promise<string> } {
  const log = openLog(paths.gatewayLog);
  const child = fork(packagePath('dist', 'gateway', 'main.js'), [role], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    detached: role === 'daemon',
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  const url = new Promise<string>((resolve, reject) => {
    const died = () =>
      reject(new ApusError('gateway_failed', `The gateway ended as it started. See ${paths.gatewayLog}.`));
    child.once('message', (report: StartReport) =>
      'url' in report ? resolve(report.url) : reject(ApusError.from(report.failure)),
    );
    child.on('error', died).once('disconnect', died);
  });
  return { process: child, url };
}
