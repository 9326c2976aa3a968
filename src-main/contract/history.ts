import * as z from 'zod';
import { forAgent, isoTime, procedure } from './common.ts';

export const author = z.enum(['you', 'agent', 'outside', 'setup', 'doctor', 'sync', 'import']);
export type Author = z.infer<typeof author>;

export const change = z.object({
  id: z.number(),
  path: z.string(),
  kind: z.enum(['created', 'edited', 'deleted']),
  author,
  turnId: z.string().optional(),
  at: isoTime,
  /** A change to memory by a turn that had read untrusted text. */
  flagged: z.boolean(),
});
export type Change = z.infer<typeof change>;

/** `patch` is the hunks of a unified diff, without file headers. `note` says what it cannot show. */
export const fileDiff = z.object({ path: z.string(), patch: z.string(), note: z.string().optional() });
export type FileDiff = z.infer<typeof fileDiff>;

/** A change by the agent that waits for the owner. */
export const proposal = z.object({
  id: z.number(),
  reason: z.string(),
  turnId: z.string(),
  at: isoTime,
  /** Its turn had read untrusted text. */
  flagged: z.boolean(),
  files: z.array(fileDiff),
});
export type Proposal = z.infer<typeof proposal>;

/** A standing instruction, USER.md or MEMORY.md that differs from its baseline. */
export const outsideEdit = z.object({
  id: z.number(),
  path: z.string(),
  kind: z.enum(['created', 'edited', 'deleted', 'renamed', 'relinked']),
  author: z.enum(['outside', 'sync']),
  at: isoTime,
  files: z.array(fileDiff),
});
export type OutsideEdit = z.infer<typeof outsideEdit>;

export const review = z.object({
  mode: z.enum(['warn', 'enforce']),
  outsideEdits: z.array(outsideEdit),
  proposals: z.array(proposal),
  /** Each file that waits, of either kind, newest first. The files of one proposal share its id. */
  changes: z.array(change.pick({ id: true, path: true, author: true, at: true })),
});
export type Review = z.infer<typeof review>;

/** What a turn did to one file, all its steps together. */
const turnFile = fileDiff.extend(change.pick({ kind: true, flagged: true }).shape);
export type TurnFile = z.infer<typeof turnFile>;

const changes = z.object({ changes: z.array(change) });
const byId = forAgent.extend({ id: z.int() });

export const historyProcedures = {
  /** Newest first. `before` is a change id, for paging. */
  'history.list': procedure(
    forAgent.extend({
      path: z.string().optional(),
      turnId: z.string().optional(),
      author: author.optional(),
      /** Part of a file's path. */
      search: z.string().max(500).optional(),
      before: z.int().optional(),
      limit: z.int().min(1).max(10_000).default(100),
    }),
    changes,
  ),
  'history.diff': procedure(byId, fileDiff),
  /** The first `limit` of the `total` files that a turn changed. `isUndone`: none holds its changes now. */
  'history.ofTurn': procedure(
    forAgent.extend({ turnId: z.string(), limit: z.int().min(1).max(10_000).default(20) }),
    z.object({ files: z.array(turnFile), total: z.int(), isUndone: z.boolean() }),
  ),
  /** Puts the file back as this change left it, whatever has happened to it since. */
  'history.restore': procedure(byId, changes),
  'history.undo': procedure(byId, changes),
  /** All of the turn's changes, or none. */
  'history.undoTurn': procedure(forAgent.extend({ turnId: z.string() }), changes),
  'review.list': procedure(forAgent, review),
  /** For an outside edit, to approve is to accept it, and to reject is to restore the file. */
  'review.decide': procedure(byId.extend({ approve: z.boolean() }), changes),
  'review.decideMany': procedure(forAgent.extend({ ids: z.array(z.int()), approve: z.boolean() }), changes),
};
