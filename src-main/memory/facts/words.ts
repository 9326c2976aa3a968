// Comparing what two texts say, by their words. Unlike in search, "not" counts, and endings are cut cautiously.
import { stem } from 'porter2';
import { recent } from '../../platform/recent.ts';
import {
  charactersOf,
  folded,
  isUnspaced,
  pairsOf,
  withoutGrammar,
  wordsOf as writtenWords,
} from '../search/terms.ts';

const fillers = new Set(
  `a an the i im me my mine we our us you your he his him she her they their them it its user users owner owners
  is am are was were be been has have had do does did to of in on at for from with and that this as s m ve ll d re`.split(
    /\s+/,
  ),
);
const NEGATION =
  /\b(no|not|never|nor|cannot|nao|nunca|pas|jamais|nicht|kein\w*|nie|non|niet|geen)\b|(?<!\p{L})(не|нет)(?!\p{L})|[不没]|ない|ません/u;

const spelledOut = (text: string) => folded(text).replace(/\b(?:can'?not|can't|won't)\b|n't\b/g, ' not');

/** Only an inflection goes. The stemmer tells "care" from "car", but alone it would take "university" for "universe". */
function stemOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return withoutGrammar(word);
  const cut = /^(.{3,}?)(?:ies|ing|ed|es|e|y|(?<!s)s)$/.exec(word)?.[1];
  if (!cut) return word;
  const stemmed = stem(word);
  return stemmed.startsWith(cut.replace(/(.)\1$/, '$1')) ? stemmed : cut;
}

/** What every form of a word begins with, so that a plain search for it rules most texts out quickly. */
export const startOf = (word: string) => word.replace(/(?<=...)[ei]$/, '');

/** The words that carry meaning, in order. In a script without spaces, each pair of characters is one. */
export function wordsOf(text: string): string[] {
  return writtenWords(spelledOut(text).replaceAll("'", ' ')).flatMap((word) => {
    if (!isUnspaced(word)) return fillers.has(word) ? [] : [stemOf(word)];
    const characters = charactersOf(word);
    return characters.length === 1 ? characters : pairsOf(characters);
  });
}

/** Equal for two wordings that differ only in fillers, endings and punctuation. */
const gistIn = (text: string) => wordsOf(text).join(' ') || folded(text);

const NEGATIONS = new RegExp(NEGATION, 'gu');

// Each new fact is compared with all the others.
const senses = recent<{ gist: string; claim: string; isNegated: boolean }>(10_000);

/** `claim` is the gist of what it affirms or denies. */
export function senseOf(text: string) {
  const known = senses.get(text);
  if (known) return known;
  const [gist, spelt] = [gistIn(text), spelledOut(text)];
  const bare = spelt.replace(NEGATIONS, '').replace(/\b(?:longer|any ?more)\b/g, '');
  return senses.set(text, { gist, claim: bare === spelt ? gist : gistIn(bare), isNegated: isNegated(text) });
}

export const gistOf = (text: string) => senseOf(text).gist;

/** The share of these words that the text has. */
export function shareIn(words: readonly string[], text: string | ReadonlySet<string>): number {
  const present = typeof text === 'string' ? new Set(wordsOf(text)) : text;
  // One Chinese character is a word, but lies in the pairs of a longer run.
  const isInPair = (word: string) =>
    /^\p{sc=Han}$/u.test(word) && [...present].some((pair) => pair.includes(word));
  const has = (word: string) => present.has(word) || isInPair(word);
  return words.length === 0 ? 0 : words.filter(has).length / words.length;
}

export const isNegated = (text: string) => NEGATION.test(spelledOut(text));

/** Tells whether another text is this one with a denial added or taken away. */
export function opposing(text: string): (other: string) => boolean {
  const { claim, isNegated } = senseOf(text);
  return (other) => {
    const sense = senseOf(other);
    return sense.claim === claim && sense.isNegated !== isNegated;
  };
}

/** Joined again, they are the text. */
export const sentencesOf = (text: string) =>
  text.split(/(?<=(?<!\b(?:\p{Lu}|Dr|Mr|Mrs|Ms|St|\d{1,2}))[.!?;]\s)(?=\s*\S)|(?<=[。！？\n])/u);
