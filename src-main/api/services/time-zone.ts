// A laptop that has travelled keeps its jobs in local time. Windows has no such file, and follows at the next start.
import { watch } from 'node:fs';
import { redetectTimeZone } from '../../platform/clock.ts';
import { logFailure } from '../../platform/log.ts';
import type { Service } from './service.ts';

// The link is taken away before the new one is made.
const SETTLE_MS = 500;

export const followTimeZone: Service = (host) => {
  let timer: NodeJS.Timeout | undefined;
  const deaf = (error: unknown) => logFailure("following the system's time zone", error);
  function onChange(_: string, name: string | null): void {
    if (name !== 'localtime') return;
    clearTimeout(timer);
    timer = setTimeout(() => redetectTimeZone() && host.emit({ type: 'config.changed' }), SETTLE_MS);
  }
  let watcher: ReturnType<typeof watch> | undefined;
  try {
    if (process.platform !== 'win32') watcher = watch('/etc', onChange).on('error', deaf);
  } catch (error) {
    deaf(error);
  }
  return () => {
    clearTimeout(timer);
    return Promise.resolve(watcher?.close());
  };
};
