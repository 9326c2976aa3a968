// The check before each turn, and the owner's two answers to what it finds.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isNear } from '../config/unknown-keys.ts';
import type { Audience } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import { describeOutsideEdit } from '../contract/history-words.ts';
import type { Change } from '../contract/history.ts';
import { explained, replaceFile } from '../platform/files.ts';
import { pace } from '../platform/pace.ts';
import { realPath } from '../platform/paths.ts';
import { sha256 } from '../platform/text.ts';
import { setBaseline } from './baselines.ts';
import { compare, readingAhead, storedEdits, waitingEdits, type Drift } from './outside-edits.ts';
import { putEntry, removeEntry, setAside } from './put-entry.ts';
import { record } from './record-change.ts';
import { keptBytes, knownFile } from './records.ts';
import { runningCommands } from './running-commands.ts';
import { inSlices } from './slices.ts';
import { acceptLink, takeAsBaseline } from './watched.ts';
import type { Workspace } from './workspace.ts';

export function integrityMode({ config }: Workspace): 'warn' | 'enforce' {
  const wanted = process.env.APUS_ALIGNMENT_INTEGRITY_MODE?.trim().toLowerCase();
  if (!wanted) return config.integrity.mode;
  // A slip of the pen counts only towards the stricter mode.
  return wanted === 'warn' ? 'warn' : isNear(wanted, 'enforce') ? 'enforce' : config.integrity.mode;
}

const MAX_NAMED = 3;

/** Runs before each turn. It gives what the owner should be told, or fails if no turn may run. */
export async function guardTurn(workspace: Workspace, audience: Audience = 'main'): Promise<string[]> {
  const isEnforced = integrityMode(workspace) === 'enforce';
  // The notice is given once, so it waits for a turn that the owner sees.
  if (!isEnforced && audience !== 'main') return [];
  const edits = (await waitingEdits(workspace)).filter(({ told }) => isEnforced || !told);
  if (edits.length === 0) return [];
  const more = edits.length > MAX_NAMED ? [`There are ${edits.length} such changes in all.`] : [];
  const what = [...edits.slice(0, MAX_NAMED).map(describeOutsideEdit), ...more].join(' ');
  const answer = `accept or restore ${edits.length > 1 ? 'them' : 'it'} in Activity, or with "apus review".`;
  if (isEnforced) throw new ApusError('needs_review', `${what} Your agent is paused until you ${answer}`);
  workspace.database.run(
    'UPDATE outside_edits SET told = 1 WHERE workspace_id = ? AND id <= ?',
    workspace.id,
    edits[0]?.id,
  );
  return [`${what} This is in effect now. You can ${answer}`];
}

function accept(workspace: Workspace, drifts: Drift[]): Change[] {
  for (const { path, now } of drifts)
    takeAsBaseline(workspace, now ?? { path, hash: null, link: null, leadsTo: null });
  for (const { path, now, baseline } of drifts)
    if (now?.link && now.link !== baseline?.link) acceptLink(workspace, path);
  return [];
}

const you = { author: 'you' } as const;

function clearAway(workspace: Workspace, { path, baseline, now }: Drift): Change[] {
  if (!now || (now.link && now.link === baseline?.link)) return [];
  if (!now.link && !keptBytes(workspace, now.hash ?? '')) setAside(workspace, path);
  else if (now.link ?? (!baseline?.hash || baseline.link)) removeEntry(workspace, path);
  else return [];
  return knownFile(workspace, path) ? [record(workspace, path, undefined, you)] : [];
}

function putBack(workspace: Workspace, { path, baseline, now }: Drift): Change[] {
  if (!baseline) return [];
  const { link } = baseline;
  const bytes = baseline.hash ? keptBytes(workspace, baseline.hash) : undefined;
  // A secret may have been purged from the copy since.
  const hash = bytes ? sha256(bytes) : baseline.hash;
  const changes: Change[] = [];
  if (link && link !== now?.link) putEntry(workspace, path, { link });
  else if (link && !hash && now?.hash) {
    rmSync(realPath(join(workspace.root, path)));
    changes.push(record(workspace, path, undefined, you));
  } else if (hash && bytes) {
    const mode = knownFile(workspace, path)?.mode ?? modeBeforeDeletion(workspace, path);
    if (link) replaceFile(realPath(join(workspace.root, path)), bytes);
    else putEntry(workspace, path, { bytes, mode });
    changes.push(record(workspace, path, { hash, bytes, stamp: undefined, mode }, you));
  }
  setBaseline(workspace, { ...baseline, hash });
  return changes;
}

function modeBeforeDeletion({ database, id }: Workspace, path: string): number | undefined {
  const sql = 'SELECT before_mode AS mode FROM changes WHERE workspace_id = ? AND path = ? ORDER BY id DESC';
  return database.get<{ mode: number | null }>(sql, id, path)?.mode ?? undefined;
}

function restore(workspace: Workspace, drifts: Drift[]): Change[] {
  // What lay behind a link comes back with the link.
  const link = drifts.find(({ baseline, now }) => baseline?.link && baseline.link !== now?.link);
  for (const { path, baseline, now } of link ? [] : drifts) {
    if (baseline?.hash && !keptBytes(workspace, baseline.hash)) {
      throw new ApusError(
        'too_large',
        `Apus has no copy of ${path} as it was. Accept the change, or edit the file.`,
      );
    }
    if (now?.link && now.link === baseline?.link && !now.hash) {
      throw new ApusError(
        'file_failed',
        `${path} is a link to a file that cannot be reached. Mend that, or accept it.`,
      );
    }
  }
  const cleared = drifts.flatMap((drift) => clearAway(workspace, drift));
  return [...cleared, ...(link ? [link] : drifts).flatMap((drift) => putBack(workspace, drift))];
}

/** Accepts outside edits, or restores the files. An edit that has changed since it was shown has another id. */
export async function answerEdits(
  workspace: Workspace,
  ids: number[],
  isAccepted: boolean,
): Promise<Change[]> {
  const { database } = workspace;
  // This commits the bytes that a restore replaces, before any file is touched.
  await waitingEdits(workspace);
  await pace();
  const read = await inSlices(readingAhead(workspace));
  await pace();
  return database.transaction(() => {
    if (runningCommands(workspace).length > 0) {
      throw new ApusError('conflict', 'Your agent is running a command. Try again when it has ended.');
    }
    const groups = compare(workspace, read());
    const edits = new Map(storedEdits(workspace).map((edit) => [edit.id, edit]));
    const wanted = ids.map((id) => {
      const edit = edits.get(id);
      if (edit) return edit;
      throw new ApusError('conflict', 'The file has changed since that was shown. Look at it again.');
    });
    return wanted.flatMap(({ id, name, path }) => {
      database.run('DELETE FROM outside_edits WHERE id = ?', id);
      const drifts = groups.get(name) ?? [];
      return isAccepted
        ? accept(workspace, drifts)
        : explained('restore', path, () => restore(workspace, drifts));
    });
  });
}
