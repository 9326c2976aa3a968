// The folders that a step makes on its way to a file, so that its undo leaves none behind.
import { existsSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Those of these folders and their parents that are not there, deepest first. */
export function absentFolders(folders: string[]): string[] {
  const absent = new Set<string>();
  for (let folder of new Set(folders)) {
    for (; !absent.has(folder) && !existsSync(folder); folder = dirname(folder)) absent.add(folder);
  }
  return [...absent].sort((a, b) => b.length - a.length);
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders) {
    try {
      rmdirSync(folder);
    } catch {
      // Someone has put something in it.
    }
  }
}
