// What the index is made of, and what a ranking says about it.

/** Some lines of one file or turn, with keys masked. A daily log of ordinary length is one passage. */
export interface Passage {
  id: number;
  /** Null for a turn. */
  path: string | null;
  /** The turn's position; null for a file. */
  turn: number | null;
  /** The number of its first line. */
  line: number;
  /** YYYY-MM-DD, for a turn or a file with a date in its name. */
  day: string | null;
  text: string;
}

/** A passage's place in a ranking. A ranking names a passage once, best first. */
export interface Hit {
  passageId: number;
  /** Which of the passage's lines matches best, from 0. */
  offset: number;
  /** Above 0; higher is better. */
  score: number;
}

/** The ranking that answers, and what the owner should know of how it was made. */
export interface Ranking {
  hits: Hit[];
  method: 'keywords' | 'keywords+meaning';
  note?: string;
}
