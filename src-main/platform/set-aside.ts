// A damaged database gets another name, and is never deleted. SQLite neither folds in nor removes the log of a
// file that has been renamed, so a process that still has it open cannot harm the old files or the new ones.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { explained, ifPresent, syncFolder } from './files.ts';
import type { Carried } from './salvage.ts';
import { BUSY_TIMEOUT_MS, connect, identityOf } from './sqlite-file.ts';

export interface SetAside {
  /** The database's own name. */
  file: string;
  keptAs: string;
  atMs: number;
}

const lockOf = (file: string) => `${file}.lock`;

function inTurn<Result>(file: string, work: () => Result): Result {
  const lock = connect(lockOf(file), BUSY_TIMEOUT_MS);
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return work();
  } finally {
    lock.close();
  }
}

/** Waits for any process that is half-way through the renaming. */
export const whenSettled = <Result>(file: string, open: () => Result): Result =>
  existsSync(lockOf(file)) ? inTurn(file, open) : open();

/** What is left of a database that was deleted while it was open would be shared with the new one, and ruin it. */
export function dropOrphanedLog(file: string): void {
  if (existsSync(file) || !existsSync(`${file}-shm`)) return;
  inTurn(file, () => {
    if (!existsSync(file)) for (const part of ['-wal', '-shm']) rmSync(file + part, { force: true });
  });
}

/** Oldest first. */
export function setAsideCopies(file: string): SetAside[] {
  const start = `${basename(file)}.damaged-`;
  return (ifPresent(() => readdirSync(dirname(file))) ?? []).sort().flatMap((name) => {
    const time = name.startsWith(start) ? name.slice(start.length) : '';
    const atMs = Date.parse(time.replace(/T(\d\d)(\d\d)/, 'T$1:$2:'));
    return time.endsWith('Z') && atMs ? { file, keptAs: join(dirname(file), name), atMs } : [];
  });
}

const outcomeFile = (keptAs: string) => `${keptAs}.carried`;

/** Undefined until a new database has been made from it. */
const carriedFrom = (keptAs: string) =>
  ifPresent(() => readFileSync(outcomeFile(keptAs), 'utf8')) as Carried | undefined;

export const noteCarried = ({ keptAs }: SetAside, carried: Carried) =>
  writeFileSync(outcomeFile(keptAs), carried, { mode: 0o600 });

/** A database that is deleted later must not be filled from an old copy. */
export function awaitingSalvage(file: string): SetAside | undefined {
  const last = setAsideCopies(file).at(-1);
  return last && carriedFrom(last.keptAs) === undefined ? last : undefined;
}

export const WILL_BE_CARRIED = 'All that can still be read of it is carried over.';

function whatWasLost({ file, keptAs }: SetAside): string {
  const carried = carriedFrom(keptAs);
  if (carried === 'all') return 'All that it held was carried over, and nothing is lost.';
  const isState = basename(file) === 'apus.sqlite';
  const held = isState
    ? 'the history of changes and their undo, reviews that were waiting, Telegram pairings, links and passages that you had allowed, and the record of runs and spending'
    : "this agent's past conversations";
  const safe = isState ? 'Your files are whole' : 'Its files and memory are whole';
  if (carried !== 'none')
    return `${WILL_BE_CARRIED} Parts may be missing from ${held}. ${safe}${isState ? ', and may count as accepted as they are now' : ''}.`;
  return `Lost with it are ${held}. ${safe}, and ${isState ? 'count as accepted as they are now' : 'its search index is made again'}.`;
}

export const describeLoss = (lost: SetAside) =>
  `The database ${lost.file} was damaged, so Apus set it aside as ${basename(lost.keptAs)} and started a new one. ${whatWasLost(lost)}`;

const listeners = new Set<() => void>();

/** Hears when this process has moved to a new database, whichever process set the old one aside. */
export function onReplaced(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
export const announceReplaced = () => listeners.forEach((listener) => setImmediate(listener));

/** Only if it is still the file that was found damaged: another process may have been quicker. */
export function setAside(file: string, identity: bigint | undefined): SetAside | undefined {
  return inTurn(file, () => {
    if (identity === undefined || identityOf(file) !== identity) return undefined;
    // It must be the last by name, even if the clock has been put back.
    const atMs = Math.max(Date.now(), (setAsideCopies(file).at(-1)?.atMs ?? 0) + 1);
    const keptAs = `${file}.damaged-${new Date(atMs).toISOString().replaceAll(':', '')}`;
    explained('set aside the damaged', file, () => {
      // The log goes first: left behind by a crash, it would be taken for that of the new database.
      for (const part of ['-wal', '-journal', '-shm', ''])
        ifPresent(() => renameSync(file + part, keptAs + part));
      rmSync(`${keptAs}-shm`, { force: true });
      syncFolder(dirname(file));
    });
    return { file, keptAs, atMs };
  });
}
