// Finds a key of any shape that only the keychain holds, by what was noted of it when it passed through Apus.
import { randomBytes } from 'node:crypto';
import { knowKeyBy } from '../../platform/masking.ts';
import type { KeyShape } from '../../platform/secret-shapes.ts';
import type { Database } from '../../platform/sqlite.ts';
import { sha256 } from '../../platform/text.ts';
import { isWorthHiding } from './known.ts';

export interface NotedKey {
  hash: string;
  salt: string;
  length: number;
  hint: number;
}

const FACTOR = 0x01000193;
const roll = (sum: number, code: number) => Math.imul(sum + code, FACTOR);
const hintOf = (sum: number) => sum >>> 20;

export const notedKeys = (database: Database) =>
  database.all<NotedKey>('SELECT * FROM noted_keys ORDER BY hash');

/** A note outlives the key's removal, as the key may still be valid. It writes only if the key is new. */
export function noteKey(database: Database, given = ''): void {
  const key = given.trim();
  if (!isWorthHiding(key) || notedKeys(database).some(({ salt, hash }) => sha256(salt + key) === hash))
    return;
  const salt = randomBytes(16).toString('hex');
  const sum = key.split('').reduce((soFar, unit) => roll(soFar, unit.charCodeAt(0)), 0);
  database.run(
    'INSERT INTO noted_keys VALUES (?, ?, ?, ?)',
    sha256(salt + key),
    salt,
    key.length,
    hintOf(sum),
  );
}

export function findNotedKey(text: string, { hash, salt, length, hint }: NotedKey): KeyShape[] {
  const found: KeyShape[] = [];
  let leavingWeight = 1;
  for (let count = 0; count <= length; count++) leavingWeight = roll(leavingWeight, 0);
  for (let end = 1, sum = 0; end <= text.length; end++) {
    const start = end - length;
    sum = roll(sum, text.charCodeAt(end - 1));
    if (start > 0) sum = (sum - Math.imul(text.charCodeAt(start - 1), leavingWeight)) | 0;
    if (start >= 0 && hintOf(sum) === hint && sha256(salt + text.slice(start, end)) === hash)
      found.push({ start, end, kind: 'key that you gave Apus' });
  }
  return found;
}

/** From now on this process masks them all: a remote's token too, and keys that a locked keychain withholds. */
export function maskNotedKeys(database: Database): void {
  for (const key of notedKeys(database)) knowKeyBy(key.hash, (text) => findNotedKey(text, key));
}
