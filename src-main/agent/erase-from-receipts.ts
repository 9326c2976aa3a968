// Takes what is forgotten out of past prompts, and out of the logs that open conversations keep.
import { visitColumn } from '../backup/leaks/purge.ts';
import type { Source } from '../context/assemble.ts';
import { erased, mayTouch, type Erasure } from '../memory/forget/subject.ts';
import { mapTexts } from '../platform/masking.ts';
import type { Database } from '../platform/sqlite.ts';
import { isFactsFile, isMemory } from '../workspace/file-map.ts';
import { storePiece } from './agent-database.ts';
import type { StoredReceipt } from './receipts.ts';

const MARK = '[forgotten]';

function erasedPiece(erasure: Erasure, piece: string): string {
  const [, name, text = ''] = /^<file name=(".*")>\n([^]*)\n<\/file>$/.exec(piece) ?? [];
  const path = name ? (JSON.parse(name) as string) : '';
  return isMemory(path)
    ? `<file name=${name}>\n${erased(erasure, text, isFactsFile(path), MARK)}\n</file>`
    : piece;
}

/** A receipt can quote a file: the headings that were cut, and the passages that were flagged. */
function erasedReceipt(erasure: Erasure, json: string, renamed: Map<string, string>): string {
  const receipt = JSON.parse(json) as StoredReceipt;
  const erase = (text: string, name: string) =>
    name === 'reason' || name === 'excerpt' ? erased(erasure, text, false, MARK) : text;
  return JSON.stringify({
    ...receipt,
    files: receipt.files.map((file) => (isMemory(file.path) ? mapTexts(file, erase) : file)),
    pieceHashes: receipt.pieceHashes.map((hash) => renamed.get(hash) ?? hash),
  });
}

function openingHolds(erasure: Erasure, json: string): boolean {
  return (JSON.parse(json) as Source[])
    .flatMap(({ passage, held }) => [
      passage?.lines.map(({ text }) => text).join('\n') ?? '',
      ...(held?.flags ?? []).map(({ excerpt }) => excerpt),
    ])
    .some((text) => erased(erasure, text, false) !== text);
}

/** A piece is known by its hash, so one that changes is stored anew, and what named it is pointed there. */
export async function eraseFromReceipts(database: Database, erasure: Erasure): Promise<void> {
  const pieces = { table: 'pieces', column: 'text', key: 'hash' };
  const renamed = new Map<string, string>();
  const made = new Set<string>();
  const replacing = (erase: (text: string, hash: string) => string) =>
    visitColumn<string, string>(
      database,
      pieces,
      (text, hash) => {
        const rest = made.has(hash) ? text : erase(text, hash);
        if (rest === text) return;
        const name = storePiece(database, rest);
        renamed.set(hash, name);
        made.add(name);
      },
      { writes: true },
    );
  const openings: string[] = [];
  await replacing((text, hash) => {
    if (!mayTouch(erasure.subject, text)) return text;
    if (text.startsWith('[{"path":') && openingHolds(erasure, text)) openings.push(hash);
    return erasedPiece(erasure, text);
  });
  await replacing((text) => (text.startsWith('{"audience":') ? erasedReceipt(erasure, text, renamed) : text));
  database.transaction(() => {
    database.run(
      `UPDATE turns SET receipt_hash = renamed.value FROM json_each(?) AS renamed WHERE receipt_hash = renamed.key`,
      JSON.stringify(Object.fromEntries(renamed)),
    );
    for (const hash of openings)
      database.run(
        'UPDATE conversations SET opening_hash = NULL, opened_on = NULL WHERE opening_hash = ?',
        hash,
      );
    for (const hash of [...renamed.keys(), ...openings])
      database.run('DELETE FROM pieces WHERE hash = ?', hash);
  });
}
