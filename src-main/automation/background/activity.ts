// What the owner has done lately. Nothing that Apus does by itself counts, or a run would be the cause of the next.
import type { Turn } from '../../contract/chat.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** The latest message in any of the owner's own conversations, if it is after `since`. */
export function lastOwnersTurn(conversations: Database | undefined, since: string) {
  return conversations?.get<Pick<Turn, 'at' | 'status'>>(
    `SELECT body ->> 'at' AS at, body ->> 'status' AS status FROM turns WHERE position IN (
       SELECT (SELECT position FROM turns WHERE conversation = key AND body ->> 'from' IS NULL ORDER BY position DESC LIMIT 1)
       FROM conversations WHERE updated_at > @since
       AND NOT (key GLOB 'cron:*' OR key GLOB 'background:*' OR key GLOB 'subagent:*' OR key GLOB 'group:*'))
     AND at > @since ORDER BY position DESC LIMIT 1`,
    { since },
  );
}

/** A sync is left out: it may be bringing another machine's reflection. */
export function lastMemoryEditAt({ database, id }: Workspace, since: string): string | undefined {
  return database.get<{ at: string }>(
    `SELECT at FROM changes WHERE workspace_id = ? AND at > ? AND author IN ('you', 'outside', 'import')
     AND (path LIKE 'memory/%' OR path LIKE 'memory.md' OR path LIKE 'user.md') ORDER BY id DESC LIMIT 1`,
    ...[id, since],
  )?.at;
}
