// Why the system or SQLite refused, in plain words.

export const DISK_FULL = 'the disk is full. Free some space and try again';
export const DISK_FAILING = 'the disk is full or failing. Free some space and try again';
export const NOT_ALLOWED = 'it is read-only, or belongs to another user';
const READ_ONLY = 'the disk is read-only';
const FILE_IN_THE_WAY = 'a file is in the place of one of its folders';

const causes = new Map(
  Object.entries({
    ENOSPC: DISK_FULL,
    EDQUOT: DISK_FULL,
    SQLITE_FULL: DISK_FULL,
    SQLITE_IOERR_SHMSIZE: DISK_FULL,
    EIO: DISK_FAILING,
    SQLITE_IOERR: DISK_FAILING,
    SQLITE_BUSY: 'another Apus process is busy with the history. Try again in a moment',
    EACCES: NOT_ALLOWED,
    EPERM: NOT_ALLOWED,
    SQLITE_READONLY: NOT_ALLOWED,
    EROFS: READ_ONLY,
    EBUSY: 'another program has it locked',
    EISDIR: 'it is a folder',
    ENOTDIR: FILE_IN_THE_WAY,
    EEXIST: FILE_IN_THE_WAY,
    ENAMETOOLONG: 'its name is too long',
    ELOOP: 'its links go round in a circle',
  }),
);

export function systemCause(error: unknown): string | undefined {
  const { code, message } = (error ?? {}) as { code?: unknown; message?: unknown };
  if (typeof code !== 'string') return undefined;
  // Node's `rmSync` gives this one no code.
  if (!code && String(message).includes('Read-only file system')) return READ_ONLY;
  return causes.get(code) ?? causes.get(/^SQLITE_[A-Z]+/.exec(code)?.[0] ?? '');
}
