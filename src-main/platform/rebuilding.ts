// Rebuilding a database holds its write lock for seconds, and a write that meets that lock stops its whole process.
// So work that may write waits here first, where it holds up nothing else.
import { promises } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, withLock } from './lock.ts';
import type { StatePaths } from './paths.ts';

const LOOK_EVERY_MS = 50;
/** Its process may have been suspended. After this, a write fails as busy. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** One wait for all, so that they go on in the order in which they came. */
let waiting: Promise<void> | undefined;

async function untilFree(file: string): Promise<void> {
  const until = performance.now() + LONGEST_WAIT_MS;
  do await sleep(LOOK_EVERY_MS);
  while (performance.now() < until && isLocked(file));
}

export async function afterRebuild(paths: StatePaths): Promise<void> {
  const file = paths.lock('rebuild');
  if (waiting ?? isLocked(file)) await (waiting ??= untilFree(file).finally(() => (waiting = undefined)));
}

export function whileRebuilding<Result>(paths: StatePaths, work: () => Promise<Result>): Promise<Result> {
  const file = paths.lock('rebuild');
  // With no file, asking costs next to nothing.
  return withLock(file, work).finally(() => promises.rm(file).catch(() => undefined));
}
