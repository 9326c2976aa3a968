// Reading and writing a workspace's files as text, through the ledger.
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import type { Change } from '../contract/history.ts';
import { atOnce, type Steps } from '../contract/steps.ts';
import { explained } from '../platform/files.ts';
import { pace, rest } from '../platform/pace.ts';
import { decodeText, encodeLike, isBinary, withPlainLineEnds } from '../platform/text.ts';
import { allOrNothing } from './all-or-nothing.ts';
import { changeFile, observe, type Changed } from './ledger.ts';
import { locate, type Location } from './locate.ts';
import { mergingText } from './merge.ts';
import { keptBytes, knownFile, type Writer } from './records.ts';
import { inSlices } from './slices.ts';
import { textOf, type Snapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

const LONG_TEXT_CHARS = 500_000;

export interface TextFile {
  path: string;
  content: string;
  hash: string;
}

export interface TextWrite {
  path: string;
  content: string;
  /** The version that the writer started from; null if it saw no file. Omitted: whatever is there now. */
  baseHash?: string | null;
}

export function readText(workspace: Workspace, name: string): TextFile | undefined {
  const location = locate(workspace, name);
  const snapshot = observe(workspace, location);
  return snapshot && { path: location.path, content: textOf(location.path, snapshot), hash: snapshot.hash };
}

export const notFound = (name: string) =>
  new ApusError('not_found', `There is no file ${name} in the workspace.`);

export function checkSavable(path: string, content: string): void {
  if (Buffer.byteLength(content) > MAX_FILE_BYTES) {
    throw new ApusError('too_large', `${path} was not saved: a file can hold at most 2 MiB of text.`);
  }
  if (isBinary(content) || !content.isWellFormed()) {
    throw new ApusError('invalid_input', `${path} was not saved: it holds a character that is not text.`);
  }
}

/** Changes a file's text, keeping its encoding and line ends. */
export function updateText(
  workspace: Workspace,
  name: string,
  by: Writer,
  update: (text: string | undefined, hash: string | undefined) => string,
): TextFile & Changed {
  const location = locate(workspace, name);
  const changed = changeFile(workspace, location, by, (current) => {
    const text = current && textOf(location.path, current);
    const content = update(text, current?.hash);
    if (content === text && current?.bytes) return current.bytes;
    checkSavable(location.path, content);
    return encodeLike(current?.bytes, content);
  });
  const after = changed.after as Snapshot;
  return { ...changed, path: location.path, content: textOf(location.path, after), hash: after.hash };
}

/** What a write comes to, given the file as it is now. It fails with `conflict` rather than lose text. */
function* reconciling(
  workspace: Workspace,
  { path, content, baseHash }: TextWrite,
  text: string | undefined,
  hash: string | undefined,
): Steps<string> {
  if (baseHash === undefined || baseHash === (hash ?? null)) return content;
  const ours = withPlainLineEnds(content);
  if (text === ours || text === '') return ours;
  const base = baseHash && keptBytes(workspace, baseHash);
  const merged = base && text !== undefined ? yield* mergingText(decodeText(base), text, ours) : undefined;
  if (merged !== undefined) return merged;
  const changed = base
    ? 'has changed in the same place'
    : 'has changed since a version that is no longer kept';
  const since = text === undefined ? 'has been deleted' : baseHash ? changed : 'already exists';
  throw new ApusError('conflict', `${path} ${since}, so nothing was saved.`, {
    content: text ?? '',
    hash: hash ?? null,
  });
}

export const reconcile = (...how: Parameters<typeof reconciling>) => atOnce(reconciling(...how));

const reconciled = (workspace: Workspace, write: TextWrite, by: Writer) =>
  updateText(workspace, write.path, by, (text, hash) => reconcile(workspace, write, text, hash));

const asWritten = (written: TextFile & Changed, { content }: TextWrite) => ({
  ...written,
  merged: written.content !== withPlainLineEnds(content),
});

export function writeText(workspace: Workspace, write: TextWrite, by: Writer) {
  checkSavable(write.path, write.content);
  return asWritten(reconciled(workspace, write, by), write);
}

/** The same write, on top of the file as it is now. */
async function mergedAhead(workspace: Workspace, write: TextWrite): Promise<TextWrite> {
  if (!write.baseHash || write.baseHash === knownFile(workspace, write.path)?.hash) return write;
  const file = readText(workspace, write.path);
  await pace();
  const content = await inSlices(reconciling(workspace, write, file?.content, file?.hash));
  return { ...write, content, baseHash: file?.hash ?? null };
}

/** As `writeText`, but what can be done beforehand is done in slices and under no lock. */
export async function saveText(workspace: Workspace, write: TextWrite, by: Writer) {
  await pace();
  checkSavable(write.path, write.content);
  const ahead = await mergedAhead(workspace, write);
  await pace();
  if (ahead.content.length > LONG_TEXT_CHARS) {
    // Otherwise this commit may be the one that fills the log, and must then fold it in too.
    explained('save', write.path, () => workspace.database.get('PRAGMA wal_checkpoint(PASSIVE)'));
    await rest();
  }
  return asWritten(reconciled(workspace, ahead, by), write);
}

/** Deleting through a link would take the file that it points to, and leave the link. */
export function checkNotLinked(workspace: Workspace, location: Location): void {
  if (location.real !== join(workspace.root, location.path)) {
    throw new ApusError(
      'forbidden',
      `${location.path} is reached through a link. Remove it in your file manager.`,
    );
  }
}

export function deleteFile(workspace: Workspace, name: string, by: Writer): Changed {
  const location = locate(workspace, name);
  checkNotLinked(workspace, location);
  return changeFile(workspace, location, by, () => null);
}

/** Writes several files, or none of them. */
export function writeAll(workspace: Workspace, writes: TextWrite[], by: Writer): Change[] {
  for (const write of writes) {
    const file = readText(workspace, write.path);
    reconcile(workspace, write, file?.content, file?.hash);
  }
  return allOrNothing(workspace, () =>
    writes.flatMap((write) => writeText(workspace, write, by).change ?? []),
  );
}
