// A target's text, whether it lies in the workspace or elsewhere, and what the model is shown of it.
import { dirname } from 'node:path';
import { screened } from '../../context/for-tools.ts';
import { ApusError } from '../../contract/error.ts';
import { explained, replaceFile } from '../../platform/files.ts';
import { makeFolder } from '../../platform/paths.ts';
import { maskKeepingLines } from '../../platform/masking.ts';
import { encodeLike, sha256 } from '../../platform/text.ts';
import { takeSnapshot, textOf } from '../../workspace/snapshot.ts';
import { checkSavable, readText } from '../../workspace/text-files.ts';
import type { Target } from './target.ts';
import type { ToolScope } from './tool.ts';

const MAX_READ_CHARS = 40_000;

export interface Version {
  content: string;
  hash: string;
}
export type Update = (text: string | undefined, hash: string | undefined) => string;
export type Saved = Version & { hashBefore: string | undefined };

/** The name under which a conversation remembers having seen the file. */
export const seenName = ({ location, real }: Target) => location?.path ?? real;

export const noSuchFile = ({ path }: Target) => new ApusError('not_found', `There is no file ${path}.`);

export function readTarget({ workspace }: ToolScope, target: Target): Version | undefined {
  if (target.location) return readText(workspace, target.location.path);
  const snapshot = takeSnapshot(target);
  return snapshot && { content: textOf(target.path, snapshot), hash: snapshot.hash };
}

/** Outside the workspace there is no ledger, but a write is still whole, and keeps the encoding. */
export function updateElsewhere(target: Target, update: Update): Saved {
  const { path, real } = target;
  const before = takeSnapshot(target);
  const text = before && textOf(path, before);
  const content = update(text, before?.hash);
  if (before && content === text) return { content, hash: before.hash, hashBefore: before.hash };
  checkSavable(path, content);
  const bytes = encodeLike(before?.bytes, content);
  const isSaved = explained('save', path, () => {
    makeFolder(dirname(real));
    return replaceFile(real, bytes, { stillWanted: () => takeSnapshot(target)?.hash === before?.hash });
  });
  if (!isSaved) throw new ApusError('conflict', `Another program has just changed ${path}. Read it again.`);
  return { content: textOf(path, { bytes }), hash: sha256(bytes), hashBefore: before?.hash };
}

/** A file's text for the model. Only a file shown whole counts as seen. */
export function show({ workspace, seen }: ToolScope, target: Target, file: Version, fromLine = 1): string {
  const { path } = target;
  const content = screened(workspace, target.real, file.content);
  if (fromLine <= 1 && content.length <= MAX_READ_CHARS) {
    if (content === file.content) seen.set(seenName(target), file.hash);
    return content || `(${path} is empty)`;
  }
  const rest = maskKeepingLines(content)
    .split('\n')
    .slice(Math.max(fromLine, 1) - 1)
    .join('\n');
  if (rest.length <= MAX_READ_CHARS) return rest || `(${path} ends before line ${fromLine})`;
  const lineEnd = rest.lastIndexOf('\n', MAX_READ_CHARS);
  const shown = rest.slice(0, lineEnd > 0 ? lineEnd : MAX_READ_CHARS).toWellFormed();
  const next = Math.max(fromLine, 1) + shown.split('\n').length;
  return `${shown}\n[${lineEnd > 0 ? '' : 'That line is longer. '}For more, read again with fromLine ${next}.]`;
}
