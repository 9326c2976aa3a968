// A passage as the short texts that a model reads.
import type { Embedder, Piece } from './embedder.ts';

const MARKS = /^[\s>#*+-]*(?:\[[ x]\] )?|<!--.*?-->/g;
/** A whole line if it is short; else up to the end of a sentence, or failing that a word. */
const PIECE = /.{1,400}$|.{100,400}(?:[.!?]\s|[。！？])|.{100,400}\s|.{1,400}/gsu;

export function piecesOf(passage: string, embedder: Pick<Embedder, 'canRead' | 'wantsContext'>): Piece[] {
  const pieces = passage
    .split('\n')
    .flatMap((line, offset) =>
      (line.replace(MARKS, '').match(PIECE) ?? [])
        .filter((text) => /\p{L}/u.test(text) && embedder.canRead(text))
        .map((text) => ({ offset, text: text.trim() })),
    );
  if (!embedder.wantsContext) return pieces;
  return pieces.map(({ offset, text }, at) => ({
    offset,
    text: at > 0 ? `${pieces[at - 1]?.text}\n${text}` : text,
  }));
}
