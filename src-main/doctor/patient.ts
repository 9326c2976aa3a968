// An examination changes nothing. The code that it shares with the rest of Apus notes what it sees, so it is
// given a database that reads the real one and drops every write.
import { existsSync } from 'node:fs';
import { listAgents, pickAgent } from '../config/agents.ts';
import type { Config } from '../config/schema.ts';
import { configReader } from '../config/store.ts';
import { inBatches } from '../platform/pace.ts';
import { connect, connectToLook, IN_MEMORY, isDamage, versionOf } from '../platform/sqlite-file.ts';
import { databaseOn, type Database } from '../platform/sqlite.ts';
import { openStateDatabase } from '../workspace/state-database.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import type { Patient, Wishes } from './check.ts';
import { likelyConfig } from './likely-config.ts';

/** A host is one. */
export type Visitor = Pick<Patient, 'paths' | 'secrets' | 'gateway'>;

export function knownVersion(open: (file: string) => Database): number {
  const blank = open(IN_MEMORY);
  const version = blank.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  blank.close();
  return version;
}

/** Undefined if it is absent, damaged or of another release, which the storage check reports. */
function lookAt(file: string): Database | undefined {
  if (!existsSync(file)) return undefined;
  const connection = connectToLook(file);
  try {
    connection.exec('SELECT 1 FROM sqlite_schema');
    if (versionOf(connection) === knownVersion(openStateDatabase)) return databaseOn(connection);
  } catch (error) {
    if (!isDamage(error)) throw (connection.close(), error);
  }
  connection.close();
  return undefined;
}

// The one exception: a long history takes seconds to search for secrets, so that verdict is cached.
const LONG_HISTORY_COMMITS = 100;

export async function withPatient<Result>(
  visitor: Visitor,
  wishes: Wishes,
  work: (patient: Patient, database: () => Database) => Promise<Result>,
): Promise<Result> {
  const { paths, secrets, gateway } = visitor;
  // Of the file as it is, and not the last good one that a running Apus holds on to.
  const { config, configProblem } = configReader(paths.config);
  const cleanCommits: [string, ...unknown[]][] = [];
  let real: Database | undefined;
  let view: Database | undefined;
  const database = (): Database =>
    (view ??= {
      ...((real = lookAt(paths.database)) ?? openStateDatabase(IN_MEMORY)),
      run(sql, ...values) {
        if (real && sql.includes('INTO clean_commits')) cleanCommits.push([sql, ...values]);
        return { changes: 0, lastInsertRowid: 0 };
      },
      transaction: (inside) => inside(),
    });
  let guess: Config | undefined;
  const likely = () => (configProblem() && (guess ??= likelyConfig(paths, database()))) || config();
  const agents = () => listAgents(likely(), paths);
  const chosen = wishes.agentId === undefined ? undefined : [pickAgent(agents(), wishes.agentId)];
  const workspaces = () =>
    (chosen ?? agents()).map((agent) => openWorkspace(database(), paths, likely(), agent, agents()));
  try {
    return await work(
      { paths, wishes, secrets, gateway, config, likelyConfig: likely, agents, workspaces },
      database,
    );
  } finally {
    view?.close();
    if (cleanCommits.length >= LONG_HISTORY_COMMITS) await cache(paths.database, cleanCommits);
  }
}

async function cache(file: string, writes: [string, ...unknown[]][]): Promise<void> {
  const database = databaseOn(connect(file, 0));
  try {
    for await (const some of inBatches(writes))
      database.transaction(() => some.forEach((write) => database.run(...write)));
  } catch {
    // The history is simply searched again next time.
  } finally {
    database.close();
  }
}
