// What a question is about, apart from what a model cannot judge. To it, "yesterday" is near every note that says
// "yesterday", and one invoice number is as good as another.
import { maskKeys } from '../../platform/masking.ts';
import { closeness, findDate } from '../search/dates.ts';
import { framingWords } from '../search/english.ts';
import type { Passage } from '../search/passage.ts';
import { folded, termsOfLine } from '../search/terms.ts';
import { mean } from './vectors.ts';

// Meaning widens the range of scores, so these need more than keywords gave them.
const DATE_BONUS = 1;
const CODE_BONUS = 2;

const framing = new Set(termsOfLine(framingWords).split(' '));

export interface Subject {
  /** None if it asks only about some days, or holds nothing but numbers, signs and stop words. */
  text?: string;
  /** For being from the days that it names, and for holding its codes and numbers. */
  bonus: (passage: Pick<Passage, 'text' | 'day'>) => number;
}

const codesIn = (text: string) =>
  (text.toLowerCase().match(/[a-z\d]+(?:[-_.:/][a-z\d]+)*/g) ?? []).filter(
    (word) => word.length >= 3 && /\d/.test(word),
  );

export function subjectOf(query: string, today: () => string): Subject {
  // First, since a key whose letter case has changed is no longer recognised.
  const masked = maskKeys(query);
  const plain = folded(masked).replace(/\s+/g, ' ');
  const date = findDate(plain, today);
  const subject = date ? plain.replace(date.words, ' ') : masked;
  const isTelling = (term: string) => /\p{L}/u.test(term) && !(date && framing.has(term));
  const codes = codesIn(plain).filter((code) => !date?.words.includes(code));
  return {
    text: termsOfLine(subject).split(' ').some(isTelling) ? subject : undefined,
    bonus({ text, day }) {
      const held = new Set(codes.length > 0 ? codesIn(text) : []);
      const forDate = date && day ? DATE_BONUS * closeness(day, date.period) : 0;
      return forDate + CODE_BONUS * mean(codes.map((code) => Number(held.has(code))));
    },
  };
}
