// Hears of changed files below a folder, with one watch for each folder. A watch for each file, as chokidar takes,
// costs memory and (on macOS) a descriptor for every daily log, and a look at all of them whenever one is saved.
import { lstatSync, watch, type Dirent, type FSWatcher, type Stats } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import type { Steps } from '../contract/steps.ts';
import { errorCode } from '../platform/files.ts';
import { logFailure } from '../platform/log.ts';
import { listingInSteps } from './listing.ts';
import { inSlices } from './slices.ts';

// An editor's save is several events; they are reported together.
export const GATHER_MS = 100;
// Linux drops events without a word once 16,384 wait, so after a flood everything is looked at again.
const FLOOD_EVENTS = 8000;
const GONE_OR_CLOSED = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

export interface Watcher {
  /** Resolves once every change from then on will be seen, or on closing. */
  ready: Promise<void>;
  close(): Promise<void>;
}

interface Folder {
  watcher: FSWatcher | undefined;
  identity: string | undefined;
  /** Kept so that a folder that is moved away can be reported file by file. */
  names: Set<string>;
}

/** A new folder can have the number of one just deleted, and one that was closed may have been opened. */
const identityOf = (stats?: Stats) =>
  stats && `${stats.ino} ${stats.birthtimeMs || stats.ctimeMs} ${stats.mode}`;

/** Links are reported, and not followed. */
export function watchTree(
  root: string,
  isIgnored: (path: string) => boolean,
  onChange: (files: string[]) => void,
): Watcher {
  const folders = new Map<string, Folder>();
  const heard = new Set<string>();
  let [events, hasFailed, isClosed] = [0, false, false];
  let timer: NodeJS.Timeout | undefined;

  function failed(error: unknown): void {
    if (hasFailed || GONE_OR_CLOSED.includes(errorCode(error) ?? '')) return;
    hasFailed = true;
    logFailure(`watching ${root}`, error);
  }

  function tried<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      return void failed(error);
    }
  }

  const statsOf = (path: string) => tried(() => lstatSync(path, { throwIfNoEntry: false }));

  /** With no path, the system has lost track. */
  function hear(path: string | null): void {
    events += path ? 1 : FLOOD_EVENTS;
    if (isClosed || (path && events < FLOOD_EVENTS && isIgnored(path))) return;
    if (path) heard.add(path);
    timer ??= setTimeout(report, GATHER_MS);
  }

  function* entriesOf(folder: string): Steps<Dirent[]> {
    try {
      return (yield* listingInSteps(folder))?.entries ?? [];
    } catch (error) {
      failed(error);
      return [];
    }
  }

  function* add(path: string, changed?: Set<string>): Steps {
    const identity = identityOf(statsOf(path));
    // The watch comes before the listing, so that nothing falls between them.
    const watcher = tried(() => watch(path, (_, name) => hear(name && path + sep + name)));
    const names = new Set<string>();
    folders.set(path, { watcher: watcher?.on('error', failed), identity, names });
    for (const entry of yield* entriesOf(path)) {
      const child = path + sep + entry.name;
      if (isClosed) return;
      if (isIgnored(child)) continue;
      names.add(entry.name);
      if (entry.isDirectory()) yield* add(child, changed);
      else changed?.add(child);
      yield;
    }
  }

  function* drop(path: string, changed: Set<string>): Steps {
    const folder = folders.get(path);
    if (!folder) return void changed.add(path);
    folder.watcher?.close();
    folders.delete(path);
    for (const name of folder.names) yield* drop(path + sep + name, changed);
    yield;
  }

  function* look(paths: string[], isAfresh: boolean, changed: Set<string>): Steps {
    for (const path of paths) {
      const siblings = folders.get(dirname(path))?.names;
      if (!siblings && path !== root) continue;
      const stats = statsOf(path);
      // Its own watch tells of what happens inside it.
      if (!isAfresh && stats && folders.get(path)?.identity === identityOf(stats)) continue;
      if (siblings?.delete(basename(path)) ?? true) yield* drop(path, changed);
      if (stats) siblings?.add(basename(path));
      if (stats?.isDirectory()) yield* add(path, changed);
      else if (stats) changed.add(path);
      yield;
    }
  }

  let work = inSlices(add(root));
  function report(): void {
    const isFlood = events >= FLOOD_EVENTS;
    const paths = isFlood ? [root] : [root, ...heard];
    heard.clear();
    [events, timer] = [0, undefined];
    work = work
      .then(async () => {
        const changed = new Set<string>();
        await inSlices(look(paths, isFlood, changed));
        changed.delete(root);
        if (changed.size > 0) onChange([...changed]);
      })
      .catch((error: unknown) => logFailure(`watching ${root}`, error));
  }

  return {
    ready: work,
    async close() {
      isClosed = true;
      clearTimeout(timer);
      report();
      await work;
      for (const { watcher } of folders.values()) watcher?.close();
    },
  };
}
