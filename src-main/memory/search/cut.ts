// A text as the passages that the index holds.
import { maskKeepingLines } from '../../platform/masking.ts';
import { FIRST_PERSON } from './english.ts';
import { FIRST_PERSON_MARK, termsOfLine } from './terms.ts';

const PASSAGE_CHARS = 6000;
/** Masking a whole large file at once would hold up the process. */
const MASKED_AT_ONCE_CHARS = 64_000;

export interface Piece {
  line: number;
  text: string;
}

/** Before a heading if there is one, else between paragraphs, lines or words; never inside a private key. */
function lengthToCut(start: string): number {
  const keyAt = start.lastIndexOf('\n-----BEGIN');
  if (keyAt > 0 && !start.includes('-----END', keyAt)) return keyAt + 1;
  const gaps = ['\n#', '\n\n', '\n', '。', ' ', ...',，、;/|\t'].map((gap) => start.lastIndexOf(gap) + 1);
  return gaps.find((at) => at > start.length / 3) ?? start.length - Number(!start.slice(-2).isWellFormed());
}

function* pieces({ text, line }: Piece, maxChars: number): Generator<Piece> {
  for (let at = 0; at < text.length;) {
    const start = text.slice(at, at + maxChars);
    const piece = at + maxChars >= text.length ? start : start.slice(0, lengthToCut(start));
    if (piece.trim()) yield { line, text: piece };
    at += piece.length;
    if (at < text.length) line += piece.split('\n').length - 1;
  }
}

/** Keys are masked first, so the index never holds one. */
export function* cutUp(whole: Piece): Generator<Piece> {
  for (const { line, text } of pieces(whole, MASKED_AT_ONCE_CHARS))
    yield* pieces({ line, text: maskKeepingLines(text) }, PASSAGE_CHARS);
}

export const termsOfText = (text: string) =>
  text
    .split('\n')
    .map((line) => {
      const terms = termsOfLine(line);
      return terms && FIRST_PERSON.test(line) ? `${terms} ${FIRST_PERSON_MARK}` : terms;
    })
    .join('\n');
