// How well one passage answers a question: BM25 of the whole, of its best window of lines and of its best line.
import type { Candidate } from './candidates.ts';
import type { Idea } from './ideas.ts';
import { FIRST_PERSON_MARK } from './terms.ts';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.4;
const LINE_TERMS = 14;
/** What a window takes of the two lines before its middle one and the two after. */
const WINDOW = [0.25, 0.6, 1, 0.6, 0.25];
const WINDOW_LINES = 2.7;
/** For two words that are neighbours in the question and nearly so in a line. */
const PAIR_BONUS = 0.4;
/** For a line that begins with a word of the question: its speaker, or its label. */
const LEAD_BONUS = 0.3;
/** People tell facts about themselves, and only ask or remark about others. */
const FIRST_PERSON_BONUS = 0.3;

export interface Measures {
  whole: number;
  window: number;
  line: number;
  /** The lines that match, best first. */
  matches: { offset: number; score: number }[];
  lines: Line[];
  /** Those of the best window's middle line and its neighbours. */
  bestWords: string[];
}

interface Line {
  offset: number;
  words: string[];
  /** For each idea, how often the line says it. Absent if it says none. */
  counts?: number[];
  pairs: number;
}

/** `slots` gives the places in `ideas` of each term. */
function readLines(terms: string, ideas: Idea[], slots: Map<string, number[]>): Line[] {
  return terms.split('\n').flatMap((text, offset) => {
    if (!text) return [];
    const words = text.split(' ');
    const line: Line = { offset, words, pairs: 0 };
    const lastAt: number[] = [];
    const paired: boolean[] = [];
    words.forEach((word, at) => {
      if (!slots.has(word)) return;
      for (const slot of slots.get(word) ?? []) {
        line.counts ??= ideas.map(() => 0);
        line.counts[slot] = (line.counts[slot] ?? 0) + (ideas[slot]?.terms.get(word) ?? 0);
        for (const other of [slot - 1, slot + 1]) {
          const pair = Math.min(slot, other);
          if (paired[pair] || at - (lastAt[other] ?? -Infinity) > 2) continue;
          paired[pair] = true;
          line.pairs +=
            PAIR_BONUS * Math.min(ideas[slot]?.windowWeight ?? 0, ideas[other]?.windowWeight ?? 0);
        }
        lastAt[slot] = at;
      }
    });
    return line;
  });
}

export function measurer(ideas: Idea[], meanTermCount: number): (candidate: Candidate) => Measures {
  const slots = new Map<string, number[]>();
  ideas.forEach(({ terms }, slot) =>
    terms.forEach((_, term) => slots.set(term, [...(slots.get(term) ?? []), slot])),
  );

  function bm25(
    weight: 'passageWeight' | 'windowWeight',
    lines: (Line | undefined)[],
    usualLength: number,
    shares?: number[],
  ) {
    const length = lines.reduce((sum, line, at) => sum + (line?.words.length ?? 0) * (shares?.[at] ?? 1), 0);
    const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usualLength);
    return ideas.reduce((score, idea, slot) => {
      let count = 0;
      for (let at = 0; at < lines.length; at++)
        count += (lines[at]?.counts?.[slot] ?? 0) * (shares?.[at] ?? 1);
      return score + ((idea[weight] * count) / (count + damping)) * (SATURATION + 1);
    }, 0);
  }

  return ({ terms }) => {
    const lines = readLines(terms, ideas, slots);
    const matches: Measures['matches'] = [];
    let [window, middle] = [0, -Infinity];
    lines.forEach((line, at) => {
      if (!line.counts) return;
      const around = WINDOW.map((_, place) => lines[at + place - 2]);
      const together = bm25('windowWeight', around, WINDOW_LINES * LINE_TERMS, WINDOW) + line.pairs;
      if (together > window) [window, middle] = [together, at];
      let score = bm25('windowWeight', [line], LINE_TERMS) + line.pairs;
      if (slots.has(line.words[0] ?? '')) score *= 1 + LEAD_BONUS;
      if (line.words.at(-1) === FIRST_PERSON_MARK) score *= 1 + FIRST_PERSON_BONUS;
      matches.push({ offset: line.offset, score });
    });
    matches.sort((one, other) => other.score - one.score);
    return {
      whole: bm25('passageWeight', lines, meanTermCount),
      window,
      line: matches[0]?.score ?? 0,
      matches,
      lines,
      bestWords: [-1, 0, 1].flatMap((step) => lines[middle + step]?.words ?? []),
    };
  };
}
