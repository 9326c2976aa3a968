import type { Database } from './sqlite.ts';

/** A commit that does not wait for the disk. It outlives a crash of Apus, if not a power cut. */
export function unflushed<Result>(database: Database, write: () => Result): Result {
  database.run('PRAGMA synchronous = NORMAL');
  try {
    return write();
  } finally {
    database.run('PRAGMA synchronous = FULL');
  }
}
