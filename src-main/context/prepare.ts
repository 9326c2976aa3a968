// Takes out of a file what is never sent, before any budget is counted.
import type { LineRange } from '../contract/context.ts';
import { withoutHints } from '../contract/hints.ts';
import { charsOf, joinRanges, rangesOf, type Line } from './lines.ts';

/** A file, ready to be fitted to a budget. */
export interface Passage {
  lines: Line[];
  chars: number;
  /** Lines taken out on purpose, and why. */
  removed: LineRange[];
  notes: string[];
  /** More than hints was taken out, so the model does not know the whole file. */
  hidesText?: boolean;
  /** Some of it was taken out for lack of room. */
  isCut?: boolean;
}

export function without(passage: Passage, isRemoved: (line: Line) => boolean, note: string): Passage {
  const { true: removed, false: lines = [] } = Object.groupBy(
    passage.lines,
    (line) => `${isRemoved(line) && !line.isGap}`,
  );
  if (!removed) return tidied(passage);
  return tidied({
    lines,
    chars: charsOf(lines),
    removed: joinRanges([...passage.removed, ...rangesOf(removed)]),
    notes: [...passage.notes, note],
    hidesText: true,
  });
}

/** Drops the blank lines at either end, and the second of two that a removal has brought together. */
function tidied(passage: Passage): Passage {
  const isBlank = (line: Line | undefined) => !line?.isGap && !line?.text.trim();
  const first = passage.lines.findIndex((line) => !isBlank(line));
  const last = passage.lines.findLastIndex((line) => !isBlank(line));
  const lines = passage.lines
    .slice(Math.max(first, 0), last + 1)
    .filter(
      (line, at, all) => !(isBlank(line) && isBlank(all[at - 1]) && all[at - 1]?.number !== line.number - 1),
    );
  return { ...passage, lines, chars: charsOf(lines) };
}

export function prepare(lines: Line[]): Passage {
  const hints = new Set<number>();
  const cleaned = lines.map((line) => {
    // The prompt frames each file in <file> tags, which its text must not be able to close.
    const text = withoutHints(line.text).replaceAll('</file>', '<\\/file>');
    if (text === line.text) return line;
    if (!text.trim()) hints.add(line.number);
    return { ...line, text: text.trimEnd() };
  });
  const passage = { lines: cleaned, chars: 0, removed: [], notes: [] };
  const note = 'Its hints are for you, and are not sent.';
  return { ...without(passage, ({ number }) => hints.has(number), note), hidesText: false };
}

const derived = new WeakMap<Passage, Map<string, unknown>>();

/** A passage never changes, so what is worked out from it can be kept for as long as it lives. */
export function derive<Result>(passage: Passage, key: string, work: (passage: Passage) => Result): Result {
  const results = derived.get(passage) ?? new Map<string, unknown>();
  derived.set(passage, results);
  if (results.has(key)) return results.get(key) as Result;
  // A cut has a key for each share of the budget, which shifts as other files grow.
  if (results.size > 8) results.clear();
  const result = work(passage);
  results.set(key, result);
  return result;
}
