// Strangers who wait for the owner's word. A code only names a request: whoever knows it can do nothing with it.
import { randomInt } from 'node:crypto';
import type { PairingRequest } from '../contract/channels.ts';
import type { Database } from '../platform/sqlite.ts';

const LIFE_MS = 3_600_000;
const MAX_WAITING = 10;
// None that can be taken for another.
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

export const waitingRequests = (database: Database): PairingRequest[] =>
  database
    .all<PairingRequest>(
      `SELECT code, channel, id, name, is_group AS isGroup, expires_at AS expiresAt
       FROM pairing_requests WHERE expires_at > ? ORDER BY expires_at`,
      new Date().toISOString(),
    )
    .map((row) => ({ ...row, isGroup: Boolean(row.isGroup) }));

export function findRequest(database: Database, typed: string): PairingRequest | undefined {
  const wanted = typed.toUpperCase().replace(/[\s-]/g, '');
  return waitingRequests(database).find(({ code }) => code === wanted);
}

/** Gives the asker's request, new or old, or nothing if too many wait. Groups cannot crowd people out. */
export function requestPairing(
  database: Database,
  asker: Omit<PairingRequest, 'code' | 'expiresAt'>,
): PairingRequest | undefined {
  const waiting = waitingRequests(database).filter(({ isGroup }) => isGroup === asker.isGroup);
  const old = waiting.find(({ channel, id }) => channel === asker.channel && id === asker.id);
  if (old || waiting.length >= MAX_WAITING) return old;
  const code = Array.from({ length: 8 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  const expiresAt = new Date(Date.now() + LIFE_MS).toISOString();
  database.transaction(() => {
    database.run('DELETE FROM pairing_requests WHERE expires_at <= ?', new Date().toISOString());
    database.run(
      'INSERT INTO pairing_requests VALUES (?, ?, ?, ?, ?, ?)',
      ...[code, asker.channel, asker.id, asker.name, Number(asker.isGroup), expiresAt],
    );
  });
  return { ...asker, code, expiresAt };
}

export const closeRequest = (database: Database, { channel, id }: Pick<PairingRequest, 'channel' | 'id'>) =>
  void database.run('DELETE FROM pairing_requests WHERE channel = ? AND id = ?', channel, id);
