// Finds exact text in every text file of a workspace, in slices that nothing waits on.
import { readFileSync, statSync } from 'node:fs';
import { MAX_FILE_BYTES } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import type { TextMatch, TextSearch } from '../contract/files.ts';
import type { Steps } from '../contract/steps.ts';
import { errorCode } from '../platform/files.ts';
import { isDailyLog, standardFile } from './file-map.ts';
import { locate } from './locate.ts';
import { inSlices } from './slices.ts';
import { textOf } from './snapshot.ts';
import { survey } from './walk.ts';
import type { Workspace } from './workspace.ts';

const LEAD_CHARS = 24;
const EXCERPT_CHARS = 160;

/** An accented letter can be saved as one character or two. */
function patternOf({ query, matchCase }: TextSearch): RegExp {
  const forms = new Set([query, query.normalize('NFC'), query.normalize('NFD')]);
  const escaped = [...forms].map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(escaped.join('|'), matchCase ? 'gu' : 'giu');
}

/** The first match of each line. */
function* matchesIn(path: string, text: string, pattern: RegExp): Generator<TextMatch> {
  let [line, lineStart] = [1, 0];
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(text));) {
    let end = text.indexOf('\n', lineStart);
    for (; end >= 0 && end < found.index; end = text.indexOf('\n', lineStart))
      [line, lineStart] = [line + 1, end + 1];
    if (end < 0) end = text.length;
    const from = Math.max(lineStart, found.index - LEAD_CHARS);
    const matchEnd = found.index + found[0].length;
    yield {
      path,
      line,
      column: found.index - lineStart + 1,
      before:
        (from > lineStart ? '…' : '') + text.slice(from, found.index).replace(/^[\s\udc00-\udfff]+/u, ''),
      match: found[0],
      after: text.slice(matchEnd, Math.min(end, matchEnd + EXCERPT_CHARS)).replace(/[\ud800-\udbff]$/u, ''),
    };
    pattern.lastIndex = end + 1;
  }
}

const TOO_LARGE = Symbol();

function textAt(workspace: Workspace, path: string, isLink: boolean): string | typeof TOO_LARGE {
  try {
    const real = isLink ? locate(workspace, path).real : `${workspace.root}/${path}`;
    // Reading a pipe or a device could wait for ever.
    const stats = statSync(real);
    if (!stats.isFile()) return '';
    if (stats.size > MAX_FILE_BYTES) return TOO_LARGE;
    return textOf(path, { bytes: readFileSync(real) });
  } catch (error) {
    // It cannot be read, is not text, or is a link that is not followed.
    if (error instanceof ApusError || errorCode(error)) return '';
    throw error;
  }
}

/** Where there is not room for all, the agent's own files and the newest logs are the ones to show. */
function* inOrder(paths: string[]): Steps<string[]> {
  const kinds = { standard: [] as string[], others: [] as string[], logs: [] as string[] };
  yield;
  for (const path of paths.sort()) {
    kinds[isDailyLog(path) ? 'logs' : standardFile(path) ? 'standard' : 'others'].push(path);
    yield;
  }
  return kinds.standard.concat(kinds.others, kinds.logs.reverse());
}

function* finding(workspace: Workspace, search: TextSearch) {
  const pattern = patternOf(search);
  const drafts = new Map(search.drafts.map(({ name, content }) => [name, content]));
  const { paths, links } = yield* survey(workspace);
  const linked = new Set(links);
  const unsaved = [...drafts.keys()].filter((name) => !paths.includes(name));
  const results: TextMatch[] = [];
  const tooLarge: string[] = [];
  for (const path of yield* inOrder(paths.concat(unsaved))) {
    yield;
    const text = drafts.get(path) ?? textAt(workspace, path, linked.has(path));
    if (text === TOO_LARGE) tooLarge.push(path);
    else
      for (const match of matchesIn(path, text, pattern)) {
        if (results.length === search.limit) return { results, hasMore: true, tooLarge };
        results.push(match);
      }
  }
  return { results, hasMore: false, tooLarge };
}

export const findText = (workspace: Workspace, search: TextSearch) => inSlices(finding(workspace, search));
