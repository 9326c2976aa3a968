// Carries what can still be read of a damaged database into its successor, so that one bad page costs only its rows.
import { rmSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { systemCause } from '../contract/system-causes.ts';
import { errorCode } from './files.ts';
import { logFailure } from './log.ts';
import { connectToLook, versionOf } from './sqlite-file.ts';

export type Carried = 'all' | 'part' | 'none';

export interface SalvageRules {
  /** Tables that are made again from the others. */
  derived?: RegExp;
  /** Makes the rows agree again, given the tables that lost some. Those whose parent is gone are dropped after it. */
  mend?: (database: Sqlite.Database, damaged: Set<string>, read: (sql: string) => Row[]) => void;
}

type Row = unknown[];

const LARGEST_GAP = 2 ** 40;
/** Slow, so that a few sound pages between two ruined ones are not leapt over. */
const GAP_GROWTH = 0.005;

/** Whether it reached the end. Only the reading may fail: a full disk must stop the whole salvage. */
function readEach(read: () => Iterator<Row>, take: (row: Row) => void): boolean {
  let rows: Iterator<Row> | undefined;
  try {
    for (;;) {
      let step;
      try {
        step = (rows ??= read()).next();
      } catch {
        return false;
      }
      if (step.done) return true;
      take(step.value);
    }
  } finally {
    rows?.return?.();
  }
}

/** Where a scan fails, it leaps ever further ahead until it lands on sound rows, and reads back from there. */
function readAround(scan: (condition: string, id: number) => Iterator<Row>, take: (row: Row) => void): void {
  let last = -1;
  const forward = (row: Row) => ((last = Math.max(last, row[0] as number)), take(row));
  for (let gap = 0; gap < LARGEST_GAP;) {
    const [before, from] = [last, last + gap];
    const isAtEnd = readEach(() => scan('rowid >= ? ORDER BY rowid', from + 1), forward);
    if (gap > 0 && (isAtEnd || last > before))
      readEach(() => scan(`rowid > ${before} AND rowid <= ? ORDER BY rowid DESC`, from), take);
    if (isAtEnd) return;
    gap = last > before ? 1 : gap + 1 + Math.floor(gap * GAP_GROWTH);
  }
}

/** Whether all of it was read. */
function copyTable(from: Sqlite.Database, to: Sqlite.Database, name: string, hasRowid: boolean): boolean {
  const columns = to.pragma(`table_info(${name})`) as { name: string; pk: number }[];
  const names = [...(hasRowid ? ['rowid'] : []), ...columns.map((each) => `"${each.name}"`)];
  const insert = to.prepare(
    `INSERT OR IGNORE INTO ${name} (${names.join()}) VALUES (${names.map(() => '?').join()})`,
  );
  const scan = (rest: string, ...values: number[]) =>
    from
      .prepare<number[], Row>(`SELECT ${names.join()} FROM ${name} NOT INDEXED ${rest}`)
      .raw()
      .iterate(...values);
  let [areRowsSound, isEmptied] = [true, false];
  function take(row: Row): void {
    // A migration or a trigger may have put rows there.
    if (!isEmptied) to.exec(`DELETE FROM ${name}`);
    isEmptied = true;
    try {
      if (insert.run(row).changes === 0) areRowsSound = false;
    } catch (error) {
      // A plain error is that of an index or a trigger which cannot read the row, as when its JSON is garbled.
      if (!/^SQLITE_(CONSTRAINT|MISMATCH|ERROR)/.test(errorCode(error) ?? '')) throw error;
      areRowsSound = false;
    }
  }
  const keys = columns.filter(({ pk }) => pk > 0).sort((one, other) => one.pk - other.pk);
  const order = (way: string) =>
    `ORDER BY ${hasRowid ? `rowid ${way}` : keys.map((key) => `"${key.name}" ${way}`).join()}`;
  if (readEach(() => scan(order('ASC')), take)) return areRowsSound;
  if (hasRowid) readAround((condition, id) => scan(`WHERE ${condition}`, id), take);
  else readEach(() => scan(order('DESC')), take);
  return false;
}

function dropOrphans(database: Sqlite.Database, table: string): void {
  const links = database.pragma(`foreign_key_list(${table})`) as {
    table: string;
    from: string;
    to: string | null;
  }[];
  for (const { table: parent, from, to } of links) {
    const key = to ?? database.prepare('SELECT name FROM pragma_table_info(?) WHERE pk').pluck().get(parent);
    database.exec(`DELETE FROM ${table} WHERE "${from}" NOT IN (SELECT "${String(key)}" FROM ${parent})`);
  }
}

function readableRows(from: Sqlite.Database, sql: string): Row[] {
  const rows: Row[] = [];
  readEach(
    () => from.prepare<[], Row>(sql).raw().iterate(),
    (row) => rows.push(row),
  );
  return rows;
}

/** Other rows may remember a number whose own row was lost, so none is given out again. */
function carryCounters(from: Sqlite.Database, to: Sqlite.Database): void {
  for (const row of readableRows(from, 'SELECT seq, name FROM sqlite_sequence')) {
    if (to.prepare('UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?').run(row).changes === 0)
      to.prepare('INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)').run(row);
  }
}

function openDamaged(file: string): { from: Sqlite.Database; version: number } | undefined {
  let from;
  try {
    from = connectToLook(file);
    from.prepare('SELECT count(*) FROM sqlite_schema').get();
    return { from, version: versionOf(from) };
  } catch {
    return void from?.close();
  }
}

function copyAll(from: Sqlite.Database, to: Sqlite.Database, { derived, mend }: SalvageRules): Carried {
  to.pragma('defer_foreign_keys = ON');
  // In the order of their making, so that parents come first.
  const tables = to
    .prepare<[], { name: string; wr: number }>(
      `SELECT t.name, wr FROM sqlite_schema s JOIN pragma_table_list t USING (name)
       WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY s.rowid`,
    )
    .all()
    .filter(({ name }) => !derived?.test(name));
  const damaged = new Set(tables.flatMap(({ name, wr }) => (copyTable(from, to, name, !wr) ? [] : name)));
  carryCounters(from, to);
  if (damaged.size > 0) mend?.(to, damaged, (sql) => readableRows(from, sql));
  for (const { name } of tables) dropOrphans(to, name);
  return damaged.size > 0 ? 'part' : 'all';
}

const NOTHING = { carried: 'none', version: 0 } as const;

/** Call it in the transaction that makes `to`. It runs the migrations that the damaged one had, and says how many. */
export function salvage(
  file: string,
  to: Sqlite.Database,
  migrations: readonly string[],
  rules: SalvageRules,
): { carried: Carried; version: number } {
  const { from, version = 0 } = openDamaged(file) ?? {};
  try {
    if (!from || version < 1 || version > migrations.length) return NOTHING;
    return to.transaction(() => {
      for (const migration of migrations.slice(0, version)) to.exec(migration);
      return { carried: copyAll(from, to, rules), version };
    })();
  } catch (error) {
    // A trouble of the disk passes, and then this is tried again. Any other would keep Apus from ever starting.
    if (systemCause(error) ?? !to.inTransaction) throw error;
    logFailure(`reading ${file}`, error);
    return NOTHING;
  } finally {
    from?.close();
    rmSync(`${file}-shm`, { force: true });
  }
}
