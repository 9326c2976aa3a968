// Locks between processes. They are SQLite's file locks, which the system drops when their process
// ends, so not even kill -9 leaves a stale one.
import { existsSync, truncateSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from './files.ts';
import { connect } from './sqlite.ts';

export type Release = () => void;

function attempt(file: string, sql: string, patienceMs: number): Release | undefined {
  const connection = connect(file, patienceMs);
  try {
    connection.exec(sql);
    return () => void connection.close();
  } catch (error) {
    connection.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    // A lock's file is empty. One that a damaged disk has filled cannot be held by anyone.
    if (errorCode(error) !== 'SQLITE_NOTADB') throw error;
    truncateSync(file);
    return attempt(file, sql, patienceMs);
  }
}

/** A little patience outlasts another process's `isLocked`. */
export function tryLock(file: string, patienceMs = 0): Release | undefined {
  return attempt(file, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE', patienceMs);
}

export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const release = attempt(file, 'PRAGMA user_version', 0);
  release?.();
  return !release;
}

export async function waitForLock(file: string, options: { signal?: AbortSignal; everyMs?: number } = {}) {
  for (;;) {
    const release = tryLock(file);
    if (release) return release;
    await sleep(options.everyMs ?? 25, undefined, { signal: options.signal });
  }
}

export async function withLock<Result>(file: string, work: () => Result | Promise<Result>): Promise<Result> {
  const release = await waitForLock(file);
  try {
    return await work();
  } finally {
    release();
  }
}
