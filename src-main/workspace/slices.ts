// Long work is written once, as steps, and run either in slices that nothing waits on or all at once.
import { rest, SLICE_MS } from '../platform/pace.ts';

export { SLICE_MS };

/** A step may offer work for another thread. At once, that is passed over, and the step must do it itself. */
export type Steps<Result = void> = Generator<undefined | (() => Promise<unknown>), Result>;

/** Someone waits for these, so other sliced work, such as the sweep after a start, stands back meanwhile. */
const warmUps = new Set<Promise<unknown>>();

export async function inSlices<Result>(steps: Steps<Result>, goesFirst = false): Promise<Result> {
  for (let until = performance.now() + SLICE_MS; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (step.value) await step.value();
    else if (performance.now() < until) continue;
    await rest();
    if (!goesFirst && warmUps.size > 0) await Promise.all(warmUps);
    until = performance.now() + SLICE_MS;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/**
 * For work that must be done at once, and is slow only while its caches are empty: this fills them in slices, the
 * first time for each folder. A failure is left for the real work to meet.
 */
export function warmingUp<Subject extends { root: string }>(stepsOf: (subject: Subject) => Steps<unknown>) {
  const begun = new Map<string, Promise<unknown>>();
  return async (subject: Subject): Promise<void> => {
    if (!begun.has(subject.root)) {
      const done: Promise<unknown> = inSlices(stepsOf(subject), true)
        .catch(() => undefined)
        .finally(() => warmUps.delete(done));
      warmUps.add(done);
      begun.set(subject.root, done);
    }
    await begun.get(subject.root);
  };
}
