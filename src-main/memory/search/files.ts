// Which files are searched, and what of each.
import { statSync, type Dirent, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import { ApusError } from '../../contract/error.ts';
import type { Steps } from '../../contract/steps.ts';
import { errorCode, settledStamp } from '../../platform/files.ts';
import { FACTS_FILE } from '../../workspace/file-map.ts';
import { locateIfAllowed } from '../../workspace/locate-if-allowed.ts';
import { listingInSteps, listingOf } from '../../workspace/listing.ts';
import { takeSnapshot, textOf } from '../../workspace/snapshot.ts';
import { isClutter } from '../../workspace/walk.ts';
import { isForeign, type Workspace } from '../../workspace/workspace.ts';
import { asOf } from '../facts/ageing.ts';
import { parseFacts } from '../facts/format.ts';
import { todayOf } from '../today.ts';
import type { Piece } from './cut.ts';
import type { Lookout } from './lookout.ts';

const COARSEST_TICK_MS = 2000;
const FILES_AT_ONCE = 20;

export interface MemoryFile {
  path: string;
  real: string;
  stamp: string | undefined;
  /** For a file of facts, the user's date: facts fade, so it is read again each day. */
  factsOn?: string;
}

const isUnreadable = (error: unknown) =>
  error instanceof ApusError || /^E[A-Z]+$/.test(errorCode(error) ?? '');

/** One unreadable file or folder must not cost the owner the search of the rest. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

function* readableEntries(folder: string): Steps<Dirent[]> {
  try {
    return (yield* listingInSteps(folder))?.entries ?? [];
  } catch (error) {
    if (isUnreadable(error)) return [];
    throw error;
  }
}

/** Any write moves ctime, which no program can set back. Plain numbers are quicker, and do for all but a fresh file. */
function stampOf(real: string, { ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  const isSettled =
    Date.now() - ctimeMs > COARSEST_TICK_MS ||
    ifReadable(() => settledStamp(statSync(real, { bigint: true })));
  return isSettled ? `${ino}:${size}:${Math.round(mtimeMs)}:${Math.round(ctimeMs)}` : undefined;
}

/** MEMORY.md and all under memory/, each once. A link is followed only where the owner trusts it. */
export function* findFiles(workspace: Workspace, lookout: Lookout): Steps<MemoryFile[]> {
  const files: MemoryFile[] = [];
  const facts = locateIfAllowed(workspace, FACTS_FILE)?.real;
  const seen = new Set<string>();
  const tops = ifReadable(() => listingOf(workspace.root))?.entries.filter(({ name }) =>
    /^memory(\.md)?$/i.test(name),
  );
  // Links wait here until the rest is done, so that a file is known by its own name.
  const named = tops?.map(({ name }) => name) ?? [];
  lookout.check(workspace.root);
  for (const name of named) {
    lookout.check(join(workspace.root, name));
    const start = locateIfAllowed(workspace, name);
    const places = start ? [{ path: name, real: start.real }] : [];
    for (const { path, real } of places) {
      const stats = seen.has(real) ? undefined : ifReadable(() => statSync(real));
      seen.add(real);
      if (stats?.isFile()) {
        if (stats.nlink > 1) lookout.check(real);
        // A copy such as "FACTS.md.bak" or "FACTS (1).md" holds the same rejected facts.
        const holdsFacts = real === facts || /^memory\/facts[. ]/i.test(path);
        const factsOn = holdsFacts ? todayOf(workspace) : undefined;
        const stamp = stampOf(real, stats);
        files.push({ path, real, stamp: stamp && stamp + (factsOn ?? ''), factsOn });
      } else if (stats?.isDirectory() && !isForeign(workspace, real)) {
        lookout.watch(real);
        for (const entry of yield* readableEntries(real)) {
          if (places.length % FILES_AT_ONCE === 0) yield;
          if (entry.name.startsWith('.') || isClutter(entry.name)) continue;
          if (entry.isSymbolicLink()) named.push(`${path}/${entry.name}`);
          else places.push({ path: `${path}/${entry.name}`, real: `${real}${sep}${entry.name}` });
        }
      }
      if (seen.size % FILES_AT_ONCE === 0) yield;
    }
  }
  return files;
}

/** Undefined for a file that is gone, too large or not text. */
export function readFile(file: Pick<MemoryFile, 'path' | 'real'>): string | undefined {
  return ifReadable(() => {
    const snapshot = takeSnapshot(file);
    return snapshot && textOf(file.path, snapshot);
  });
}

/** Of the facts, only those that are or were in force: the rest are disowned, or have not been looked at. */
export function searchedParts(file: MemoryFile, text: string): Piece[] {
  if (!file.factsOn) return [{ line: 1, text }];
  return asOf(parseFacts(text).facts, file.factsOn).flatMap(({ state, line, text }) =>
    state === 'active' ? { line, text } : state === 'stale' ? { line, text: `[stale] ${text}` } : [],
  );
}
