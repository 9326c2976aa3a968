// A turn as the JSON of its row.
import type { Attachment, AttachmentName } from '../contract/attachment.ts';
import type { Database } from '../platform/sqlite.ts';
import { loadAttachment, storeAttachment } from './attachments.ts';
import type { StoredTurn } from './transcript.ts';

function withFiles<File>(turn: StoredTurn, change: (file: File) => object): object {
  const changed = (holder: object) =>
    'attachments' in holder && Array.isArray(holder.attachments)
      ? { ...holder, attachments: (holder.attachments as File[]).map(change) }
      : holder;
  return { ...changed(turn), steps: turn.steps.map((step) => step.map(changed)) };
}

/** Call it in a transaction in which the turn has a row: it stores the turn's files too. */
export const toBody = (database: Database, turn: StoredTurn): string =>
  JSON.stringify(withFiles<Attachment>(turn, (file) => storeAttachment(database, turn.id, file)));

export function fromBody(database: Database, body: string): StoredTurn {
  const turn = JSON.parse(body) as StoredTurn;
  // Every turn reads all those before it, and few have a file.
  if (!body.includes('"attachments"')) return turn;
  return withFiles<AttachmentName>(turn, (file) => loadAttachment(database, file)) as StoredTurn;
}
