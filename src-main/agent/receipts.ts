import { PIECE_GAP, type Assembly } from '../context/assemble.ts';
import type { Receipt } from '../contract/context.ts';
import { ApusError } from '../contract/error.ts';
import type { Database } from '../platform/sqlite.ts';
import { loadPiece, storePiece } from './agent-database.ts';

export type StoredReceipt = Omit<Receipt, 'prompt'> & { pieceHashes: string[] };

export function storeReceipt(database: Database, { audience, tokens, files, pieces }: Assembly): string {
  const pieceHashes = pieces.map((piece) => storePiece(database, piece));
  return storePiece(
    database,
    JSON.stringify({ audience, tokens, files, pieceHashes } satisfies StoredReceipt),
  );
}

export function receiptOfTurn(database: Database, turnId: string): Receipt {
  const hash = database.get<{ hash: string | null }>(
    'SELECT receipt_hash AS hash FROM turns WHERE id = ?',
    turnId,
  )?.hash;
  if (!hash) throw new ApusError('not_found', `No turn ${turnId} was sent to a model.`);
  const { pieceHashes, ...receipt } = JSON.parse(loadPiece(database, hash)) as StoredReceipt;
  return { ...receipt, prompt: pieceHashes.map((piece) => loadPiece(database, piece)).join(PIECE_GAP) };
}
