// Views of the ledger, and undo.
import { ApusError } from '../contract/error.ts';
import type { Author, Change } from '../contract/history.ts';
import type { Steps } from '../contract/steps.ts';
import { explained } from '../platform/files.ts';
import { decodeText, encodeLike, isBinary, sha256 } from '../platform/text.ts';
import { allOrNothing } from './all-or-nothing.ts';
import { changeFile, observe } from './ledger.ts';
import { keptBytes, kindOf } from './records.ts';
import { locate } from './locate.ts';
import { mergeText } from './merge.ts';
import type { Snapshot } from './snapshot.ts';
import { checkNotLinked } from './text-files.ts';
import type { Workspace } from './workspace.ts';

export interface ChangeRow {
  id: number;
  path: string;
  before_hash: string | null;
  after_hash: string | null;
  author: Author;
  turn_id: string | null;
  at: string;
  before_mode: number | null;
  flagged: number;
  turn_pruned: number;
}

function toChange({ id, path, before_hash, after_hash, author, turn_id, at, flagged }: ChangeRow): Change {
  return {
    id,
    path,
    kind: kindOf(before_hash, after_hash),
    author,
    turnId: turn_id ?? undefined,
    at,
    flagged: !!flagged,
  };
}

interface Filter {
  path?: string;
  turnId?: string;
  author?: Author;
  search?: string;
  before?: number;
  limit: number;
}

const IDS_AT_ONCE = 5000;

export function* listChanges({ database, id }: Workspace, filter: Filter): Steps<Change[]> {
  const { path, turnId, author, search, before = Number.MAX_SAFE_INTEGER, limit } = filter;
  const isIndexed = !!path || turnId !== undefined;
  const conditions = [
    'workspace_id = @id AND id < @before',
    !isIndexed && 'id >= @from',
    path && 'path = @path',
    turnId !== undefined && 'turn_id = @turnId',
    author && 'author = @author',
    search && 'path GLOB @pattern',
  ];
  // SQLite folds the case of ASCII alone, so each letter is spelled out in both cases.
  const pattern = `*${(search ?? '').replace(/[\p{L}*?[]/gu, (each) => `[${each.toLowerCase()}${each.toUpperCase()}]`)}*`;
  const sql = `SELECT * FROM changes WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY id DESC LIMIT @limit`;
  const olderThan = (end: number) =>
    database.get<{ id: number }>('SELECT id FROM changes WHERE id < ? ORDER BY id DESC LIMIT 1', end)?.id;
  const rows: ChangeRow[] = [];
  // No index serves an author or a search, so the history is read a stretch at a time.
  for (let newest = olderThan(before); newest !== undefined && rows.length < limit; yield) {
    const from = isIndexed ? 0 : newest - IDS_AT_ONCE;
    const range = { before: newest + 1, from, limit: limit - rows.length };
    rows.push(...database.all<ChangeRow>(sql, { id, path, turnId, author, pattern, ...range }));
    newest = olderThan(from);
  }
  return rows.map(toChange);
}

export function findChange({ database, id }: Workspace, changeId: number): ChangeRow {
  const row = database.get<ChangeRow>(
    'SELECT * FROM changes WHERE workspace_id = ? AND id = ?',
    id,
    changeId,
  );
  if (!row) throw new ApusError('not_found', `There is no change ${changeId} in this workspace's history.`);
  return row;
}

/** One side of a change: null where there was no file. */
export function versionOf(workspace: Workspace, path: string, hash: string | null): Buffer | null {
  const bytes = hash === null ? null : keptBytes(workspace, hash);
  if (bytes === undefined)
    throw new ApusError(
      'too_large',
      `${path} was too large for Apus to keep a copy, so this cannot be undone.`,
    );
  return bytes;
}

export function reverted(workspace: Workspace, row: ChangeRow, current: Buffer | null): Buffer | null {
  const before = versionOf(workspace, row.path, row.before_hash);
  const hash = current && sha256(current);
  if (hash === row.after_hash || hash === row.before_hash) return before;
  const after = versionOf(workspace, row.path, row.after_hash);
  if (before && after && current) {
    const texts = [decodeText(after), decodeText(current), decodeText(before)] as const;
    const merged = texts.some(isBinary) ? undefined : mergeText(...texts);
    if (merged !== undefined) return encodeLike(current, merged);
  }
  throw new ApusError(
    'conflict',
    `${row.path} has changed again in the same place, so nothing was undone. Undo the later changes first.`,
  );
}

/** Changes that follow each other in a file count as one, so that a file made and then edited just goes. */
export function joined(rows: ChangeRow[]): ChangeRow[] {
  const runs: ChangeRow[] = [];
  for (const row of rows) {
    const later = runs.at(-1);
    if (later?.before_hash !== row.after_hash) runs.push({ ...row });
    else Object.assign(later, { before_hash: row.before_hash, before_mode: row.before_mode });
  }
  return runs;
}

/** `rows` are newest first. The undo is a change too, so it can be undone. */
function undoAll(workspace: Workspace, rows: ChangeRow[]): Change[] {
  const files = [...Map.groupBy(rows, ({ path }) => path)].map(([path, changes]) => {
    const location = locate(workspace, path);
    observe(workspace, location);
    return { location, runs: joined(changes) };
  });
  const undo = ({ location, runs }: (typeof files)[number]) => {
    const decide = (current: Snapshot | undefined) => {
      const bytes = runs.reduce((now, row) => reverted(workspace, row, now), current?.bytes ?? null);
      if (!bytes) checkNotLinked(workspace, location);
      return bytes;
    };
    return (
      changeFile(workspace, location, { author: 'you' }, decide, runs.at(-1)?.before_mode ?? undefined)
        .change ?? []
    );
  };
  return explained('undo', 'that', () => allOrNothing(workspace, () => files.flatMap(undo)));
}

/** Takes one change back and keeps those made since. */
export const undoChange = (workspace: Workspace, changeId: number) =>
  undoAll(workspace, [findChange(workspace, changeId)]);

/** What the file holds now is kept in the history, like any other version. */
export function restoreVersion(workspace: Workspace, changeId: number): Change[] {
  const { path, after_hash } = findChange(workspace, changeId);
  const bytes = versionOf(workspace, path, after_hash);
  if (!bytes)
    throw new ApusError('invalid_input', `That change deleted ${path}. Undo it to bring the file back.`);
  const { change } = explained('restore', path, () =>
    changeFile(workspace, locate(workspace, path), { author: 'you' }, () => bytes),
  );
  return change ? [change] : [];
}

/** Newest first. */
export const rowsOfTurn = ({ database, id }: Workspace, turnId: string) =>
  database.all<ChangeRow>(
    'SELECT * FROM changes WHERE turn_id = ? AND workspace_id = ? ORDER BY id DESC',
    turnId,
    id,
  );

/** Takes back all that a turn changed, or nothing. */
export function undoTurn(workspace: Workspace, turnId: string): Change[] {
  const rows = rowsOfTurn(workspace, turnId);
  if (rows.length === 0) {
    throw new ApusError(
      'not_found',
      `The history has no change by turn ${turnId}. "apus history" lists the turns.`,
    );
  }
  if (rows.some((row) => row.turn_pruned)) {
    throw new ApusError(
      'not_found',
      'Part of that turn is too old to be in the history. Undo its changes one by one.',
    );
  }
  return undoAll(workspace, rows);
}
