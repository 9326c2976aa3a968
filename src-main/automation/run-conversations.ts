// Each unattended run has a conversation of its own. Only the recent ones are kept.
import { randomUUID } from 'node:crypto';
import { dropConversations } from '../agent/manage-conversations.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Spender } from './spend/record.ts';

const KEPT_OF_EACH = 20;
const KEPT_OF_ALL_JOBS = 2000;

const seriesOf = (spender: Spender) =>
  spender.kind === 'job'
    ? `cron:${encodeURIComponent(spender.jobId.toWellFormed()).slice(0, 120)}/`
    : `background:${spender.kind}/`;

export const newRunKey = (spender: Spender) => seriesOf(spender) + randomUUID();

/** Each drop is a commit, so it waits until `slack` more have gathered. */
function surplus(database: Database, prefix: string, kept: number, slack: number): string[] {
  const range = [prefix, `${prefix}\u{10ffff}`];
  const from = 'FROM conversations WHERE key >= ? AND key < ?';
  if (!database.get(`SELECT 1 ${from} LIMIT 1 OFFSET ?`, ...range, kept + slack)) return [];
  return database
    .all<{ key: string }>(
      `SELECT key ${from} ORDER BY updated_at DESC, rowid DESC LIMIT -1 OFFSET ?`,
      ...range,
      kept,
    )
    .map(({ key }) => key);
}

export function dropOldRuns(database: Database, spender: Spender): void {
  const keys = [
    ...surplus(database, seriesOf(spender), KEPT_OF_EACH, 10),
    ...(spender.kind === 'job' ? surplus(database, 'cron:', KEPT_OF_ALL_JOBS, 100) : []),
  ];
  if (keys.length > 0) database.transaction(() => dropConversations(database, keys));
}
