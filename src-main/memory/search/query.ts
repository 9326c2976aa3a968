// A question as terms and days. No sign in it has a meaning of its own, so none can be a syntax error.
import { findDate, type Period } from './dates.ts';
import { charactersOf, folded, isUnspaced, pairsOf, termsOfWord, wordsOf } from './terms.ts';

const MAX_TERMS = 48;
/** A note may name the date too, but many name the year. */
const DATE_WORD_WEIGHT = 0.3;

export interface Query {
  text: string;
  /** In the question's order, each with its weight. */
  terms: Map<string, number>;
  period?: Period;
}

const PARTICLE = /^[\p{sc=Hiragana}的了是在我你他她它吗呢吧和有个也都就这那]$/u;
const KOREAN_PARTICLE = /^.(?:[은는이가을를에의도와과로만]|에서|으로|에는|이랑)$/;

/** A character counts alone only where it is a word: 猫 in 我的猫, but not 京 in 北京. */
function unspacedTerms(run: string): string[] {
  const characters = charactersOf(run);
  if (characters.length === 1) return characters;
  const whole = characters.join('');
  if (/\p{sc=Hangul}/u.test(whole))
    return [...pairsOf(characters), ...(KOREAN_PARTICLE.test(whole) ? characters.slice(0, 1) : [])];
  const words = [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(whole)].map(
    ({ segment }) => segment,
  );
  return [
    ...pairsOf(characters),
    ...words.filter((word) => /^\p{sc=Han}$/u.test(word) && !PARTICLE.test(word)),
  ];
}

const termsOf = (text: string) =>
  wordsOf(text).flatMap((word) => (isUnspaced(word) ? unspacedTerms(word) : termsOfWord(word) || []));

/** `today` is the user's date, YYYY-MM-DD. */
export function readQuery(text: string, today: string): Query {
  const question = folded(text).replace(/\s+/g, ' ');
  const date = findDate(question, today);
  const terms = new Map(
    termsOf(date ? question.replace(date.words, ' ') : question).map((term) => [term, 1]),
  );
  for (const term of date && !date.isRelative ? termsOf(date.words) : [])
    if (!terms.has(term)) terms.set(term, DATE_WORD_WEIGHT);
  return { text, terms: new Map([...terms].slice(0, MAX_TERMS)), period: date?.period };
}
