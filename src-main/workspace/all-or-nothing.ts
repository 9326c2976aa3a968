// A database transaction that covers files too: if it fails, even at its commit, each file is put back.
import { linkSync, renameSync, rmSync } from 'node:fs';
import { replaceFile, temporaryBeside } from '../platform/files.ts';
import { logFailure } from '../platform/log.ts';
import { takeSnapshot, type Snapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

interface Step {
  undo?(): void;
  finish?(): void;
}

// The work is synchronous, so there is never more than one under way.
let steps: Step[] | undefined;

export const onFailure = (step: Step) => void steps?.push(step);

function quietly(work: () => void): void {
  try {
    work();
  } catch (error) {
    logFailure('tidying up after a save', error);
  }
}

export function allOrNothing<Result>({ database }: Workspace, work: () => Result): Result {
  if (steps) return database.transaction(work);
  const taken: Step[] = (steps = []);
  try {
    return database.transaction(work);
  } catch (error) {
    for (const step of taken.toReversed()) quietly(() => step.undo?.());
    throw error;
  } finally {
    steps = undefined;
    for (const step of taken) quietly(() => step.finish?.());
  }
}

/** A second name for the old file puts it back without needing any free space. Not every disk has such names. */
function secondName(real: string): string | undefined {
  const name = temporaryBeside(real);
  try {
    linkSync(real, name);
    return name;
  } catch {
    return undefined;
  }
}

/** Call it just before the file at `real` goes from `before` to `after`. */
export function prepareToPutBack(
  real: string,
  before: Snapshot | undefined,
  after: Snapshot | undefined,
): void {
  const spare = before && secondName(real);
  onFailure({
    undo() {
      if (takeSnapshot({ path: real, real })?.hash !== after?.hash) return;
      if (spare) renameSync(spare, real);
      else if (before?.bytes) replaceFile(real, before.bytes, { newMode: before.mode });
      else rmSync(real, { force: true });
    },
    finish: () => spare && rmSync(spare, { force: true }),
  });
}
