// Takes in the lines that `conversations.ts` writes.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { turn } from '../../contract/chat.ts';
import { ApusError } from '../../contract/error.ts';
import { pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';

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
