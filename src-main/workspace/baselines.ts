// What the standing instructions, USER.md and MEMORY.md should hold: each as the owner last knew it.
import { decodeText, encodeLike, isBinary, sha256 } from '../platform/text.ts';
import { isFactsFile, isStanding } from './file-map.ts';
import { isUnder } from './guarded.ts';
import { carryOver } from './merge.ts';
import { keep, keptBytes, type Writer } from './records.ts';
import type { Snapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

/** A file has a hash, a link has a target, and a link to a trusted file elsewhere has both. */
export interface Baseline {
  path: string;
  hash: string | null;
  link: string | null;
  leadsTo: string | null;
}

const isCoreMemory = (path: string) => /^(user|memory)\.md$/i.test(path);
/** Like the logs, the facts change on every computer all the time, so that is no cause for alarm. */
export const isWatchedName = (path: string) => (isStanding(path) && !isFactsFile(path)) || isCoreMemory(path);

const SELECT = 'SELECT path, hash, link, leads_to AS leadsTo FROM baselines WHERE workspace_id = ?';

export const listBaselines = ({ database, id }: Workspace) => database.all<Baseline>(SELECT, id);
export const baselineLinks = ({ database, id }: Workspace) =>
  database.all<Baseline>(
    `${SELECT.replace('WHERE', 'INDEXED BY baseline_links WHERE')} AND link IS NOT NULL`,
    id,
  );
export const baselineOf = ({ database, id }: Workspace, path: string) =>
  database.get<Baseline>(`${SELECT} AND path = ?`, id, path);

export function setBaseline({ database, id }: Workspace, { path, hash, link, leadsTo }: Baseline): void {
  if (hash ?? link)
    database.run('INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)', id, path, hash, link, leadsTo);
  else database.run('DELETE FROM baselines WHERE workspace_id = ? AND path = ?', id, path);
}

/** The baseline with this write in it, and without the outside edit that the write was made on top of. */
function rebased(
  workspace: Workspace,
  baseline: string | null,
  before: string | undefined,
  now: Snapshot,
  by: Writer,
) {
  const bytesOf = (hash: string | null | undefined) => (hash ? keptBytes(workspace, hash) : Buffer.alloc(0));
  const [old, edited] = [bytesOf(baseline), bytesOf(before)];
  if (!old || !edited || !now.bytes) return baseline;
  const texts = [decodeText(edited), decodeText(old), decodeText(now.bytes)] as const;
  const overrules = by.author !== 'agent' && by.author !== 'sync';
  if (texts.some(isBinary)) return overrules ? now.hash : baseline;
  const text = overrules && !before ? texts[2] : carryOver(...texts, overrules);
  if (text === texts[2]) return now.hash;
  if (text === texts[1]) return baseline;
  const bytes = encodeLike(old.length > 0 ? old : now.bytes, text);
  const hash = sha256(bytes);
  keep(workspace, { hash, bytes });
  return hash;
}

/** A write through the ledger moves the baseline by just that write. */
export function moveBaseline(
  workspace: Workspace,
  path: string,
  before: string | undefined,
  now: Snapshot | undefined,
  by: Writer,
): void {
  if (by.author === 'outside') return;
  const links = baselineLinks(workspace).filter(({ leadsTo }) => leadsTo && isUnder(leadsTo, path));
  if (!isWatchedName(path) && links.length === 0) return;
  if (by.author === 'sync' && (isStanding(path) || links.some((link) => !isCoreMemory(link.path)))) return;
  const baseline = baselineOf(workspace, path) ?? { path, hash: null, link: null, leadsTo: null };
  const isPlain = !now || baseline.hash === (before ?? null) || baseline.hash === now.hash;
  const hash = isPlain ? (now?.hash ?? null) : rebased(workspace, baseline.hash, before, now, by);
  setBaseline(workspace, { ...baseline, hash });
}

/**
 * For a `write` that only takes text out of a file. The baseline loses the same text, by `erase`, so that the rest
 * of a line that came from outside is not accepted along with the write. Call it in a transaction.
 */
export function erasingInBaseline(
  workspace: Workspace,
  path: string,
  erase: (bytes: Buffer) => Buffer | undefined,
  write: () => unknown,
): void {
  const baseline = baselineOf(workspace, path) ?? { path, hash: null, link: null, leadsTo: null };
  write();
  const old = baseline.hash ? keptBytes(workspace, baseline.hash) : undefined;
  const bytes = old && erase(old);
  if (!bytes) return setBaseline(workspace, baseline);
  const hash = sha256(bytes);
  keep(workspace, { hash, bytes });
  setBaseline(workspace, { ...baseline, hash });
}
