// Reads and scans a file for the prompt, in bounded memory, and keeps the result until the file changes.
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import type { FlaggedPassage } from '../contract/context.ts';
import type { Steps } from '../contract/steps.ts';
import { parsingFacts } from '../memory/facts/format.ts';
import { budgetOf } from '../memory/facts/store.ts';
import { todayOf } from '../memory/today.ts';
import { explained, settledStamp, statIfPresent } from '../platform/files.ts';
import { recent } from '../platform/recent.ts';
import { decodeText, encodingOf, sha256, withoutNuls } from '../platform/text.ts';
import { isFactsFile } from '../workspace/file-map.ts';
import { observe } from '../workspace/ledger.ts';
import type { Location } from '../workspace/locate.ts';
import { notText, textOf } from '../workspace/snapshot.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { draftAt } from './draft.ts';
import { factsPassage } from './facts.ts';
import { flagging } from './flags.ts';
import { toLines, type Line } from './lines.ts';
import { prepare, type Passage } from './prepare.ts';

/** Of a file larger than two of these, only the first and the last are read as text. */
const WINDOW_BYTES = 256 * 1024;

/** Gives the bytes from one offset to another, at most a window of them. */
type Read = (from: number, to: number) => Buffer;

function countLineEnds(bytes: Buffer, lineEnd: Buffer | number): number {
  let count = 0;
  for (let at = bytes.indexOf(lineEnd); at >= 0; at = bytes.indexOf(lineEnd, at + 1)) count++;
  return count;
}

function decodeLines(bytes: Buffer, encoding?: string, firstNumber?: number): Line[] | undefined {
  const text = withoutNuls(decodeText(bytes, encoding));
  return text === undefined ? undefined : toLines(text, firstNumber);
}

function linesOfEnds(read: Read, size: number): Line[] | undefined {
  const start = read(0, WINDOW_BYTES);
  const encoding = encodingOf(start);
  const head = decodeLines(start);
  if (!head) return undefined;
  const lineEnd = { 'utf-8': 10, 'utf-16le': Buffer.of(10, 0), 'utf-16be': Buffer.of(0, 10) }[encoding];
  const tailStart = size - WINDOW_BYTES + (size % 2);
  const headEnd = head.length;
  let tailNumber = headEnd;
  for (let at = WINDOW_BYTES; at < tailStart; at += WINDOW_BYTES) {
    tailNumber += countLineEnds(read(at, Math.min(at + WINDOW_BYTES, tailStart)), lineEnd);
  }
  const tail = decodeLines(read(tailStart, size), encoding, tailNumber) ?? [];
  // Each window has a broken line at its inner edge, which is kept only if it is most of what there is.
  const isScrap = (line: Line | undefined) => (line?.text.length ?? 0) < WINDOW_BYTES / 8;
  if (isScrap(head.at(-1))) head.pop();
  if (isScrap(tail[0])) tail.shift();
  const gap = [headEnd, tailNumber].map((number) => ({ number, text: '', isGap: true }));
  return [...head, ...gap, ...tail];
}

function linesOfLargeFile(real: string, size: number): Line[] | undefined {
  const descriptor = openSync(real, 'r');
  try {
    const window = Buffer.allocUnsafe(WINDOW_BYTES);
    return linesOfEnds(
      (from, to) => window.subarray(0, readSync(descriptor, window, 0, to - from, from)),
      size,
    );
  } finally {
    closeSync(descriptor);
  }
}

function linesOfBytes(bytes: Buffer): Line[] | undefined {
  if (bytes.length <= 2 * WINDOW_BYTES) return decodeLines(bytes);
  return linesOfEnds((from, to) => bytes.subarray(from, to), bytes.length);
}

export interface Examined {
  passage: Passage;
  flags: FlaggedPassage[];
}

const versions = recent<Examined>(150);

/** Undefined if it is not text. What is scanned is what would be sent, so after hints are taken out. */
function* examine(
  workspace: Workspace,
  key: string,
  readLines: () => Line[] | undefined,
): Steps<Examined | undefined> {
  const known = versions.get(key);
  if (known) return known;
  const lines = readLines();
  if (!lines) return undefined;
  yield;
  const passage = prepare(lines);
  yield;
  return versions.set(key, { passage, flags: yield* flagging(workspace, passage.lines) });
}

export function examineKept(
  workspace: Workspace,
  hash: string,
  readBytes: () => Buffer | undefined,
): Steps<Examined | undefined> {
  return examine(workspace, hash, () => {
    const bytes = readBytes();
    return bytes && linesOfBytes(bytes);
  });
}

/** A file that ships with Apus, and so does not change. */
export const readBundled = (workspace: Workspace, file: string) =>
  examineKept(workspace, file, () => readFileSync(file));

/** Which facts are sent depends on the day and the budget, as well as on the file. */
const factsView = (workspace: Workspace) => `${todayOf(workspace)} ${budgetOf(workspace)}`;

function* passageOfFacts(workspace: Workspace, text: string): Steps<Passage> {
  return factsPassage(yield* parsingFacts(text), todayOf(workspace), budgetOf(workspace));
}

const drafts = new WeakMap<Buffer, Examined & { hash: string; path: string }>();

/** As a saved file is, but kept only for as long as the draft's bytes are. */
function* examiningDraft(
  workspace: Workspace,
  path: string,
  bytes: Buffer,
): Steps<Examined & { hash: string }> {
  const passage = isFactsFile(path)
    ? yield* passageOfFacts(workspace, textOf(path, { bytes }))
    : prepare(linesOfBytes(bytes) ?? []);
  yield;
  const flags = yield* flagging(workspace, passage.lines, true);
  const examined = { passage, flags, hash: sha256(bytes), path };
  drafts.set(bytes, examined);
  return examined;
}

const files = recent<Examined & { hash: string; stamp: string | undefined }>(100);

export function* readSource(
  workspace: Workspace,
  location: Location,
): Steps<(Examined & { hash: string }) | undefined> {
  const { path, real } = location;
  const draft = draftAt(workspace, real);
  if (draft) {
    const known = drafts.get(draft);
    return known?.path === path ? known : yield* examiningDraft(workspace, path, draft);
  }
  const stats = explained('read', path, () => statIfPresent(real));
  const view = stats && isFactsFile(path) ? factsView(workspace) : '';
  const key = `${workspace.root}\0${real}\0${view}`;
  const cached = files.get(key);
  if (stats && cached?.stamp && cached.stamp === settledStamp(stats)) return cached;

  const snapshot = observe(workspace, location);
  if (!snapshot) return undefined;
  const { hash, stamp, bytes } = snapshot;
  if (isFactsFile(path)) {
    const passage = yield* passageOfFacts(workspace, textOf(path, snapshot));
    return files.set(key, { passage, flags: yield* flagging(workspace, passage.lines), hash, stamp });
  }
  const examined = yield* examine(workspace, hash, () =>
    bytes ? linesOfBytes(bytes) : explained('read', path, () => linesOfLargeFile(real, Number(stats?.size))),
  );
  if (!examined) throw notText(path);
  return files.set(key, { ...examined, hash, stamp });
}
