// A database with a version, which outlives damage to its file: see `set-aside.ts`.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { ApusError } from '../contract/error.ts';
import { errorCode } from './files.ts';
import {
  announceReplaced,
  describeLoss,
  dropOrphanedLog,
  setAside,
  setAsideCopies,
  whenSettled,
} from './set-aside.ts';
import {
  BUSY_TIMEOUT_MS,
  checkVersion,
  connect,
  connectToLook,
  hasLog,
  identityOf,
  isDamage,
  versionOf,
} from './sqlite-file.ts';

export { connect };

export interface Database {
  get<Row>(sql: string, ...values: unknown[]): Row | undefined;
  all<Row>(sql: string, ...values: unknown[]): Row[];
  run(sql: string, ...values: unknown[]): Sqlite.RunResult;
  /** Takes the write lock first, so it also keeps other processes' transactions out. May be nested. */
  transaction<Result>(work: () => Result): Result;
  close(): void;
}

function migrate(connection: Sqlite.Database, file: string, migrations: readonly string[]): void {
  checkVersion(connection, file, migrations.length);
  connection.pragma('synchronous = FULL');
  // On macOS a plain flush stops at the disk's own cache.
  connection.pragma('fullfsync = ON');
  connection.pragma('foreign_keys = ON');
  if (versionOf(connection) === migrations.length) return;
  enterWalMode(connection);
  connection
    .transaction(() => {
      checkVersion(connection, file, migrations.length);
      for (const migration of migrations.slice(versionOf(connection))) connection.exec(migration);
      connection.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

// When two processes make the same database at once, SQLite fails this switch without waiting.
function enterWalMode(connection: Sqlite.Database, triesLeft = 200): void {
  try {
    connection.pragma('journal_mode = WAL');
  } catch (error) {
    if (errorCode(error) !== 'SQLITE_BUSY' || triesLeft === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    enterWalMode(connection, triesLeft - 1);
  }
}

export function databaseOn(connection: Sqlite.Database): Database {
  const statements = new Map<string, Sqlite.Statement>();
  const prepared = (sql: string) => {
    let statement = statements.get(sql);
    if (!statement) statements.set(sql, (statement = connection.prepare(sql)));
    return statement;
  };
  const inTransaction = connection.transaction((work: () => unknown) => work());
  return {
    get: <Row>(sql: string, ...values: unknown[]) => prepared(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: unknown[]) => prepared(sql).all(...values) as Row[],
    run: (sql, ...values) => prepared(sql).run(...values),
    transaction: <Result>(work: () => Result) => inTransaction.immediate(work) as Result,
    close: () => void connection.close(),
  };
}

interface Opened {
  connection: Sqlite.Database;
  identity: bigint | undefined;
}

/** Renamed while it is open, since closing would write the log into the damaged file. Windows allows only the reverse. */
function abandon(file: string, { connection, identity }: Opened): void {
  if (process.platform === 'win32') connection.close();
  try {
    const kept = setAside(file, identity);
    if (kept) console.error(describeLoss(kept));
  } finally {
    connection.close();
  }
  announceReplaced();
}

function open(file: string, migrations: readonly string[], mayAbandon = true): Opened {
  dropOrphanedLog(file);
  let opened: Opened | undefined;
  try {
    return whenSettled(file, () => {
      const identity = identityOf(file);
      if (identity !== undefined && hasLog(file)) {
        opened = { connection: connectToLook(file), identity };
        checkVersion(opened.connection, file, migrations.length);
        opened.connection.close();
      }
      opened = { connection: connect(file, BUSY_TIMEOUT_MS), identity: identity ?? identityOf(file) };
      migrate(opened.connection, file, migrations);
      return opened;
    });
  } catch (error) {
    const hasMoved = opened && opened.identity !== identityOf(file);
    if (!opened || !mayAbandon || !(isDamage(error) || hasMoved)) {
      opened?.connection.close();
      throw error;
    }
    abandon(file, opened);
    return open(file, migrations, false);
  }
}

const damagedFiles = new WeakMap<object, string>();

// A write always looks whether the file has been set aside. For reads, that would double their cost.
const READS_LOOK_EVERY_MS = 50;

/** A commit is on the disk before it returns. Migrations run in order, and are only ever added to. */
export function openDatabase(file: string, migrations: readonly string[]): Database {
  let opened = open(file, migrations);
  let database = databaseOn(opened.connection);
  const pragmas = new Set<string>();
  let [depth, lookedAt, isClosed] = [0, 0, false];

  function reopen(): void {
    opened = open(file, migrations);
    database = databaseOn(opened.connection);
    for (const pragma of pragmas) opened.connection.exec(pragma);
  }

  function followFile(): void {
    lookedAt = performance.now();
    const identity = identityOf(file);
    // A file that was deleted is made anew, unless all that it belonged to has gone with it.
    const isUninstalled = () => !identity && !existsSync(dirname(dirname(file)));
    if (opened.connection.open && (identity === opened.identity || isUninstalled())) return;
    opened.connection.close();
    announceReplaced();
    reopen();
  }

  function guarded<Result>(writes: boolean, work: () => Result): Result {
    if (depth > 0 || isClosed) return work();
    if (writes || !opened.connection.open || performance.now() - lookedAt > READS_LOOK_EVERY_MS) followFile();
    depth++;
    try {
      return work();
    } catch (error) {
      // Inside a transaction, the damage may be that of another database.
      if (!isDamage(error) || (damagedFiles.get(error) ?? file) !== file) throw error;
      abandon(file, opened);
      reopen();
      if (!writes) return work();
      // A write may rest on rows that have just gone, so its caller must begin again.
      const kept = setAsideCopies(file).at(-1);
      throw new ApusError(
        'file_failed',
        `${kept ? describeLoss(kept) : `${file} was damaged.`} Please try again.`,
      );
    } finally {
      depth--;
    }
  }

  const statement =
    <Result>(method: 'get' | 'all' | 'run') =>
    (sql: string, ...values: unknown[]) =>
      guarded(method === 'run' || /^\s*(INSERT|UPDATE|DELETE)/.test(sql), () => {
        if (/^PRAGMA (secure_delete|cache_size) =/.test(sql)) pragmas.add(sql);
        try {
          return database[method](sql, ...values) as Result;
        } catch (error) {
          if (isDamage(error)) damagedFiles.set(error, file);
          throw error;
        }
      });

  return {
    get: statement('get'),
    all: statement('all'),
    run: statement('run'),
    transaction: (work) => guarded(true, () => database.transaction(work)),
    close() {
      isClosed = true;
      opened.connection.close();
    },
  };
}
