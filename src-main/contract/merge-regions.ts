// Lines up two changes to one text, for the ledger and the editor alike. The work is bounded: a change too
// tangled to compare quickly counts as one edit, from its first changed line to its last.
import { diffArrays, type ArrayChange } from 'diff';
import { atOnce, type Steps } from './steps.ts';

export interface Clash {
  base: string[];
  theirs: string[];
  ours: string[];
}

/** Replaces the lines of the base from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

const MAX_CHANGED_LINES = 700;
const MAX_COMPARISONS = 3_000_000;
const MANY_LINES = 20_000;

function* comparing(removed: string[], added: string[]): Steps<ArrayChange<string>[] | undefined> {
  let comparisons = 0;
  const options = {
    maxEditLength: MAX_CHANGED_LINES,
    comparator: (one: string, other: string) => comparisons++ < MAX_COMPARISONS && one === other,
  };
  let outcome: { parts: ArrayChange<string>[] | undefined } | undefined;
  yield;
  // Given a callback, the library rests between its rounds.
  if (removed.length > MANY_LINES)
    yield () =>
      new Promise((done) =>
        diffArrays(removed, added, { ...options, callback: (parts) => done((outcome = { parts })) }),
      );
  return outcome ? outcome.parts : diffArrays(removed, added, options);
}

function* editsOf(base: string[], changed: string[]): Steps<Edit[]> {
  const shorter = Math.min(base.length, changed.length);
  let [head, tail] = [0, 0];
  while (head < shorter && base[head] === changed[head]) head++;
  while (head + tail < shorter && base.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  const [removed, added] = [base.slice(head, base.length - tail), changed.slice(head, changed.length - tail)];
  const parts = removed.length > 0 && added.length > 0 ? yield* comparing(removed, added) : undefined;
  if (!parts) return [{ start: head, end: base.length - tail, lines: added }];
  const edits: Edit[] = [];
  let at = head;
  for (const part of parts) {
    const end = part.added ? at : at + part.count;
    if (part.added || part.removed) edits.push({ start: at, end, lines: part.added ? part.value : [] });
    at = end;
  }
  return edits;
}

function applied(base: string[], start: number, end: number, edits: Edit[]): string[] {
  const pieces = edits.flatMap((edit, at) => [
    base.slice(edits[at - 1]?.end ?? start, edit.start),
    edit.lines,
  ]);
  return ([] as string[]).concat(...pieces, base.slice(edits.at(-1)?.end ?? start, end));
}

const SPLIT_CHARS = 100_000;

function* linesOf(text: string): Steps<string[]> {
  const pieces: string[][] = [];
  const end = text.endsWith('\n') ? text.length - 1 : text.length;
  for (let from = 0; text && from <= end; yield) {
    const lineEnd = text.indexOf('\n', from + SPLIT_CHARS);
    const to = lineEnd < 0 ? end : lineEnd;
    pieces.push(text.slice(from, to).split('\n'));
    from = to + 1;
  }
  return ([] as string[]).concat(...pieces);
}

/** `resolve` gives the lines for a place that both changed, or undefined to give up. */
export function* merging(
  texts: { base: string; theirs: string; ours: string },
  resolve: (clash: Clash) => string[] | undefined,
): Steps<string | undefined> {
  if (texts.theirs === texts.base || texts.theirs === texts.ours) return texts.ours;
  if (texts.ours === texts.base) return texts.theirs;
  const base = yield* linesOf(texts.base);
  const found: (Edit & { side: 'theirs' | 'ours' })[][] = [];
  for (const side of ['theirs', 'ours'] as const) {
    const lines = yield* linesOf(texts[side]);
    yield;
    found.push((yield* editsOf(base, lines)).map((edit) => ({ ...edit, side })));
    yield;
  }
  const edits = found
    .flat()
    .filter(({ start, end, lines }) => end > start || lines.length > 0)
    .sort((one, other) => one.start - other.start);
  const touching: { start: number; end: number; edits: typeof edits }[] = [];
  for (const edit of edits) {
    const last = touching.at(-1);
    if (!last || edit.start > last.end) touching.push({ start: edit.start, end: edit.end, edits: [edit] });
    else [last.end, last.edits] = [Math.max(last.end, edit.end), [...last.edits, edit]];
  }
  const resolved: Edit[] = [];
  for (const { start, end, edits: inside } of touching) {
    const sides = Object.groupBy(inside, ({ side }) => side);
    const theirs = sides.theirs && applied(base, start, end, sides.theirs);
    const ours = sides.ours && applied(base, start, end, sides.ours);
    const clashes =
      theirs && ours && (theirs.length !== ours.length || theirs.some((line, at) => line !== ours[at]));
    const lines = clashes ? resolve({ base: base.slice(start, end), theirs, ours }) : (ours ?? theirs);
    if (!lines) return undefined;
    resolved.push({ start, end, lines });
  }
  // The last line's end is merged by itself, so that it never makes a conflict or a blank line.
  const decider = texts.ours.endsWith('\n') === texts.base.endsWith('\n') ? texts.theirs : texts.ours;
  const lines = applied(base, 0, base.length, resolved);
  yield;
  return lines.join('\n') + (lines.length > 0 && decider.endsWith('\n') ? '\n' : '');
}

export const mergeWith = (...how: Parameters<typeof merging>) => atOnce(merging(...how));

const startsWith = (lines: string[], start: string[]) => start.every((line, at) => lines[at] === line);
const endsWith = (lines: string[], end: string[]) =>
  end.length <= lines.length && startsWith(lines.slice(lines.length - end.length), end);

/** Two changes that only touch, because one just adds lines beside the other's, are no conflict. */
export function joinNeighbours(base: string[], theirs: string[], ours: string[]): string[] | undefined {
  if (base.length === 0) {
    if (startsWith(ours, theirs) || endsWith(ours, theirs)) return ours;
    return startsWith(theirs, ours) ? theirs : [...theirs, ...ours];
  }
  if (startsWith(ours, base) && startsWith(theirs, base)) {
    return [...base, ...(joinNeighbours([], theirs.slice(base.length), ours.slice(base.length)) ?? [])];
  }
  for (const [adding, editing] of [
    [theirs, ours],
    [ours, theirs],
  ] as const) {
    if (startsWith(adding, base)) return [...editing, ...adding.slice(base.length)];
    if (endsWith(adding, base)) return [...adding.slice(0, -base.length), ...editing];
  }
  return undefined;
}
