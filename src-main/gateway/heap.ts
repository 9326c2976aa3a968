import { setFlagsFromString } from 'node:v8';
import { statIfPresent } from '../platform/files.ts';
import type { StatePaths } from '../platform/paths.ts';

const LARGE_LEDGER_BYTES = 32 * 2 ** 20;

/** Left alone, V8 grows its heaps after a few dozen turns and keeps them, for little gain in speed here. */
export function keepHeapSmall(paths: StatePaths): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  // With years of files to keep in mind, the tightest setting costs pauses of 40 ms.
  if ((statIfPresent(paths.database)?.size ?? 0) < LARGE_LEDGER_BYTES)
    setFlagsFromString('--optimize-for-size');
}
