// A git that is killed leaves its lock files, and every later one then fails. A mark that lies there only while
// Apus's own git works says that they are Apus's, so they go at once. Anyone else's go when they are old.
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPresent } from '../platform/files.ts';

const STALE_MS = 30_000;
// The index's can be held for as long as a message is being written.
const STALE_INDEX_MS = 10 * 60_000;
const TAKEN_WITHIN_MS = 10_000;
// A git can outlive the Apus that started it, and is given this long to finish.
const PATIENCE_MS = 1500;

const madeAtMs = (file: string) => ifPresent(() => statSync(file, { throwIfNoEntry: false }))?.mtimeMs;

function locksIn(folder: string): string[] {
  const ofRefs = ['heads', 'apus', 'remotes'].flatMap((kind) => {
    const refs = join(folder, 'refs', kind);
    const names = ifPresent(() => readdirSync(refs, { recursive: true, encoding: 'utf8' })) ?? [];
    return names.filter((name) => name.endsWith('.lock')).map((name) => join(refs, name));
  });
  const names = ['HEAD.lock', 'index.lock', 'config.lock', 'packed-refs.lock', 'packed-refs.new'];
  return [...names.map((name) => join(folder, name)), ...ofRefs];
}

function isLeft(lock: string, atMs: number, markedAtMs = NaN): boolean {
  // One from the future was made before the clock was set back.
  const ageMs = Math.abs(Date.now() - atMs);
  if (basename(lock) !== 'index.lock') return !Number.isNaN(markedAtMs) || ageMs > STALE_MS;
  return (atMs >= markedAtMs && atMs < markedAtMs + TAKEN_WITHIN_MS) || ageMs > STALE_INDEX_MS;
}

/** `folder` is git's own. The caller holds the lock that keeps every other Apus from this `mark`. */
export async function clearLeftLocks(folder: string, mark: string): Promise<void> {
  const markedAtMs = madeAtMs(mark);
  let left = locksIn(folder).flatMap((lock) => {
    const atMs = madeAtMs(lock);
    return atMs !== undefined && isLeft(lock, atMs, markedAtMs) ? { lock, atMs } : [];
  });
  for (const until = performance.now() + PATIENCE_MS; left.length > 0 && performance.now() < until;) {
    await sleep(25);
    left = left.filter(({ lock, atMs }) => madeAtMs(lock) === atMs);
  }
  for (const { lock } of left) rmSync(lock, { force: true });
  if (markedAtMs !== undefined) rmSync(mark, { force: true });
}

export async function underMark<Result>(mark: string, work: () => Promise<Result>): Promise<Result> {
  writeFileSync(mark, '');
  try {
    return await work();
  } finally {
    rmSync(mark, { force: true });
  }
}
