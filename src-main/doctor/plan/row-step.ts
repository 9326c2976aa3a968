// Rows of a database. Of a new row, the journal keeps only its key and a hash.
import type { Database } from '../../platform/sqlite.ts';
import { sha256 } from '../../platform/text.ts';
import { changedSince, described, notKept, type Step, type StepKind, type Work } from './step.ts';

type Row = Record<string, string | number | null>;

export interface Table {
  /** That agent's database; absent, the shared one. */
  agentId?: string;
  table: string;
  /** The columns that tell its rows apart. */
  key: string[];
}

interface Noted {
  key: Row;
  columns: string[];
  before?: Row;
  after: string;
}

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
const equations = (row: Row, joint: string) =>
  Object.keys(row)
    .map((name) => `${quoted(name)} = ?`)
    .join(joint);
const hashOf = (row: Row | undefined) => sha256(JSON.stringify(row ?? null));

function rowsOf(work: Work, { agentId, table }: Omit<Table, 'key'>) {
  const database: Database = agentId ? work.agentDatabase(agentId) : work.database;
  const name = quoted(table);
  const where = (key: Row) => `WHERE ${equations(key, ' AND ')}`;
  const { values } = Object;
  return {
    database,
    read: (key: Row, columns: string[]) =>
      database.get<Row>(`SELECT ${columns.map(quoted).join()} FROM ${name} ${where(key)}`, ...values(key)),
    insert(row: Row) {
      const columns = Object.keys(row).map(quoted);
      database.run(
        `INSERT INTO ${name} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
        ...values(row),
      );
    },
    update: (key: Row, row: Row) =>
      database.run(
        `UPDATE ${name} SET ${equations(row, ', ')} ${where(key)}`,
        ...values(row),
        ...values(key),
      ),
    remove: (key: Row) => database.run(`DELETE FROM ${name} ${where(key)}`, ...values(key)),
  };
}

export const rowKind: StepKind<Omit<Table, 'key'> & { rows: Noted[] }> = {
  name: 'rows',
  undo(note, work) {
    const table = rowsOf(work, note);
    const changed = table.database.transaction(() =>
      note.rows.toReversed().filter(({ key, columns, before, after }) => {
        const now = table.read(key, columns);
        if (hashOf(now) !== after) return now && hashOf(now) !== hashOf(before);
        if (before) table.update(key, before);
        else table.remove(key);
        return false;
      }),
    );
    if (changed.length > 0) throw changedSince(`Some of what was stored in ${note.table}`);
  },
};

/** Adds each row, or sets its columns in the row that has its key. `rows` is asked for when the step is applied. */
export function putRows(
  { key: keyColumns, ...place }: Table,
  rows: (work: Work) => Row[],
  says: string,
): Step {
  return {
    preview: () => [
      described(place.agentId ? `The database of agent "${place.agentId}"` : 'The shared database', says),
    ],
    apply(run) {
      const table = rowsOf(run, place);
      const due = rows(run).flatMap((row) => {
        const key = Object.fromEntries(keyColumns.map((name) => [name, row[name] ?? null]));
        const columns = Object.keys(row);
        const noted = { key, columns, before: table.read(key, columns), after: hashOf(row) };
        return hashOf(noted.before) === noted.after ? [] : { row, noted };
      });
      if (due.length === 0) return;
      run.note(rowKind, { ...place, rows: due.map(({ noted }) => noted) });
      table.database.transaction(() => {
        for (const { row, noted } of due) {
          const now = table.read(noted.key, noted.columns);
          if (hashOf(now) !== hashOf(noted.before)) throw changedSince(`A row of ${place.table}`);
          if (now) table.update(noted.key, row);
          else table.insert(row);
        }
      });
      if (due.some(({ noted }) => hashOf(table.read(noted.key, noted.columns)) !== noted.after))
        throw notKept(`A row of ${place.table}`);
    },
  };
}
