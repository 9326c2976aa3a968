import { logFailure } from '../platform/log.ts';

/** One worker for each key at a time. A key that is asked for while its worker runs is worked on again after. */
export function createLanes(doing: string, work: (key: string) => Promise<void>) {
  const busy = new Map<string, Promise<void>>();
  const wanted = new Set<string>();

  async function run(key: string): Promise<void> {
    // Not inside the caller's transaction, nor before the rest of its batch is stored.
    await Promise.resolve();
    while (wanted.delete(key)) await work(key).catch((error: unknown) => logFailure(doing, error));
    busy.delete(key);
  }

  return {
    start: (key: string): void => {
      wanted.add(key);
      if (!busy.has(key)) busy.set(key, run(key));
    },
    idle: async (): Promise<void> => {
      while (busy.size > 0) await Promise.all(busy.values());
    },
  };
}
