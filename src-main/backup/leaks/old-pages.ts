// Rows that were changed or deleted long ago left copies in a database's pages; only a rebuild drops those.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { BUSY_TIMEOUT_MS } from '../../platform/sqlite-file.ts';
import type { Database } from '../../platform/sqlite.ts';

const REBUILDER = `
  const { parentPort, workerData: { library, file, sql, timeout } } = require('node:worker_threads');
  const connection = new (require(library))(file, { timeout, fileMustExist: true });
  try {
    connection.exec(sql);
    parentPort.postMessage(connection.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get().busy === 0);
  } finally {
    connection.close();
  }`;

export const STILL_IN_LOG =
  'Another program was reading Apus’s records, so a copy stays in their log file until Apus is next closed.';

/**
 * In a thread of its own, so that only a write to this database waits for it. False if another process's long read
 * kept the old pages in the write-ahead log.
 */
export async function dropOldPages(database: Database): Promise<boolean> {
  // A full-text index keeps the words of deleted rows until its pages are merged.
  const merges = database
    .all<{ name: string }>(`SELECT name FROM sqlite_schema WHERE sql LIKE '%USING fts5 (%'`)
    .map(({ name }) => `INSERT INTO "${name}" ("${name}") VALUES ('optimize');`);
  const workerData = {
    library: createRequire(import.meta.url).resolve('better-sqlite3'),
    file: database.get<{ file: string }>('PRAGMA database_list')?.file,
    sql: `PRAGMA synchronous = FULL; ${merges.join('')} VACUUM`,
    timeout: BUSY_TIMEOUT_MS,
  };
  const worker = new Worker(REBUILDER, { eval: true, workerData, execArgv: [] });
  const [message] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
  return message[0] === true;
}
