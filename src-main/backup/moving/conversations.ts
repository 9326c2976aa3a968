// Conversations travel as lines of JSON, so that no database from elsewhere is ever opened.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { turn } from '../../contract/chat.ts';
import { ApusError } from '../../contract/error.ts';
import { pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';
import { withoutSecrets, type Detector } from '../leaks/detector.ts';
import { cutSecretMasked } from '../leaks/purge.ts';

const storedTurn = z.looseObject({
  ...turn.omit({ parts: true, usage: true }).shape,
  stamp: z.string(),
  steps: z.array(z.array(z.looseObject({ type: z.string() }))),
});
const line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('piece'), hash: z.string(), text: z.string() }),
  z.object({ type: z.literal('attachment'), turnId: z.string(), hash: z.string(), base64: z.base64() }),
  z.object({ type: z.literal('conversation'), key: z.string(), title: z.string(), updatedAt: z.string() }),
  /** It belongs to the conversation before it. `forgotten`: the model is no longer sent it. */
  z.object({
    type: z.literal('turn'),
    receipt: z.string().nullable(),
    forgotten: z.boolean(),
    turn: storedTurn,
  }),
]);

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

export async function exportConversations(database: Database, detector: Detector) {
  const secrets = new Set<string>();
  // Each text is looked at as itself, since JSON's escapes would hide a key or be cut by its removal.
  async function masked(value: unknown, name = ''): Promise<unknown> {
    if (typeof value === 'string') {
      const found = await detector.secretsIn(Buffer.from(`${name}: ${value}`));
      for (const { secret } of found) secrets.add(secret);
      return withoutSecrets(value, found);
    }
    if (typeof value !== 'object' || !value) return value;
    const entries: [string, unknown][] = [];
    for (const [key, each] of Object.entries(value)) entries.push([key, await masked(each, key)]);
    return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  }
  const asLine = async (value: object) => Buffer.from(`${JSON.stringify(await masked(value))}\n`);

  const conversations = database.all<{ key: string; title: string; updatedAt: string; freshAfter: number }>(
    'SELECT key, title, updated_at AS updatedAt, fresh_after AS freshAfter FROM conversations',
  );
  const piecesDone = new Set<string>();
  const parts: Buffer[][] = [];
  for (const { key, title, updatedAt, freshAfter } of conversations) {
    const lines: Buffer[] = [];
    const next = (after: number) =>
      database.get<{ position: number; receipt: string | null; body: string }>(
        `SELECT position, receipt_hash AS receipt, body FROM turns
         WHERE conversation = ? AND position > ? ORDER BY position LIMIT 1`,
        ...[key, after],
      );
    for (let row = next(0); row; row = next(row.position)) {
      const { position, receipt, body } = row;
      for (const piece of receiptPieces(database, receipt, piecesDone)) lines.push(await asLine(piece));
      lines.push(
        await asLine({
          type: 'turn',
          receipt,
          forgotten: position <= freshAfter,
          turn: JSON.parse(body) as unknown,
        }),
        ...attachmentLines(database, position),
      );
    }
    const safeTitle = cutSecretMasked(title, [...secrets]) ?? title;
    parts.push([await asLine({ type: 'conversation', key, title: safeTitle, updatedAt })], lines);
  }
  return { lines: parts.flat(), count: conversations.length, secrets: secrets.size };
}

/** Reads all of it, so that a damaged file is refused before anything is changed. */
export async function readConversations(file: string): Promise<z.infer<typeof line>[]> {
  const lines: z.infer<typeof line>[] = [];
  try {
    for await (const text of createInterface(createReadStream(file)))
      lines.push(line.parse(JSON.parse(text)));
  } catch {
    throw new ApusError(
      'invalid_input',
      `The conversations in that export are damaged at line ${lines.length + 1}.`,
    );
  }
  return lines;
}

/** Adds to what is there: a turn that is known is passed over, and a key that is taken gets a suffix. */
export async function importConversations(
  database: Database,
  lines: z.infer<typeof line>[],
): Promise<number> {
  const added = new Set<string>();
  let current: Extract<z.infer<typeof line>, { type: 'conversation' }> | undefined;
  const isTaken = (key: string) =>
    !added.has(key) && database.get('SELECT 1 FROM conversations WHERE key = ?', key);

  function add(each: z.infer<typeof line>): void {
    if (each.type === 'conversation') return void (current = each);
    if (each.type === 'piece')
      return void database.run(
        'INSERT OR IGNORE INTO pieces (hash, text) VALUES (?, ?)',
        each.hash,
        each.text,
      );
    if (each.type === 'attachment') {
      database.run(
        'INSERT OR IGNORE INTO attachments VALUES (?, ?)',
        each.hash,
        Buffer.from(each.base64, 'base64'),
      );
      return void database.run(
        'INSERT OR IGNORE INTO attachment_uses SELECT id, ? FROM turns WHERE id = ?',
        each.hash,
        each.turnId,
      );
    }
    if (!current || database.get('SELECT 1 FROM turns WHERE id = ?', each.turn.id)) return;
    while (isTaken(current.key)) current.key += '-restored';
    const { key, title, updatedAt } = current;
    added.add(key);
    database.run(
      'INSERT OR IGNORE INTO conversations (key, title, updated_at) VALUES (?, ?, ?)',
      key,
      title,
      updatedAt,
    );
    const { lastInsertRowid } = database.run(
      'INSERT INTO turns (id, conversation, receipt_hash, body) VALUES (?, ?, ?, ?)',
      ...[each.turn.id, key, each.receipt, JSON.stringify(each.turn)],
    );
    if (each.forgotten)
      database.run('UPDATE conversations SET fresh_after = ? WHERE key = ?', lastInsertRowid, key);
  }

  for (let at = 0; at < lines.length; at += 100, await pace())
    database.transaction(() => lines.slice(at, at + 100).forEach(add));
  return added.size;
}
