// Conversations travel as lines of JSON, so that no database from elsewhere is ever opened.
import { inBatches, pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';
import { withoutSecrets, type Detector } from '../leaks/detector.ts';
import { cutSecretMasked } from '../leaks/purge.ts';

const TURNS_AT_ONCE = 20;
const SHORT_CHARS = 100;
const MAX_REMEMBERED = 5000;

/** Only the pieces of receipts that are still referred to: a deleted conversation does not travel. */
function* receiptPieces(database: Database, hash: string | null, done: Set<string>): Generator<object> {
  if (!hash || done.has(hash)) return;
  const text = database.get<{ text: string }>('SELECT text FROM pieces WHERE hash = ?', hash)?.text ?? '';
  done.add(hash);
  yield { type: 'piece', hash, text };
  for (const [inner] of text.matchAll(/(?<=")[0-9a-f]{64}(?=")/g))
    if (database.get('SELECT 1 FROM pieces WHERE hash = ?', inner))
      yield* receiptPieces(database, inner, done);
}

/** They follow their turn. Their bytes are not text, so they are not masked. */
function attachmentLines(database: Database, position: number): Buffer[] {
  return database
    .all<{ turnId: string; hash: string; bytes: Buffer }>(
      `SELECT id AS turnId, hash, bytes FROM turns JOIN attachment_uses ON turn_id = id
       JOIN attachments USING (hash) WHERE position = ?`,
      position,
    )
    .map(({ bytes, ...use }) =>
      Buffer.from(`${JSON.stringify({ type: 'attachment', ...use, base64: bytes.toString('base64') })}\n`),
    );
}

interface Conversation {
  id: number;
  key: string;
  title: string;
  updatedAt: string;
  freshAfter: number;
}

function* turnsOf(database: Database, key: string) {
  const following = (after = 0) =>
    database.all<{ position: number; receipt: string | null; body: string; hasFiles: number }>(
      `SELECT position, receipt_hash AS receipt, body, EXISTS (SELECT 1 FROM attachment_uses WHERE turn_id = id) AS hasFiles
       FROM turns WHERE conversation = ? AND position > ? ORDER BY position LIMIT ${TURNS_AT_ONCE}`,
      ...[key, after],
    );
  for (let rows = following(); rows.length > 0; rows = following(rows.at(-1)?.position)) yield* rows;
}

export async function exportConversations(database: Database, detector: Detector) {
  const secrets = new Set<string>();
  // Most texts are names, states and hashes, which come again and again.
  const clean = new Set<string>();
  // Each text is looked at as itself, since JSON's escapes would hide a key or be cut by its removal.
  async function masked(value: unknown, name = ''): Promise<unknown> {
    if (typeof value === 'string') {
      const text = `${name}: ${value}`;
      if (clean.has(text)) return value;
      const found = await detector.secretsIn(Buffer.from(text));
      if (clean.size >= MAX_REMEMBERED) clean.clear();
      if (found.length === 0 && text.length < SHORT_CHARS) clean.add(text);
      for (const { secret } of found) secrets.add(secret);
      return withoutSecrets(value, found);
    }
    if (typeof value !== 'object' || !value) return value;
    const entries: [string, unknown][] = [];
    for (const [key, each] of Object.entries(value)) entries.push([key, await masked(each, key)]);
    return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  }
  const asLine = async (value: object) => Buffer.from(`${JSON.stringify(await masked(value))}\n`);

  const conversations: Conversation[] = [];
  const columns = 'rowid AS id, key, title, updated_at AS updatedAt, fresh_after AS freshAfter';
  const following = () =>
    database.all<Conversation>(
      `SELECT ${columns} FROM conversations WHERE rowid > ? ORDER BY rowid LIMIT 500`,
      conversations.at(-1)?.id ?? 0,
    );
  for (let some; (some = following()).length > 0; await pace()) conversations.push(...some);
  const piecesDone = new Set<string>();
  const parts: Buffer[] = [];
  for (const { key, title, updatedAt, freshAfter } of conversations) {
    const lines: Buffer[] = [];
    for (const { position, receipt, body, hasFiles } of turnsOf(database, key)) {
      for (const piece of receiptPieces(database, receipt, piecesDone)) lines.push(await asLine(piece));
      lines.push(
        await asLine({
          type: 'turn',
          receipt,
          forgotten: position <= freshAfter,
          turn: JSON.parse(body) as unknown,
        }),
        ...(hasFiles ? attachmentLines(database, position) : []),
      );
    }
    const safeTitle = cutSecretMasked(title, [...secrets]) ?? title;
    parts.push(await asLine({ type: 'conversation', key, title: safeTitle, updatedAt }));
    // Joined, since the archive takes each part in a step of its own.
    for await (const some of inBatches(lines, TURNS_AT_ONCE)) parts.push(Buffer.concat(some));
  }
  return { lines: parts, count: conversations.length, secrets: secrets.size };
}
