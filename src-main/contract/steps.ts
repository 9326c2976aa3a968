// Long work is written once, as steps, and run either in slices that nothing waits on or all at once.

/** A step may offer work that holds nothing up. At once, that is passed over, and the step must do it itself. */
export type Steps<Result = void> = Generator<undefined | (() => Promise<unknown>), Result>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
