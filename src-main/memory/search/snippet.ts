// The part of a line that is shown, and where in it the question's words are.
import { maskKeys } from '../../platform/masking.ts';
import { literalPattern } from './query.ts';
import { isUnspaced, namesIn, termsOfWord, wordPattern } from './terms.ts';

const LEAD_CHARS = 60;

type Mark = [start: number, end: number];

export interface Sought {
  terms: Set<string>;
  /** The question as typed, which is looked for where no term is found. */
  text: string;
}

function findMarks(line: string, { terms, text }: Sought): Mark[] {
  const marks: Mark[] = [];
  function mark(start: number, end: number): void {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  for (const { 0: word, index } of line.matchAll(wordPattern(line))) {
    if (terms.has(termsOfWord(word) || (namesIn(word)[0] ?? ''))) mark(index, index + word.length);
    else if (isUnspaced(word)) {
      for (let at = 0; at < word.length; at++) {
        const found = [word.slice(at, at + 2), word.charAt(at)].find((part) =>
          terms.has(part.normalize('NFKC')),
        );
        if (found) mark(index + at, index + at + found.length);
      }
    }
  }
  const at = marks.length > 0 ? -1 : line.search(literalPattern(text));
  return at < 0 ? marks : [[at, at + text.length]];
}

/** Of a long line, the stretch with the most different matches. */
export function snippetOf(
  wholeLine: string,
  sought: Sought,
  maxChars = 300,
): { text: string; marks: Mark[] } {
  // This process may know keys that the one which indexed did not.
  const line = maskKeys(wholeLine).normalize('NFC').trim();
  const marks = findMarks(line, sought);
  if (line.length <= maxChars) return { text: line, marks };
  const within = (start: number) => marks.filter((mark) => mark[0] >= start && mark[1] <= start + maxChars);
  let [start, most] = [0, 0];
  for (const [at] of marks) {
    const from = Math.max(0, Math.min(at - LEAD_CHARS, line.length - maxChars));
    const variety = new Set(within(from).map((mark) => line.slice(...mark))).size;
    if (variety > most) [start, most] = [from, variety];
  }
  const [before, after] = [start > 0 ? '…' : '', start + maxChars < line.length ? '…' : ''];
  return {
    text: before + line.slice(start, start + maxChars).toWellFormed() + after,
    marks: within(start).map(([from, to]) => [from - start + before.length, to - start + before.length]),
  };
}
