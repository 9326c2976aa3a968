// Spares a search the look at every file, where it is certain that none has changed since the last look.
// Linux queues a folder's event before the write returns, so one turn of the event loop brings it in. Other systems
// and network disks report late or never, so there every search looks.
import { statfsSync, watch, type FSWatcher } from 'node:fs';
import { settledStamp, statIfPresent } from '../../platform/files.ts';
import { rest } from '../../platform/pace.ts';

/** A write through a memory map or a new hard link raises no event, so silence is believed only for so long. */
const BELIEVED_MS = 30_000;
/** ext2 to ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_DISKS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

export interface Lookout {
  /** Call it before reading the folder. */
  watch(folder: string): void;
  /** For a place that can change with no event in a watched folder. */
  check(path: string): void;
  isQuiet(): Promise<boolean>;
  stop(): void;
}

/** Undefined if it cannot be relied on. */
function stampAt(path: string): string | undefined {
  try {
    const stats = statIfPresent(path);
    return stats ? settledStamp(stats) : 'absent';
  } catch {
    return undefined;
  }
}

export function startLookout(): Lookout {
  const watchers: FSWatcher[] = [];
  const stamps = new Map<string, string | undefined>();
  let isWatching = process.platform === 'linux';
  const timer = setTimeout(stop, BELIEVED_MS).unref();
  function stop(): void {
    isWatching = false;
    clearTimeout(timer);
    for (const watcher of watchers.splice(0)) watcher.close();
  }
  return {
    stop,
    check: (path) => void stamps.set(path, stampAt(path)),
    watch(folder) {
      if (!isWatching) return;
      try {
        if (!LOCAL_DISKS.includes(statfsSync(folder).type)) return stop();
        watchers.push(watch(folder, { persistent: false }, stop).on('error', stop));
      } catch {
        stop();
      }
    },
    async isQuiet() {
      await rest();
      return isWatching && [...stamps].every(([path, stamp]) => stamp && stamp === stampAt(path));
    },
  };
}
