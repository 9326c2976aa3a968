// Conversations as the owner looks them up.
import type { Session, TurnPlace } from '../contract/chat.ts';
import { ApusError } from '../contract/error.ts';
import type { WaitingApproval } from '../contract/waiting.ts';
import { inBatches } from '../platform/pace.ts';
import type { Database } from '../platform/sqlite.ts';
import { readKey } from './conversation-key.ts';

const SESSION_COLUMNS = 'key, title, updated_at AS updatedAt';
type SessionRow = Pick<Session, 'key' | 'title' | 'updatedAt'>;
function toSession({ key, title, updatedAt }: SessionRow): Session {
  const { audience, channel, peer } = readKey(key);
  return { key, title, updatedAt, audience, channel, peer };
}

interface Listing {
  withSubagents?: boolean;
  limit?: number;
  including?: string[];
}

/** A run that no person talks in is reached through the call, job or record that made it. */
export async function listSessions(database: Database, listing: Listing = {}): Promise<Session[]> {
  const { withSubagents, limit = Infinity, including = [] } = listing;
  const shown = withSubagents
    ? 'true'
    : `NOT (key GLOB 'subagent:*' OR key GLOB 'cron:*' OR key GLOB 'background:*')`;
  // The order is taken in one piece, so that none is missed for being used while the rows are read.
  const { order } = database.get(
    'SELECT json_group_array(id) AS "order" FROM (SELECT rowid AS id FROM conversations ORDER BY updated_at DESC)',
  ) as { order: string };
  const latest: Session[] = [];
  for await (const ids of inBatches(JSON.parse(order) as number[])) {
    const rows = database.all<SessionRow>(
      `SELECT ${SESSION_COLUMNS} FROM (SELECT value FROM json_each(?)) CROSS JOIN conversations c ON c.rowid = value
       WHERE ${shown} LIMIT ?`,
      ...[JSON.stringify(ids), Math.min(ids.length, limit - latest.length)],
    );
    if (latest.push(...rows.map(toSession)) === limit) break;
  }
  const older = database
    .all<SessionRow>(
      `SELECT ${SESSION_COLUMNS} FROM conversations WHERE ${shown} AND key IN (SELECT value FROM json_each(?))
       ORDER BY updated_at DESC`,
      JSON.stringify(including),
    )
    .filter(({ key }) => !latest.some((session) => session.key === key));
  return latest.concat(older.map(toSession));
}

export const placesOfTurns = (database: Database, turnIds: string[]) =>
  database.all<TurnPlace>(
    `SELECT id AS turnId, conversation AS sessionKey, substr(body ->> 'text', 1, 200) AS text
     FROM turns WHERE id IN (SELECT value FROM json_each(?))`,
    JSON.stringify(turnIds),
  );

/** They hold only while a process runs the agent's turns. */
export function openApprovals(database: Database): WaitingApproval[] {
  return database
    .all<Omit<WaitingApproval, 'approval'> & { approval: string }>(
      `SELECT id AS turnId, key AS sessionKey, title, body ->> 'approval' AS approval
       FROM turns JOIN conversations ON key = conversation
       WHERE body ->> 'status' = 'running' AND body ->> 'approval' IS NOT NULL ORDER BY position`,
    )
    .map((row) => ({ ...row, approval: JSON.parse(row.approval) as WaitingApproval['approval'] }));
}

export function findSession(database: Database, key: string): Session {
  const row = database.get<SessionRow>(`SELECT ${SESSION_COLUMNS} FROM conversations WHERE key = ?`, key);
  if (!row) throw new ApusError('not_found', `There is no conversation "${key}".`);
  return toSession(row);
}
