import { DISK_FAILING, DISK_FULL, systemCause } from '../contract/system-causes.ts';
import { logFailure } from './log.ts';

const RETRY_MS = 1000;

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
