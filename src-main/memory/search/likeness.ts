// An answer is often spread over several days, in other words than the question's. The words around the best
// matches show which other passages are on the same subject.
import type { Measures } from './measure.ts';
import { FIRST_PERSON_MARK } from './terms.ts';

const LEADERS = 2;

/** For passages in order of score, from 0 to 1. The leaders have 1, so it never puts another before them. */
export function likenessToLeaders(passages: (Measures & { score: number })[], asked: Set<string>): number[] {
  const telling = new Map<string, number>();
  for (const { bestWords, score } of passages.slice(0, LEADERS)) {
    for (const word of new Set(bestWords))
      if (!asked.has(word) && word !== FIRST_PERSON_MARK) telling.set(word, (telling.get(word) ?? 0) + score);
  }
  const holders = new Map<string, number>();
  const shared = passages.map(({ lines }) => {
    const held = new Set<string>();
    for (const { words } of lines) for (const word of words) if (telling.has(word)) held.add(word);
    for (const word of held) holders.set(word, (holders.get(word) ?? 0) + 1);
    return [...held];
  });
  const worth = (word: string) =>
    (telling.get(word) ?? 0) * Math.log((passages.length + 1) / ((holders.get(word) ?? 0) + 0.5));
  const sums = shared.map((words) => words.reduce((sum, word) => sum + worth(word), 0));
  const most = Math.max(0, ...sums.slice(LEADERS)) || 1;
  return sums.map((sum, at) => (at < LEADERS ? 1 : sum / most));
}
