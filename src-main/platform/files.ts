import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { NOT_ALLOWED, systemCause } from '../contract/system-causes.ts';
import { renamePatiently } from './rename.ts';

export const TEMPORARY_PREFIX = '.apus-saving-';

export const temporaryBeside = (path: string) =>
  join(dirname(path), `${TEMPORARY_PREFIX}${process.pid}-${randomBytes(6).toString('hex')}`);

export const errorCode = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code;

/** Runs a read of something that may not be there. */
export function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const statIfPresent = (path: string) =>
  ifPresent(() => fs.statSync(path, { bigint: true, throwIfNoEntry: false }));

export const stampOf = (stats: fs.BigIntStats) =>
  `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;

/**
 * A stamp that is safe to cache by. File times are coarse, so a file that has only just changed could
 * change again under the same stamp; until that moment has passed it has none.
 */
export function settledStamp(stats: fs.BigIntStats): string | undefined {
  const tickMs = stats.ctimeNs % 1_000_000_000n === 0n ? 2000 : 25;
  return Date.now() - Number(stats.ctimeMs) > tickMs ? stampOf(stats) : undefined;
}

export function syncFolder(folder: string): void {
  // Windows cannot open a folder, and journals a rename by itself.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Replaces a file whole and durably, or not at all, keeping its mode. `stillWanted` is asked after the
 * slow flush and just before the rename, so that a write by another program meanwhile is not overwritten.
 */
export function replaceFile(
  path: string,
  bytes: Uint8Array | string,
  { newMode, stillWanted = () => true }: { newMode?: number; stillWanted?: () => boolean } = {},
): boolean {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A rename needs no leave to write to the file, so it would go through one marked read-only.
  if (old && !(old.mode & 0o222)) throw Object.assign(new Error('read-only'), { code: 'EACCES' });
  const temporary = temporaryBeside(path);
  try {
    fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: old?.mode ?? newMode, flush: true });
    if (old) fs.chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    if (!renamePatiently(temporary, path, stillWanted)) return false;
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  syncFolder(dirname(path));
  return true;
}

/** Runs a file operation, turning the system's failure into a sentence: "Could not save X: the disk is full." */
export function explained<Result>(verb: string, name: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    if (error instanceof ApusError) throw error;
    const known = systemCause(error);
    const cause = verb === 'read' && known === NOT_ALLOWED ? 'permission is denied' : known;
    if (!cause) throw error;
    throw new ApusError('file_failed', `Could not ${verb} ${name}: ${cause}.`);
  }
}
