// What one turn did to each file, from the ledger and not from what its reply claims.
import { ApusError } from '../contract/error.ts';
import type { TurnFile } from '../contract/history.ts';
import type { Steps } from '../contract/steps.ts';
import { joined, reverted, rowsOfTurn, versionOf, type ChangeRow } from './history.ts';
import { diffOf } from './patch.ts';
import { kindOf, knownFile } from './records.ts';
import type { Workspace } from './workspace.ts';

/** Whether undoing would change nothing, though the file may have other edits since. */
function isTakenBack(workspace: Workspace, path: string, runs: ChangeRow[]): boolean {
  const hash = knownFile(workspace, path)?.hash ?? null;
  if (hash === runs.at(-1)?.before_hash) return true;
  if (hash === runs[0]?.after_hash) return false;
  try {
    const now = versionOf(workspace, path, hash);
    return (
      now !== null &&
      !!runs.reduce<Buffer | null>((bytes, row) => reverted(workspace, row, bytes), now)?.equals(now)
    );
  } catch (error) {
    if (error instanceof ApusError) return false;
    throw error;
  }
}

function fileOf(workspace: Workspace, path: string, rows: ChangeRow[]): TurnFile {
  // One diff for each run, so that an edit by someone else in between is not shown as the turn's.
  const diffs = joined(rows)
    .reverse()
    .map((run) => diffOf(workspace, path, run.before_hash, run.after_hash));
  return {
    path,
    kind: kindOf(rows.at(-1)?.before_hash ?? null, rows[0]?.after_hash ?? null),
    flagged: rows.some(({ flagged }) => flagged),
    patch: diffs
      .map(({ patch }) => patch)
      .filter(Boolean)
      .join('\n'),
    note: diffs.find(({ note }) => note)?.note,
  };
}

export function* changesOfTurn(
  workspace: Workspace,
  turnId: string,
  limit: number,
): Steps<{ files: TurnFile[]; total: number; isUndone: boolean }> {
  const changed = [...Map.groupBy(rowsOfTurn(workspace, turnId), ({ path }) => path)]
    .filter(([, rows]) => joined(rows).some((run) => run.before_hash !== run.after_hash))
    .reverse();
  const files: TurnFile[] = [];
  let isUndone = changed.length > 0;
  for (const [path, rows] of changed) {
    if (files.length < limit) files.push(fileOf(workspace, path, rows));
    isUndone &&= isTakenBack(workspace, path, joined(rows));
    yield;
  }
  return { files, total: changed.length, isUndone };
}
