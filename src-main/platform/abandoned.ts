// Temporary files have their maker's process id in their name, so that what a killed one left can be told.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, TEMPORARY_PREFIX } from './files.ts';

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** It never fails: what cannot be removed is only clutter. */
export function removeAbandoned(folder: string, prefix = TEMPORARY_PREFIX): void {
  for (const name of ifPossible(() => readdirSync(folder)) ?? []) {
    const pid = name.startsWith(prefix) && /^(\d+)-\w+$/.exec(name.slice(prefix.length))?.[1];
    if (pid && hasEnded(Number(pid))) ifPossible(() => rmSync(join(folder, name), { recursive: true }));
  }
}
