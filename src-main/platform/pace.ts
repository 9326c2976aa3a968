import { setImmediate } from 'node:timers/promises';

export const SLICE_MS = 8;
const BATCH_ITEMS = 500;
let restedAt = 0;
let lastInLine = Promise.resolve();

/** Lets the rest of the process run. Those who rest go on one at a time, or their slices would add up. */
export const rest = (): Promise<void> =>
  (lastInLine = lastInLine.then(async () => {
    // The first may come before the loop has asked the system for events.
    await setImmediate();
    await setImmediate();
    restedAt = performance.now();
  }));

/** Await it at each step of a long loop: now and then it rests. */
export async function pace(): Promise<void> {
  if (performance.now() - restedAt >= SLICE_MS) await rest();
}

export const isLongList = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > BATCH_ITEMS;

/** A long list, so many items at a time. */
export async function* inBatches<Item>(items: readonly Item[], size = BATCH_ITEMS): AsyncGenerator<Item[]> {
  for (let at = 0; at < items.length; at += size) {
    if (at > 0) await pace();
    yield items.slice(at, at + size);
  }
}

/** As `flatMap`, for a list that may be long. */
export async function pacedFlatMap<Item, Result>(
  items: readonly Item[],
  change: (item: Item) => Result | Result[],
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const batch of inBatches(items)) results.push(...batch.flatMap(change));
  return results;
}
