// A database with a version, which outlives damage to its file: see `set-aside.ts`.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { ApusError } from '../contract/error.ts';
import type { SalvageRules } from './salvage.ts';
import { announceReplaced, describeLoss, setAsideCopies } from './set-aside.ts';
import { connect, identityOf, isDamage } from './sqlite-file.ts';
import { abandon, open } from './sqlite-open.ts';

export { connect };

export interface Database {
  get<Row>(sql: string, ...values: unknown[]): Row | undefined;
  all<Row>(sql: string, ...values: unknown[]): Row[];
  run(sql: string, ...values: unknown[]): Sqlite.RunResult;
  /** Takes the write lock first, so it also keeps other processes' transactions out. May be nested. */
  transaction<Result>(work: () => Result): Result;
  close(): void;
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

const damagedFiles = new WeakMap<object, string>();

// A write always looks whether the file has been set aside. For reads, that would double their cost.
const READS_LOOK_EVERY_MS = 50;

/** A commit is on the disk before it returns. Migrations run in order, and are only ever added to. */
export function openDatabase(file: string, migrations: readonly string[], rules?: SalvageRules): Database {
  const shape = { migrations, ...rules };
  let opened = open(file, shape);
  let database = databaseOn(opened.connection);
  const pragmas = new Set<string>();
  let [depth, lookedAt, isClosed] = [0, 0, false];

  function reopen(): void {
    opened = open(file, shape);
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
