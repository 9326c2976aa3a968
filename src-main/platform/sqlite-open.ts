// Opens a database at its newest version. One that is damaged is set aside, and a new one made from what is left.
import type Sqlite from 'better-sqlite3';
import { errorCode } from './files.ts';
import { salvage, type SalvageRules } from './salvage.ts';
import {
  announceReplaced,
  awaitingSalvage,
  describeLoss,
  dropOrphanedLog,
  noteCarried,
  setAside,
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

export interface Shape extends SalvageRules {
  migrations: readonly string[];
}

function migrate(connection: Sqlite.Database, file: string, shape: Shape): void {
  const { migrations } = shape;
  checkVersion(connection, file, migrations.length);
  connection.pragma('synchronous = FULL');
  // On macOS a plain flush stops at the disk's own cache.
  connection.pragma('fullfsync = ON');
  connection.pragma('foreign_keys = ON');
  if (versionOf(connection) === migrations.length) return;
  enterWalMode(connection);
  const salvaged = connection
    .transaction(() => {
      checkVersion(connection, file, migrations.length);
      const lost = versionOf(connection) === 0 ? awaitingSalvage(file) : undefined;
      const outcome = lost && { lost, ...salvage(lost.keptAs, connection, migrations, shape) };
      for (const migration of migrations.slice(outcome?.version ?? versionOf(connection)))
        connection.exec(migration);
      connection.pragma(`user_version = ${migrations.length}`);
      return outcome;
    })
    .immediate();
  if (!salvaged) return;
  noteCarried(salvaged.lost, salvaged.carried);
  console.error(describeLoss(salvaged.lost));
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

export interface Opened {
  connection: Sqlite.Database;
  identity: bigint | undefined;
}

/** Renamed while it is open, since closing would write the log into the damaged file. Windows allows only the reverse. */
export function abandon(file: string, { connection, identity }: Opened): void {
  if (process.platform === 'win32') connection.close();
  try {
    setAside(file, identity);
  } finally {
    connection.close();
  }
  announceReplaced();
}

export function open(file: string, shape: Shape, mayAbandon = true): Opened {
  dropOrphanedLog(file);
  let opened: Opened | undefined;
  try {
    return whenSettled(file, () => {
      const identity = identityOf(file);
      if (identity !== undefined && hasLog(file)) {
        opened = { connection: connectToLook(file), identity };
        checkVersion(opened.connection, file, shape.migrations.length);
        opened.connection.close();
      }
      opened = { connection: connect(file, BUSY_TIMEOUT_MS), identity: identity ?? identityOf(file) };
      migrate(opened.connection, file, shape);
      return opened;
    });
  } catch (error) {
    const hasMoved = opened && opened.identity !== identityOf(file);
    if (!opened || !mayAbandon || !(isDamage(error) || hasMoved)) {
      opened?.connection.close();
      throw error;
    }
    abandon(file, opened);
    return open(file, shape, false);
  }
}
