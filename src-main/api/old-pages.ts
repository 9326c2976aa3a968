// Rows that were changed or deleted long ago left copies in a database's pages; only a rebuild drops those.
import { setTimeout as sleep } from 'node:timers/promises';
import { turnsLock } from '../agent/turn-queue.ts';
import { mergePages } from '../memory/search/store.ts';
import { isLocked } from '../platform/lock.ts';
import { whileRebuilding } from '../platform/rebuilding.ts';
import { emptyLog, fileOf, inThread, isLarge } from '../platform/sqlite-thread.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Host } from './host.ts';

const WAIT_FOR_TURNS_MS = 30_000;

export const STILL_IN_LOG =
  'Another program was reading Apus’s records, so a copy stays in their log file until Apus is next closed.';

/** A turn that is under way stores each step at once, so it cannot wait as other work does. */
async function letTurnsEnd({ agents, paths }: Host): Promise<void> {
  const until = performance.now() + WAIT_FOR_TURNS_MS;
  while (performance.now() < until && agents().some(({ id }) => isLocked(turnsLock(paths, id))))
    await sleep(100);
}

async function rebuild(database: Database): Promise<boolean> {
  await inThread(fileOf(database), 'VACUUM');
  return emptyLog(database);
}

/** False if another process's long read kept the old pages in a write-ahead log. */
export async function dropOldPages(host: Host, databases: Database[]): Promise<boolean> {
  // A search index keeps the words of deleted rows until its pages are merged.
  for (const database of databases) if (database !== host.stateDatabase()) await mergePages(database);
  if (databases.some(isLarge)) await letTurnsEnd(host);
  return whileRebuilding(host.paths, async () => (await Promise.all(databases.map(rebuild))).every(Boolean));
}
