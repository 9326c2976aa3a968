// A conversation's turns in the agent's database: storing them, and reading them back for the model.
import type { Source } from '../context/assemble.ts';
import { ApusError } from '../contract/error.ts';
import type { Database } from '../platform/sqlite.ts';
import { loadPiece, storePiece } from './agent-database.ts';
import { settleTools, type StoredTurn } from './transcript.ts';
import { fromBody, toBody } from './turn-body.ts';

// Or a job that reports each minute would make the owner's next message cost a month of reports.
const MAX_ALERTS_IN_A_ROW = 20;

/** For a turn that is stored as running though no process runs it. */
export function markInterrupted(turn: StoredTurn): StoredTurn {
  if (turn.status !== 'running') return turn;
  settleTools(turn, 'Apus was closed during this call, which may or may not have taken effect.');
  return { ...turn, status: 'interrupted', approval: undefined, isCompacting: undefined };
}

/** For the holder of the agent's lock, while it runs no turn. */
export function closeInterrupted(database: Database): void {
  const cutOff = database.all<{ body: string }>(`SELECT body FROM turns WHERE body ->> 'status' = 'running'`);
  for (const { body } of cutOff) saveTurn(database, markInterrupted(fromBody(database, body)));
}

/** Oldest first. */
export function lastTurns(database: Database, key: string, limit: number, beforeId?: string): StoredTurn[] {
  return database
    .all<{ body: string }>(
      `SELECT body FROM turns WHERE conversation = ?
       AND position < coalesce((SELECT position FROM turns WHERE id = ?), 1e18) ORDER BY position DESC LIMIT ?`,
      ...[key, beforeId, limit],
    )
    .map(({ body }) => fromBody(database, body))
    .reverse();
}

/** The turns that the model is sent. Call it between turns: one still marked as running was cut off. */
export function historyOf(database: Database, key: string): StoredTurn[] {
  let inARow = 0;
  return database
    .all<{ body: string }>(
      `SELECT body FROM turns WHERE conversation = @key
       AND position > (SELECT fresh_after FROM conversations WHERE key = @key) ORDER BY position DESC`,
      { key },
    )
    .map(({ body }) => fromBody(database, body))
    .filter(({ from }) => (inARow = from ? inARow + 1 : 0) <= MAX_ALERTS_IN_A_ROW)
    .reverse()
    .map(markInterrupted);
}

/** The turns that the summaries in `turns` stand for, oldest first. No summary reaches back past a `/new`. */
export function summarisedBefore(database: Database, key: string, turns: StoredTurn[]): StoredTurn[] {
  const batches: StoredTurn[][] = [];
  for (let batch = turns; ;) {
    const count = batch.reduce((sum, { compaction }) => sum + (compaction?.turns ?? 0), 0);
    if (count === 0) return batches.reverse().flat();
    batch = lastTurns(database, key, count, batch[0]?.id);
    batches.push(batch);
  }
}

/** The logs that the conversation opened with, unless it is new or the day has changed. */
export function storedOpening(database: Database, key: string, today: string): Source[] | undefined {
  const row = database.get<{ hash: string }>(
    'SELECT opening_hash AS hash FROM conversations WHERE key = ? AND opened_on = ?',
    ...[key, today],
  );
  return row && (JSON.parse(loadPiece(database, row.hash)) as Source[]);
}

export function storeOpening(database: Database, key: string, today: string, opening: Source[]): void {
  const hash = storePiece(database, JSON.stringify(opening));
  database.run('UPDATE conversations SET opening_hash = ?, opened_on = ? WHERE key = ?', hash, today, key);
}

export function checkUnsent(database: Database, turnId: string): void {
  if (database.get('SELECT 1 FROM turns WHERE id = ?', turnId))
    throw new ApusError('conflict', `The turn ${turnId} has been sent already.`);
}

/** If it is new, `text` becomes its title. */
export function touchConversation(
  database: Database,
  key: string,
  { text, at }: Pick<StoredTurn, 'text' | 'at'>,
): void {
  const title = [...text.trim().slice(0, 200).replace(/\s+/g, ' ')].slice(0, 60).join('');
  database.run(
    `INSERT INTO conversations (key, title, updated_at) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET updated_at = max(updated_at, excluded.updated_at)`,
    ...[key, title, at],
  );
}

/** Call it in a transaction. */
export function addTurn(database: Database, key: string, turn: StoredTurn): void {
  checkUnsent(database, turn.id);
  touchConversation(database, key, turn);
  database.run('DELETE FROM queued WHERE id = ?', turn.id);
  database.run(
    'INSERT INTO turns (id, conversation, body) VALUES (?, ?, ?)',
    turn.id,
    key,
    toBody(database, turn),
  );
}

export function findTurn(database: Database, turnId: string): StoredTurn | undefined {
  const row = database.get<{ body: string }>('SELECT body FROM turns WHERE id = ?', turnId);
  return row && fromBody(database, row.body);
}

export function saveTurn(database: Database, turn: StoredTurn): void {
  database.transaction(() =>
    database.run('UPDATE turns SET body = ? WHERE id = ?', toBody(database, turn), turn.id),
  );
}

/** From here on the model is sent only the turns after this one. The transcript stays. */
export function rollOver(database: Database, key: string, turnId: string): void {
  database.run(
    'UPDATE conversations SET opened_on = NULL, fresh_after = (SELECT position FROM turns WHERE id = ?) WHERE key = ?',
    ...[turnId, key],
  );
  forgetSeenFiles(database, key);
}

export const forgetSeenFiles = (database: Database, key: string) =>
  void database.run('DELETE FROM seen_files WHERE conversation = ?', key);

/** Which version of each file the agent knows, so that its writes never erase what it has not seen. */
export interface SeenFiles {
  get(path: string): string | undefined;
  set(path: string, hash: string): void;
  forget(path: string): void;
}

export function seenFiles(database: Database, key: string, inPrompt: Map<string, string>): SeenFiles {
  return {
    get: (path) =>
      database.get<{ hash: string }>(
        'SELECT hash FROM seen_files WHERE conversation = ? AND path = ?',
        key,
        path,
      )?.hash ?? inPrompt.get(path),
    set: (path, hash) =>
      void database.run('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)', key, path, hash),
    forget: (path) =>
      void database.run('DELETE FROM seen_files WHERE conversation = ? AND path = ?', key, path),
  };
}
