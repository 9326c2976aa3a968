// The ledger's rows: each file as last seen, the kept bytes, and the changes between.
import type { Author, Change } from '../contract/history.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Snapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

export interface Writer {
  author: Author;
  turnId?: string;
  /** The turn had read text from outside, such as a web page, so its changes to memory are flagged. */
  untrusted?: boolean;
}

export interface KnownFile {
  hash: string;
  stamp: string | null;
  mode: number | null;
}

export function keptBytes({ database }: Workspace, hash: string): Buffer | undefined {
  return database.get<{ bytes: Buffer }>('SELECT bytes FROM blobs WHERE hash = ?', hash)?.bytes;
}

export function keep({ database }: Workspace, { hash, bytes }: Pick<Snapshot, 'hash' | 'bytes'>): void {
  if (!bytes) return;
  // A copy that a purge has overwritten must not stand in for a file that holds those bytes again.
  database.run(
    'INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes != excluded.bytes',
    ...[hash, bytes],
  );
}

export function knownFile({ database, id }: Workspace, path: string): KnownFile | undefined {
  return database.get('SELECT hash, stamp, mode FROM files WHERE workspace_id = ? AND path = ?', id, path);
}

export function remember(workspace: Workspace, path: string, now: Snapshot | undefined): void {
  const { database, id } = workspace;
  if (!now) return void database.run('DELETE FROM files WHERE workspace_id = ? AND path = ?', id, path);
  keep(workspace, now);
  database.run(
    'INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)',
    id,
    path,
    now.hash,
    now.stamp,
    now.mode,
  );
}

/** Of any workspace; 0 if there is none. */
export const lastChangeId = (database: Database): number =>
  database.get<{ id: number | null }>('SELECT max(id) AS id FROM changes')?.id ?? 0;

export const kindOf = (before: unknown, after: unknown): Change['kind'] =>
  !before ? 'created' : after ? 'edited' : 'deleted';

/** Until a folder's files have all been seen once, finding one is not a change. */
export const isAdopted = ({ database, id }: Workspace) =>
  database.get('SELECT 1 FROM workspaces WHERE id = ? AND adopted', id) !== undefined;
