import * as z from 'zod';
import { forAgent, procedure } from './common.ts';

/** Where a secret is. No procedure gives the secret itself. */
export const leak = z.object({
  path: z.string(),
  /** 0 if it is in the file's name. */
  line: z.number(),
  /** Such as "GitHub token". */
  kind: z.string(),
  /** The SHA-256 of the secret. */
  fingerprint: z.string(),
});
export type Leak = z.infer<typeof leak>;

export const commitLeak = leak.extend({ commit: z.string() });
export type CommitLeak = z.infer<typeof commitLeak>;

export const leakReport = z.object({
  /** In files that are held back from the backup. */
  files: z.array(leak),
  /** Once for each secret and path, with the commit that brought it in. `pushed`: a remote has it too. */
  history: z.array(commitLeak.extend({ pushed: z.boolean() })),
});
export type LeakReport = z.infer<typeof leakReport>;

/** The secrets in one file, narrowed by line or fingerprint. */
const choice = forAgent.extend({
  path: z.string().min(1, 'name a file'),
  line: z.int().optional(),
  fingerprint: z.string().optional(),
});
export type LeakChoice = Omit<z.infer<typeof choice>, 'agentId'>;

export const leakProcedures = {
  'leaks.list': procedure(forAgent, leakReport),
  /** Takes them out of every file held back for them, and out of the ledger and the conversations. */
  'leaks.redact': procedure(
    choice,
    z.object({ secrets: z.number(), paths: z.array(z.string()), warnings: z.array(z.string()) }),
  ),
  /** Marks exactly those texts as false alarms, in files and in history. */
  'leaks.allow': procedure(choice, z.object({ secrets: z.number() })),
  /** `keptAs` is the local ref that holds the old history. */
  'leaks.freshHistory': procedure(forAgent, z.object({ keptAs: z.string(), wasPushed: z.boolean() })),
};

export const PUSHED_ADVICE =
  'It has already reached your second copy, which Apus never rewrites. Revoke the key, delete that ' +
  'copy, and connect a new, empty one after starting a fresh history.';
