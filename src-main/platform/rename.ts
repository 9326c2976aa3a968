import { renameSync } from 'node:fs';

const WAITS_MS = [5, 15, 40, 100, 250];

/**
 * Windows refuses a rename while any program has either file open, as its virus scanner and indexer have for a
 * moment after each write. `stillWanted` is asked before each try, and the answer is whether it was renamed.
 */
export function renamePatiently(from: string, to: string, stillWanted = () => true): boolean {
  for (const waits = process.platform === 'win32' ? [...WAITS_MS] : []; stillWanted();) {
    try {
      renameSync(from, to);
      return true;
    } catch (error) {
      const waitMs = waits.shift();
      if (!waitMs || !/^E(PERM|ACCES|BUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  return false;
}
