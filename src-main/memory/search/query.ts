// A question as terms and days. No sign in it has a meaning of its own, so none can be a syntax error.
import { findDate, type Period } from './dates.ts';
import { functionWords } from './languages.ts';
import { charactersOf, folded, isUnspaced, namesIn, pairsOf, termsOfWord, wordsOf } from './terms.ts';

const MAX_TERMS = 48;
/** A note may name the date too, but many name the year. */
const DATE_WORD_WEIGHT = 0.3;
const FUNCTION_WORD_WEIGHT = 0.1;

export interface Query {
  /** As typed, less the signs around its words. */
  text: string;
  /** In the question's order, each with its weight. */
  terms: Map<string, number>;
  period?: Period;
}

/** Chinese function words, and the kana that Japanese grammar is written in. */
const PARTICLE = /[\p{sc=Hiragana}的了是在我你他她它吗呢吧和有个也都就这那什么哪谁嗎個這麼誰]/u;
const KOREAN_PARTICLE = /^.(?:[은는이가을를에의도와과로만]|에서|으로|에는|이랑)$/;

/** A character counts alone only where it may be a word: 猫 in the sentence 我的猫, but not 京 in 北京. */
function unspacedTerms(run: string): string[] {
  const characters = charactersOf(run);
  const whole = characters.join('');
  const words = [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(whole)];
  const alone = characters.filter((character, at) =>
    /\p{sc=Han}/u.test(character)
      ? !PARTICLE.test(character) &&
        (PARTICLE.test(whole) || words.some(({ segment }) => segment === character))
      : at === 0 && KOREAN_PARTICLE.test(whole),
  );
  return characters.length === 1 ? characters : [...pairsOf(characters), ...alone];
}

const termsOf = (text: string) =>
  wordsOf(text).flatMap((word) => (isUnspaced(word) ? unspacedTerms(word) : termsOfWord(word) || []));

/** The text itself in any letter case, and not as part of a longer word. */
export function literalPattern(text: string): RegExp {
  const escaped = RegExp.escape(text);
  return new RegExp(`${/^\w/.test(text) ? '\\b' : ''}${escaped}${/\w$/.test(text) ? '\\b' : ''}`, 'i');
}

const grammar = new Set(functionWords.split(/\s+/));

/** One such word alone may be English, as "die" is. */
function grammarIn(question: string): string[] {
  const words = new Set(wordsOf(question).filter((word) => grammar.has(word)));
  return words.size > 1 ? [...words].map(termsOfWord) : [];
}

/** `today` gives the user's date, YYYY-MM-DD. */
export function readQuery(text: string, today: () => string): Query {
  const question = folded(text).replace(/\s+/g, ' ');
  const date = findDate(question, today);
  const terms = new Map(
    termsOf(date ? question.replace(date.words, ' ') : question).map((term) => [term, 1]),
  );
  for (const name of namesIn(text)) terms.set(name, 1);
  for (const term of grammarIn(question)) if (terms.has(term)) terms.set(term, FUNCTION_WORD_WEIGHT);
  for (const term of date && !date.isRelative ? termsOf(date.words) : [])
    if (!terms.has(term)) terms.set(term, DATE_WORD_WEIGHT);
  const bare = /\p{L}.*\p{L}/su.test(text) ? text.replace(/^["'“‘(\s]+|["'”’).,?!\s]+$/g, '') : text;
  return { text: bare, terms: new Map([...terms].slice(0, MAX_TERMS)), period: date?.period };
}
