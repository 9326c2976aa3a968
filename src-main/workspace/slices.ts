// Runs steps in slices, between which the rest of the process has its turn.
import type { Steps } from '../contract/steps.ts';
import { rest, SLICE_MS } from '../platform/pace.ts';

const urgent = new Set<Promise<unknown>>();

async function run<Result>(steps: Steps<Result>, givesWay: boolean): Promise<Result> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (step.value) await step.value();
    else if (performance.now() < until) continue;
    await rest();
    if (givesWay && urgent.size > 0) await Promise.allSettled(urgent);
    until = performance.now() + SLICE_MS;
  }
}

export const inSlices = <Result>(steps: Steps<Result>) => run(steps, true);

/** For what a turn waits on. Other sliced work, such as the sweep after a start, stands back meanwhile. */
export function urgently<Result>(steps: Steps<Result>): Promise<Result> {
  const done: Promise<Result> = run(steps, false).finally(() => urgent.delete(done));
  urgent.add(done);
  return done;
}
