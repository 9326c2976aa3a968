// The stored vectors, and bringing them up to date.
import { pace } from '../../platform/pace.ts';
import { recent } from '../../platform/recent.ts';
import type { Database } from '../../platform/sqlite.ts';
import { sha256 } from '../../platform/text.ts';
import type { Embedder, Embedding } from './embedder.ts';
import { piecesOf } from './pieces.ts';

const REMEMBERED_PIECES = 5000;

export interface StoredPiece extends Embedding {
  offset: number;
  hash: string;
}

export function storedPieces(database: Database, model: string, passage: number): StoredPiece[] {
  const row = database.get<{ gists: Buffer; pieces: string; details: Buffer }>(
    'SELECT gists, pieces, details FROM meaning_vectors WHERE passage = ? AND model = ?',
    passage,
    model,
  );
  if (!row) return [];
  const pieces = JSON.parse(row.pieces) as [offset: number, hash: string, detailBytes: number][];
  const gistBytes = row.gists.length / pieces.length;
  let end = 0;
  return pieces.map(([offset, hash, detailBytes], at) => ({
    offset,
    hash,
    gist: row.gists.subarray(at * gistBytes, (at + 1) * gistBytes),
    detail: row.details.subarray(end, (end += detailBytes)),
  }));
}

function store(database: Database, model: string, passage: number, pieces: StoredPiece[]): void {
  // Through the passage, which may have been forgotten while it was being read.
  database.run(
    'INSERT OR REPLACE INTO meaning_vectors SELECT id, ?, 1, ?, ?, ? FROM search_passages WHERE id = ?',
    model,
    Buffer.concat(pieces.map(({ gist }) => gist)),
    JSON.stringify(pieces.map(({ offset, hash, detail }) => [offset, hash, detail.length])),
    Buffer.concat(pieces.map(({ detail }) => detail)),
    passage,
  );
}

const WHOLE = 'FROM meaning_vectors WHERE model = ? AND is_whole = 1';

export const coverage = (database: Database, model: string) =>
  database.get(
    `SELECT (SELECT count(*) ${WHOLE}) AS done, (SELECT count(*) FROM search_passages) AS total`,
    model,
  ) as { done: number; total: number };

export const dropVectors = (database: Database) => void database.run('DELETE FROM meaning_vectors');

interface Pace {
  signal: AbortSignal;
  /** Asked before each passage. */
  goesOn?: () => boolean;
  lanes?: number;
}

/** Reads the passages that have no vectors yet: those without a date, then the newest. Gives how many it read. */
export async function catchUp(
  database: Database,
  embedder: Embedder,
  { signal, goesOn = () => true, lanes = 1 }: Pace,
): Promise<number> {
  const backlog = database.all<{ id: number }>(
    `SELECT id FROM search_passages WHERE id NOT IN (SELECT passage ${WHOLE}) ORDER BY day NULLS LAST`,
    embedder.id,
  );
  const known = recent<Embedding>(REMEMBERED_PIECES);
  let read = 0;

  async function readPassage(id: number, lane: number): Promise<void> {
    const passage = database.get<{ text: string }>(
      `SELECT text FROM search_passages WHERE id = ? AND NOT EXISTS (SELECT 1 ${WHOLE} AND passage = id)`,
      id,
      embedder.id,
    );
    if (!passage) return;
    const pieces = piecesOf(passage.text, embedder).map((piece) => ({
      ...piece,
      hash: sha256(piece.text).slice(0, 16),
    }));
    for (const piece of storedPieces(database, embedder.id, id)) known.set(piece.hash, piece);
    const fresh = [
      ...new Map(pieces.filter(({ hash }) => !known.get(hash)).map(({ hash, text }) => [hash, text])),
    ];
    const vectors = new Map(pieces.map(({ hash }) => [hash, known.get(hash)]));
    const made = await embedder.embed(
      fresh.map(([, text]) => text),
      signal,
      lane,
    );
    fresh.forEach(([hash], at) => vectors.set(hash, known.set(hash, made[at] as Embedding)));
    const stored = pieces.map(({ offset, hash }) => ({ ...(vectors.get(hash) as Embedding), offset, hash }));
    store(database, embedder.id, id, stored);
    read++;
  }

  async function work(lane: number): Promise<void> {
    try {
      for (let next; !signal.aborted && goesOn() && (next = backlog.pop()); await pace())
        await readPassage(next.id, lane);
    } finally {
      backlog.length = 0;
    }
  }
  const outcomes = await Promise.allSettled(Array.from({ length: lanes }, (_, lane) => work(lane)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return read;
}
