// What a question's terms are worth in this index, and which other terms may stand for them.
import { distance } from 'fastest-levenshtein';
import { longQuery } from '../../platform/sqlite-thread.ts';
import type { Database } from '../../platform/sqlite.ts';
import { framingWords, kindredWords } from './english.ts';
import { rootOf } from './languages.ts';
import type { Query } from './query.ts';
import { termsOfLine } from './terms.ts';

const FRAMING_WEIGHT = 0.5;
const KIN_WEIGHT = 0.7;
const MAX_GUESSES = 8;
/** About three lines. */
const WINDOW_TERMS = 42;

/** One term of the question. */
export interface Idea {
  /** The terms in the index that say it, each with how well. */
  terms: Map<string, number>;
  /** It is neither part of a date nor of the question's frame. */
  isSubject: boolean;
  /** The share of passages that hold it. */
  share: number;
  /** How much it tells one passage from another, and one window of lines from another. */
  passageWeight: number;
  windowWeight: number;
}

export interface Totals {
  passages: number;
  terms: number;
}

type Entry = { term: string; doc: number; cnt: number };

/** The group of words that has this term, as terms. Stemming every group would slow a process's first search. */
function groupOf(term: string, groups: string): string[] | undefined {
  const start = term.slice(0, 2);
  return groups
    .split(/\s+/)
    .filter((group) => group.startsWith(start) || group.includes(`,${start}`))
    .map((group) => termsOfLine(group).split(' '))
    .find((terms) => terms.includes(term));
}

/** For a word that is nowhere: its other forms, words that begin with it and, in a longer question, slips of the finger. */
async function guesses(database: Database, term: string, isInSentence: boolean): Promise<Entry[]> {
  if (!/^\p{L}{3,}$/u.test(term)) return [];
  const allowsSlip = isInSentence && term.length >= 5;
  const root = rootOf(term);
  const startingWith = (start: string) =>
    longQuery<Entry>(
      database,
      'SELECT * FROM search_vocabulary WHERE term >= ? AND term < ? LIMIT 300',
      start,
      `${start}\u{10ffff}`,
    );
  const isNear = (other: string) =>
    other.startsWith(term) ||
    rootOf(other) === root ||
    (allowsSlip && (distance(other, term) === 1 || (other.length > 3 && term.startsWith(other))));
  const starts = new Set([root, allowsSlip ? term.slice(0, 3) : term]);
  const found = await Promise.all([...starts].map(startingWith));
  const entries = new Map(found.flat().map((entry) => [entry.term, entry]));
  return [...entries.values()].filter((entry) => isNear(entry.term)).slice(0, MAX_GUESSES);
}

export async function ideasOf(database: Database, query: Query, totals: Totals): Promise<Idea[]> {
  const lookUp = (terms: string[]) =>
    longQuery<Entry>(
      database,
      'SELECT v.* FROM json_each(?) CROSS JOIN search_vocabulary v ON term = value',
      JSON.stringify(terms),
    );
  const known: { term: string; weight: number; entries: Entry[] }[] = [];
  for (const [term, weight] of query.terms) {
    known.push({
      term,
      weight: groupOf(term, framingWords) ? weight * FRAMING_WEIGHT : weight,
      entries: await lookUp(groupOf(term, kindredWords) ?? [term]),
    });
  }
  const isSentence = known.filter(({ entries }) => entries.length > 0).length >= 2;
  for (const each of known)
    if (each.entries.length === 0) each.entries = await guesses(database, each.term, isSentence);
  return known.map(({ term, weight, entries }) => {
    const share = 1 - entries.reduce((without, { doc }) => without * (1 - doc / totals.passages), 1);
    const uses = entries.reduce((sum, { cnt }) => sum + cnt, 0);
    return {
      terms: new Map(entries.map((entry) => [entry.term, entry.term === term ? 1 : KIN_WEIGHT])),
      isSubject: weight === 1,
      share,
      passageWeight: weight * Math.log((totals.passages + 1) / (share * totals.passages + 0.5)),
      windowWeight: weight * Math.log(1 + totals.terms / WINDOW_TERMS / (uses + 0.5)),
    };
  });
}
