import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Removes the folders that held a file which has gone, as far as they are empty. `root` stays. */
export function removeEmptyParents(root: string, file: string): void {
  try {
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}
