// Merges two computers' versions of one file. It never writes a marker: it merges, or says that it cannot.
import { posix } from 'node:path';
import { mergeWith } from '../../contract/merge-regions.ts';
import type { Choice } from '../../contract/remote.ts';
import { mergeFacts } from '../../memory/facts/merge.ts';
import { decodeText, encodeLike, encodingOf, firstDamagedLine, isBinary } from '../../platform/text.ts';
import { foldName, isDailyLog, isFactsFile } from '../../workspace/file-map.ts';
import { mergeText } from '../../workspace/merge.ts';

export interface Versions {
  path: string;
  /** Absent if both computers made the file. */
  base: Buffer | undefined;
  mine: Buffer;
  theirs: Buffer;
}

/** What the two start and end with comes once, so that a log made on both has one heading. */
function both(theirs: string[], mine: string[]): string[] {
  const shortest = Math.min(theirs.length, mine.length);
  let [start, end] = [0, 0];
  while (start < shortest && theirs[start] === mine[start]) start++;
  while (start + end < shortest && theirs.at(-1 - end) === mine.at(-1 - end)) end++;
  return [...theirs.slice(0, theirs.length - end), ...mine.slice(start)];
}

function choose(base: string | undefined, theirs: string, mine: string, keep: Choice): string {
  const pick = (their: string[], my: string[]) => ({ mine: my, theirs: their, both: both(their, my) })[keep];
  if (base === undefined) {
    const lines = (text: string) =>
      (keep === 'both' && !text.endsWith('\n') ? `${text}\n` : text).split('\n');
    return pick(lines(theirs), lines(mine)).join('\n');
  }
  return mergeWith({ base, theirs, ours: mine }, (clash) => pick(clash.theirs, clash.ours)) as string;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

// These are lists, so two that were begun apart are simply one after the other.
const isList = (path: string) => ['memory.md', '.gitignore'].includes(foldName(path));

function mergeAsText(
  path: string,
  base: string | undefined,
  theirs: string,
  mine: string,
): string | undefined {
  if (theirs === mine || (base === undefined && !(theirs && mine))) return mine || theirs;
  if (isFactsFile(path)) return mergeFacts(base ?? '', theirs, mine);
  const merged = base === undefined ? undefined : mergeText(base, theirs, mine);
  const keepsAll = isDailyLog(path) || (base === undefined && isList(path));
  return merged ?? (keepsAll ? choose(base, theirs, mine, 'both') : undefined);
}

/**
 * Undefined is a conflict. `keep` decides the places where the two clash, and only those; with it, undefined
 * means that the file cannot be put together line by line.
 */
export function mergeVersions({ path, base, mine, theirs }: Versions, keep?: Choice): Buffer | undefined {
  if (mine.equals(theirs) || base?.equals(theirs)) return mine;
  if (base?.equals(mine)) return theirs;
  const [myText, theirText, baseText] = [decodeText(mine), decodeText(theirs), base && decodeText(base)];
  if (isBinary(myText) || isBinary(theirText)) return undefined;
  const merged = keep
    ? choose(baseText, theirText, myText, keep)
    : mergeAsText(path, baseText, theirText, myText);
  if (merged === undefined) return undefined;
  if (/\.json$/i.test(path) && isJson(myText) && isJson(theirText) && !isJson(merged)) return undefined;
  if (merged === myText) return mine;
  // A line with stray bytes keeps them, whichever side it came from.
  const hasStrayBytes = firstDamagedLine(theirs) !== undefined && encodingOf(mine) === 'utf-8';
  return encodeLike(hasStrayBytes ? Buffer.concat([mine, Buffer.from('\n'), theirs]) : mine, merged);
}

/** A free name beside `path` for the other computer's version. */
export function nameBeside(path: string, isTaken: (path: string) => boolean): string {
  const extension = posix.extname(path);
  const stem = path.slice(0, path.length - extension.length);
  for (let count = 1; ; count++) {
    const name = `${stem} (other computer${count > 1 ? ` ${count}` : ''})${extension}`;
    if (!isTaken(name)) return name;
  }
}
