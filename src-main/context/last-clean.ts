import type { Steps } from '../contract/steps.ts';
import type { Location } from '../workspace/locate.ts';
import { keptBytes } from '../workspace/records.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { notAllowed } from './flags.ts';
import type { Passage } from './prepare.ts';
import { examineKept } from './read-source.ts';

const MAX_VERSIONS = 100;

/** The newest version in the ledger that the scan lets through. */
export function* lastCleanVersion(
  workspace: Workspace,
  { path, ledgerPath }: Location,
): Steps<Passage | undefined> {
  const changes = workspace.database.all<{ before: string | null; after: string | null }>(
    `SELECT before_hash AS before, after_hash AS after FROM changes
     WHERE workspace_id = ? AND path = ? ORDER BY id DESC LIMIT ?`,
    ...[workspace.id, ledgerPath, MAX_VERSIONS],
  );
  for (const hash of new Set(changes.flatMap(({ before, after }) => [after, before]))) {
    const version = hash ? yield* examineKept(workspace, hash, () => keptBytes(workspace, hash)) : undefined;
    // An editor that saves in place leaves the file empty for a moment, which is no version of it.
    if (version?.passage.chars && notAllowed(workspace, path, version.flags).length === 0)
      return version.passage;
  }
  return undefined;
}
