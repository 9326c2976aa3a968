import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { openAgentDatabase } from '../agent/agent-database.ts';
import { DAY_MS } from '../contract/duration.ts';
import { toFailure } from '../contract/error.ts';
import { ifPresent } from '../platform/files.ts';
import { pace } from '../platform/pace.ts';
import type { StatePaths } from '../platform/paths.ts';
import { describeLoss, setAside, setAsideCopies, WILL_BE_CARRIED } from '../platform/set-aside.ts';
import { checkVersion, connectToLook, identityOf, isDamage } from '../platform/sqlite-file.ts';
import { inThread } from '../platform/sqlite-thread.ts';
import { openStateDatabase } from '../workspace/state-database.ts';
import { finding, remark, withFix, type Check, type Diagnosis } from './check.ts';
import { knownVersion } from './patient.ts';
import { described, type Step } from './plan/step.ts';

/** Found on the disk, so that they are checked while the config is broken too. */
export function databasesOf(paths: StatePaths) {
  const agents = ifPresent(() => readdirSync(join(paths.root, 'agents'))) ?? [];
  return [
    { file: paths.database, open: openStateDatabase },
    ...agents.map((id) => ({ file: paths.agentDatabase(id), open: openAgentDatabase })),
  ];
}

// Reading every page takes time in step with the size. Beyond this, only each table's first rows are read.
const READ_WHOLE_UP_TO_BYTES = 16 * 1024 * 1024;

/** A large table cannot be checked in slices. */
async function checkTable(connection: Sqlite.Database, name: string): Promise<unknown> {
  const { name: file, readonly } = connection;
  const sql = `PRAGMA quick_check(${name})`;
  if (statSync(file).size <= READ_WHOLE_UP_TO_BYTES) return connection.prepare(sql).pluck().get();
  return (await inThread<{ quick_check: string }>(file, sql, [], { readonly }))[0]?.quick_check;
}

async function isSound(connection: Sqlite.Database, readsWhole: boolean): Promise<boolean> {
  // A search index's own tables are among these. Checking it as an index would read every text again.
  const tables = connection
    .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")
    .pluck();
  for (const table of tables.all()) {
    const name = `"${table.replaceAll('"', '""')}"`;
    if (!readsWhole) connection.exec(`SELECT 1 FROM ${name} LIMIT 100`);
    else if ((await checkTable(connection, name)) !== 'ok') return false;
    await pace();
  }
  return true;
}

/** It has no undo: the damaged file is kept, and would only be set aside again. */
function settingAside(file: string): Step {
  const identity = identityOf(file);
  return {
    preview: () => [
      described(file, `It is kept under another name, and a new one is started. ${WILL_BE_CARRIED}`),
    ],
    apply: () => void setAside(file, identity),
  };
}

async function healthOf(file: string, known: number, readsWhole: boolean): Promise<Diagnosis[]> {
  let connection: Sqlite.Database | undefined;
  try {
    connection = connectToLook(file);
    checkVersion(connection, file, known);
    if (await isSound(connection, readsWhole)) return [];
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'internal') return [finding('storage.database-newer', 'error', message, { path: file })];
    if (!isDamage(error))
      return [
        finding(
          'storage.database-unreadable',
          'error',
          `The database ${file} cannot be opened: ${message}.`,
          { path: file },
        ),
      ];
  } finally {
    connection?.close();
  }
  const message = `The database ${file} is damaged. Apus will set it aside, never deleting it, and start a new one. ${WILL_BE_CARRIED}`;
  return [
    withFix(
      finding('storage.database-damaged', 'error', message, { path: file }),
      'Set the damaged database aside now',
      [settingAside(file)],
    ),
  ];
}

const lossesOf = (file: string) =>
  setAsideCopies(file).map((lost) =>
    Date.now() - lost.atMs < 7 * DAY_MS
      ? finding(
          'storage.database-set-aside',
          'warning',
          `${describeLoss(lost)} Move that file elsewhere to end this warning.`,
          { path: lost.keptAs },
        )
      : remark('storage.database-set-aside', 'a database was set aside', describeLoss(lost), {
          path: lost.keptAs,
        }),
  );

export const checkDatabases: Check = async ({ paths, wishes }) => {
  const findings = [];
  const sizes: number[] = [];
  let leftBytes = wishes.deep ? Infinity : READ_WHOLE_UP_TO_BYTES;
  let isAllRead = true;
  for (const { file, open } of databasesOf(paths)) {
    findings.push(...lossesOf(file));
    if (!existsSync(file)) continue;
    const { size } = statSync(file);
    const readsWhole = size <= leftBytes;
    if (readsWhole) leftBytes -= size;
    isAllRead &&= readsWhole;
    sizes.push(size);
    findings.push(...(await healthOf(file, knownVersion(open), readsWhole)));
  }
  const megabytes = Math.ceil(sizes.reduce((sum, size) => sum + size, 0) / 1e6);
  const seen = `${megabytes} MB of conversations and history`;
  const summary = isAllRead ? seen : `${seen}, checked in part. "apus doctor --deep" reads all.`;
  return { summary: sizes.length > 0 ? summary : 'Nothing is stored yet', findings };
};
