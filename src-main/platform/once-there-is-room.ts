import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DISK_FAILING, DISK_FULL, systemCause } from '../contract/system-causes.ts';
import { logFailure } from './log.ts';
import { makePrivateFolder } from './paths.ts';

const RETRY_MS = 1000;
/** About what a gateway's databases write as it starts. */
const ROOM_BYTES = 256 * 1024;

const isForLackOfRoom = (error: unknown) => [DISK_FULL, DISK_FAILING].includes(systemCause(error) ?? '');

function retry(save: () => void): void {
  setTimeout(() => {
    try {
      save();
    } catch (error) {
      if (isForLackOfRoom(error)) retry(save);
      else logFailure('saving what waited for room on the disk', error);
    }
  }, RETRY_MS).unref();
}

/** For what exists only in memory. On a full disk it fails as usual, and is tried again while this process lives. */
export function nowOrOnceThereIsRoom(save: () => void): void {
  try {
    save();
  } catch (error) {
    if (isForLackOfRoom(error)) retry(save);
    throw error;
  }
}

/** Found by writing, since a disk's own count of free space knows nothing of quotas or of root's reserve. */
function isFull(folder: string): boolean {
  const file = join(folder, `room-${process.pid}`);
  let opened;
  try {
    makePrivateFolder(folder);
    opened = openSync(file, 'w', 0o600);
    rmSync(file);
    writeFileSync(opened, Buffer.alloc(ROOM_BYTES));
    return false;
  } catch (error) {
    // Any other trouble is told of by the work that meets it.
    return systemCause(error) === DISK_FULL;
  } finally {
    if (opened !== undefined) closeSync(opened);
  }
}

/** Holds a gateway's start back. `onWait` is called once, if it has to. */
export async function untilThereIsRoom(
  folder: string,
  onWait: (problem: string) => void,
  signal?: AbortSignal,
): Promise<void> {
  if (!isFull(folder)) return;
  onWait(
    `Your agent cannot start, because the disk is full. Free some space where ${folder} is, and it will start by itself.`,
  );
  do await sleep(RETRY_MS, undefined, { signal });
  while (isFull(folder));
}

/** For work that is stored, and failed for lack of room. It goes after all that was waiting in memory. */
export function againOnceThereIsRoom(error: unknown, folder: string, again: () => void): void {
  if (!isForLackOfRoom(error)) return;
  const timer = setInterval(() => {
    if (isFull(folder)) return;
    clearInterval(timer);
    setTimeout(again, 2 * RETRY_MS).unref();
  }, RETRY_MS).unref();
}
