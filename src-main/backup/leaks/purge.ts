// Takes secrets out of every byte of a database. Each is overwritten with as many stars, and keys stay as they
// are, so whatever refers to a row still finds it. It goes by the schema, so that no table is forgotten.
import { pace, SLICE_MS } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';

const ROWS_AT_ONCE = 200;
const BYTES_AT_ONCE = 256 * 1024;
const SHORTEST_PART = 8;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** A key of many lines is stored with other line ends, or with line numbers, so each line is sought alone. */
export function spellings(secret: string): string[] {
  const lines = secret.split(/(?:[\r\n]|\\[rn])+/).map((line) => line.replace(/^[\s>"',]+|[\s"',]+$/g, ''));
  const parts =
    lines.length === 1
      ? [secret]
      : lines.filter((line) => line.length >= SHORTEST_PART && !line.startsWith('-----'));
  return parts.flatMap((part) => [inJson(inJson(part)), inJson(part), part]);
}

const encoders = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(text, 'utf16le'),
  (text: string) => Buffer.from(text, 'utf16le').swap16(),
];

/** The function gives undefined for a value that holds none. */
function overwriter(secrets: string[]) {
  const texts = [...new Set(secrets.flatMap(spellings))];
  const needles = texts.flatMap((text) => encoders.map((encode) => [encode(text), encode('*')] as const));
  return (value: unknown): string | Buffer | undefined => {
    if (typeof value === 'string') {
      const masked = texts.reduce((rest, text) => rest.replaceAll(text, '*'.repeat(text.length)), value);
      return masked === value ? undefined : masked;
    }
    if (!Buffer.isBuffer(value)) return undefined;
    let changed: Buffer | undefined;
    for (const [needle, star] of needles) {
      for (let at = value.indexOf(needle); at >= 0; at = value.indexOf(needle, at + needle.length))
        changed = value.fill(star, at, at + needle.length);
    }
    return changed;
  };
}

/** A title is the start of a message, so it can end in the middle of a key. */
export function cutSecretMasked(title: string, secrets: string[]): string | undefined {
  for (const secret of secrets) {
    const at = title.lastIndexOf(secret.slice(0, SHORTEST_PART));
    if (at >= 0 && secret.startsWith(title.slice(at))) return title.slice(0, at).padEnd(title.length, '*');
  }
  return undefined;
}

/** `key` is an SQL expression, whose value goes with the column's. */
interface Column {
  table: string;
  column: string;
  key?: string;
}

export const textColumns = (database: Database) =>
  database.all<Column>(
    `SELECT t.name AS "table", c.name AS "column" FROM pragma_table_list t, pragma_table_info(t.name) c
     WHERE t.schema = 'main' AND t.type = 'table' AND NOT t.wr AND t.name NOT LIKE 'sqlite%'
     AND c.type IN ('TEXT', 'BLOB') AND NOT c.pk AND c.name NOT LIKE '%hash'`,
  );

/** The rows that follow, as many as are quick to read. */
function rowsAfter<Value, Key>(database: Database, { table, column, key = 'rowid' }: Column, after: number) {
  const following = `FROM "${table}" WHERE rowid > ? ORDER BY rowid LIMIT ?`;
  const bytesIn = (count: number) =>
    database.get<{ bytes: number }>(
      `SELECT total(size) AS bytes FROM (SELECT octet_length("${column}") AS size ${following})`,
      ...[after, count],
    )?.bytes ?? 0;
  let count = ROWS_AT_ONCE;
  while (count > 1 && bytesIn(count) > BYTES_AT_ONCE) count >>= 1;
  return database.all<{ id: number; name: Key; value: Value }>(
    `SELECT rowid AS id, ${key} AS name, "${column}" AS value ${following}`,
    ...[after, count],
  );
}

/** In slices. If `visit` `writes`, each slice is a transaction. */
export async function visitColumn<Value, Key = unknown>(
  database: Database,
  where: Column,
  visit: (value: Value, key: Key, rowid: number) => void,
  { writes = false } = {},
): Promise<void> {
  let after = 0;
  function visitSome(): boolean {
    const until = performance.now() + SLICE_MS;
    const rows = rowsAfter<Value, Key>(database, where, after);
    for (const { id, name, value } of rows) {
      visit(value, name, (after = id));
      if (performance.now() > until) break;
    }
    return rows.length > 0;
  }
  while (writes ? database.transaction(visitSome) : visitSome()) await pace();
}

/** `rewrite` gives a row's new value, or undefined to leave it. Says whether any row changed. */
export async function rewriteColumn<Value, Key = unknown>(
  database: Database,
  where: Column,
  rewrite: (value: Value, key: Key) => string | Buffer | undefined,
): Promise<boolean> {
  let isChanged = false;
  const visit = (value: Value, key: Key, rowid: number) => {
    const rewritten = rewrite(value, key);
    if (rewritten === undefined) return;
    database.run(`UPDATE "${where.table}" SET "${where.column}" = ? WHERE rowid = ?`, rewritten, rowid);
    isChanged = true;
  };
  await visitColumn(database, where, visit, { writes: true });
  return isChanged;
}

/** Copies stay in the database's old pages until it is rebuilt. */
export async function purgeSecrets(database: Database, secrets: string[]): Promise<void> {
  const overwrite = overwriter(secrets);
  for (const { table, column } of textColumns(database)) {
    await rewriteColumn(
      database,
      { table, column },
      (value) =>
        overwrite(value) ?? (column === 'title' ? cutSecretMasked(String(value), secrets) : undefined),
    );
  }
}
