// A plan is a list of steps, in such an order that stopping after any of them loses nothing. Each step notes how
// it can be taken back before it acts, so an undo must expect a step that was noted and never taken.
import { ApusError } from '../../contract/error.ts';
import type { FileDiff } from '../../contract/history.ts';
import { maskKeepingLines } from '../../platform/masking.ts';
import type { StatePaths } from '../../platform/paths.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Database } from '../../platform/sqlite.ts';
import { decodeText, isBinary } from '../../platform/text.ts';
import { patchBetween } from '../../workspace/patch.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export type PlanAuthor = 'doctor' | 'import';

/** What plans are carried out on. A host is one. */
export interface Site {
  paths: StatePaths;
  secrets: Secrets;
  workspaces(): Workspace[];
  agentDatabase(agentId: string): Database;
}

export interface Work extends Site {
  author: PlanAuthor;
  /** The shared database. */
  database: Database;
}

export interface StepKind<Note = never> {
  /** Stored in the journal, so it never changes. */
  name: string;
  /** Safe to repeat. It throws `changedSince` rather than overwrite a later change. */
  undo(note: Note, work: Work): void | Promise<void>;
}

export interface Run extends Work {
  /** On the disk when it returns, so never call it in a transaction. `note` is JSON, and holds no key. */
  note<Note>(kind: StepKind<Note>, note: Note): void;
}

export interface Step {
  /** Changes nothing, and shows no key. */
  preview(site: Site): FileDiff[];
  /** Notes, acts and reads back. Where things are already so, it notes nothing. */
  apply(run: Run): void | Promise<void>;
}

export interface Plan {
  /** What it does, as an order: "Move the key to the keychain". */
  title: string;
  steps: Step[];
}

export const changedSince = (what: string) =>
  new ApusError('conflict', `${what} has changed since, so it was left as it is.`);

export const notKept = (what: string) =>
  new ApusError('file_failed', `${what} did not read back as it was written, so the rest was not done.`);

export const described = (path: string, note: string): FileDiff => ({ path, patch: '', note });

export function maskedDiff(path: string, before?: Buffer | null, after?: Buffer | null): FileDiff {
  const [old, now] = [before ? decodeText(before) : '', after ? decodeText(after) : ''];
  if (isBinary(old) || isBinary(now)) return described(path, 'This file is not text.');
  if (!old && !now) return described(path, `This empty file is ${after ? 'made' : 'removed'}.`);
  return { path, patch: patchBetween(maskKeepingLines(old), maskKeepingLines(now)) };
}
