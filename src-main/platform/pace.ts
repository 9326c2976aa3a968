import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
let restedAt = 0;

/** Await it at each step of a long loop: now and then it lets the rest of the process run. */
export async function pace(): Promise<void> {
  if (performance.now() - restedAt < SLICE_MS) return;
  await setImmediate();
  restedAt = performance.now();
}
