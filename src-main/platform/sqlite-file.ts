// Opening a SQLite file, whatever is in it.
import { closeSync, existsSync, openSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { ApusError } from '../contract/error.ts';
import { errorCode, explained } from './files.ts';
import { makePrivateFolder } from './paths.ts';

export const IN_MEMORY = ':memory:';
export const BUSY_TIMEOUT_MS = 15_000;

/** The native module loads on first use. */
function load(file: string, options: Sqlite.Options): Sqlite.Database {
  const Connection = createRequire(import.meta.url)('better-sqlite3') as typeof Sqlite;
  return new Connection(file, options);
}

/** Opens an owner-only SQLite file. */
export function connect(file: string, busyTimeoutMs: number): Sqlite.Database {
  // Never open a file that exists: closing any descriptor of it drops this process's locks on it.
  if (file !== IN_MEMORY && !existsSync(file)) {
    explained('create', file, () => {
      makePrivateFolder(dirname(file));
      closeSync(openSync(file, 'a', 0o600));
    });
  }
  return load(file, { timeout: busyTimeoutMs });
}

export const hasLog = (file: string) => existsSync(`${file}-wal`);

/**
 * Leaves the files as they are. On closing, a writer would fold a write-ahead log into the database, and a
 * mere reader would leave an empty one behind where there was none.
 */
export const connectToLook = (file: string) =>
  load(file, { timeout: BUSY_TIMEOUT_MS, fileMustExist: true, readonly: hasLog(file) });

export const versionOf = (connection: Sqlite.Database) =>
  connection.pragma('user_version', { simple: true }) as number;

export function checkVersion(connection: Sqlite.Database, file: string, known: number): void {
  if (versionOf(connection) > known)
    throw new ApusError(
      'file_failed',
      `${file} was written by a newer Apus, and was left as it is. Update Apus to open it.`,
    );
}

/** Not SQLITE_CORRUPT_VTAB: a search index that is out of step can be rebuilt. */
export const isDamage = (error: unknown): error is Error =>
  /^SQLITE_(NOTADB|CORRUPT(_INDEX)?)$/.test(errorCode(error) ?? '');

/** Tells a file from a later one of the same name. */
export const identityOf = (file: string) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
