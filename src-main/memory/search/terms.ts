// Text as the terms that the index holds. A change here needs `apus memory index --rebuild`.
import { stem } from 'porter2';
import { NAMES, plainForms, stopWords } from './english.ts';

/** It ends the terms of a line in which someone speaks of themselves. FTS5 takes it for a space. */
export const FIRST_PERSON_MARK = '.';

const MAX_TERM_CHARS = 64;
const MAX_REMEMBERED_WORDS = 30_000;

// Korean has spaces, but joins its particles to the word, so it is cut up the same way.
const UNSPACED = String.raw`\u3099-\u309a\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ\uff9e\uff9f`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}\xad]--[\ufe0f${UNSPACED}]]`;
const WORDS = String.raw`[${UNSPACED}]+|[a-zA-Z](?:\+\+|#)(?!\w)|${LETTER}+(?:n['’]t\b|['’](?:s|d|m|ll|re|ve)\b)?|\p{Extended_Pictographic}`;
// The same for plain ASCII, several times faster.
const ASCII_WORDS = /[a-z](?:\+\+|#)(?!\w)|[a-z\d]+(?:'(?:t|s|d|m|ll|re|ve)\b)?/gi;
// Each takes a millisecond to make, and plain ASCII needs neither.
let words: RegExp | undefined;
let unspaced: RegExp | undefined;

export const isUnspaced = (word: string) =>
  word.charCodeAt(0) > 0x7f && (unspaced ??= new RegExp(`^[${UNSPACED}]`, 'v')).test(word);
const isAscii = (text: string) => !/[^\0-\x7f]/.test(text);

const spelledOut: Record<string, string> = { ς: 'σ', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', '’': "'" };

/** Without letter case, accents, or the optional vowel marks of Hebrew and Arabic. */
export const folded = (text: string) =>
  isAscii(text)
    ? text.toLowerCase()
    : text
        .normalize('NFKD')
        .toUpperCase()
        .toLowerCase()
        .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\xad/g, '')
        .replace(/[ςøłđæœ’]/g, (letter) => spelledOut[letter] ?? letter)
        .normalize('NFC');

/** The endings that nouns and adjectives take in Cyrillic and Greek. */
const CASE_ENDING =
  /(?<=[а-яіє]{3})(?:[ая]ми|[ео]го|[ео]му|[аеиоуыяю][мхв]|[аеиіоуыьэюяє]{1,2})$|(?<=[α-ω]{3})(?:ων|[αεηιουω]{1,2}σ?)$/;

/** Arabic joins "the" to its word, and "and", "with" or "for" to that. */
const ARABIC_ARTICLE = /^(?:[وبفك]?ال|لل)(?=.{3})/;

export const withoutGrammar = (word: string) => word.replace(CASE_ENDING, '').replace(ARABIC_ARTICLE, '');

function stemOf(word: string): string {
  const plain = folded(word).replace(/'(?!t).*/, '');
  if (stopWords.has(plain)) return '';
  if (/^[a-z]+$/.test(plain)) return stem(plainForms.get(plain) ?? plain.slice(0, MAX_TERM_CHARS));
  const term = plain.slice(0, MAX_TERM_CHARS).toWellFormed();
  // FTS5 would split a term at any other sign.
  return withoutGrammar(term.replace(/[^a-z\d+#\x80-\uffff]|(?<=^\d+)(?:st|nd|rd|th)$/g, ''));
}

export const charactersOf = (run: string) => [...run.normalize('NFKC')];
export const pairsOf = (characters: string[]) => characters.slice(1).map((next, at) => characters[at] + next);

const stems = new Map<string, string>();

/** One word as terms with spaces between; nothing for a stop word. */
export function termsOfWord(word: string): string {
  let terms = stems.get(word);
  if (terms !== undefined) return terms;
  if (isUnspaced(word)) {
    // No dictionary knows every name, so each character and each pair of them is a term.
    const characters = charactersOf(word);
    return [...pairsOf(characters), ...characters].join(' ');
  }
  if (stems.size >= MAX_REMEMBERED_WORDS) stems.clear();
  // A copy, since a match keeps the whole text that it was found in alive.
  stems.set(structuredClone(word), (terms = stemOf(word)));
  return terms;
}

export const wordPattern = (text: string) =>
  isAscii(text) ? ASCII_WORDS : (words ??= new RegExp(WORDS, 'gvi'));
export const wordsOf = (text: string): string[] => text.match(wordPattern(text)) ?? [];

export const namesIn = (text: string) => text.match(NAMES)?.map((name) => name.toLowerCase()) ?? [];

export function termsOfLine(line: string): string {
  let terms = '';
  for (const word of wordsOf(line)) {
    const more = termsOfWord(word);
    if (more) terms += terms ? ` ${more}` : more;
  }
  for (const name of namesIn(line)) terms += terms ? ` ${name}` : name;
  return terms;
}
