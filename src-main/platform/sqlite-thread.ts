// One statement cannot be cut into slices, so one that takes long runs in a thread, on a connection of its own.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Worker } from 'node:worker_threads';
import type Sqlite from 'better-sqlite3';
import { pace } from './pace.ts';
import { BUSY_TIMEOUT_MS } from './sqlite-file.ts';
import type { Database } from './sqlite.ts';

/** Below this, no statement is worth the start of a thread. */
const LARGE_DATABASE_BYTES = 64 * 1024 * 1024;
const IDLE_MS = 5000;

// The file is open only during a statement, so nobody has to close it.
const RUNNER = `
  const { parentPort, workerData: { library, file } } = require('node:worker_threads');
  parentPort.on('message', ({ sql, values, options }) => {
    let connection, answer;
    try {
      connection = new (require(library))(file, options);
      connection.exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON');
      answer = { rows: values ? connection.prepare(sql).all(...values) : (connection.exec(sql), []) };
    } catch ({ code, message }) {
      answer = { failure: { code, message } };
    }
    connection?.close();
    parentPort.postMessage(answer);
  });`;

interface Answer {
  rows?: unknown[];
  failure?: { code?: string; message: string };
}

interface Thread {
  worker: Worker;
  /** It answers in the order in which it was asked. */
  waiting: PromiseWithResolvers<Answer>[];
  idle: NodeJS.Timeout;
}
const threads = new Map<string, Thread>();

function startThread(file: string): Thread {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const workerData = { library: createRequire(import.meta.url).resolve('better-sqlite3'), file };
  const worker = new Worker(RUNNER, { eval: true, workerData, execArgv: [] });
  const waiting: Thread['waiting'] = [];
  const idle = setTimeout(() => waiting.length === 0 && end(), IDLE_MS).unref();
  function end(error?: unknown): void {
    clearTimeout(idle);
    threads.delete(file);
    for (const { reject } of waiting) reject(error);
    void worker.terminate();
  }
  worker.on('error', end).on('message', (answer: Answer) => {
    waiting.shift()?.resolve(answer);
    idle.refresh();
    if (waiting.length === 0) worker.unref();
  });
  return { worker, waiting, idle };
}

/** It sees only what has been committed. With no `values`, `sql` is a script, and gives no rows. */
export async function inThread<Row>(
  file: string,
  sql: string,
  values?: unknown[],
  how: Sqlite.Options = {},
): Promise<Row[]> {
  const thread = threads.get(file) ?? startThread(file);
  threads.set(file, thread);
  const answer = Promise.withResolvers<Answer>();
  thread.worker.postMessage({
    sql,
    values,
    options: { timeout: BUSY_TIMEOUT_MS, fileMustExist: true, ...how },
  });
  thread.waiting.push(answer);
  thread.worker.ref();
  const { rows, failure } = await answer.promise;
  if (failure) throw Object.assign(new Error(failure.message), { code: failure.code });
  return rows as Row[];
}

export const fileOf = (database: Database) =>
  database.get<{ file: string }>('PRAGMA database_list')?.file ?? '';

export const isLarge = (database: Database) =>
  (statSync(fileOf(database), { throwIfNoEntry: false })?.size ?? 0) >= LARGE_DATABASE_BYTES;

/** For a statement whose time grows with the database, and whose answer does not. */
export async function longQuery<Row>(database: Database, sql: string, ...values: unknown[]): Promise<Row[]> {
  // What fails there is tried again here, where damage is dealt with.
  const rows = isLarge(database)
    ? await inThread<Row>(fileOf(database), sql, values).catch(() => undefined)
    : undefined;
  if (!rows) await pace();
  return rows ?? database.all<Row>(sql, ...values);
}

/** The write-ahead log holds old pages. It waits for readers, and is false if one has kept them there. */
export async function emptyLog(database: Database): Promise<boolean> {
  const [result] = await inThread<{ busy: number }>(fileOf(database), 'PRAGMA wal_checkpoint(TRUNCATE)', []);
  return result?.busy === 0;
}
