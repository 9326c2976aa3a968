// The ranking by keywords. A note's age plays no part in it.
import { pace } from '../../platform/pace.ts';
import { longQuery } from '../../platform/sqlite-thread.ts';
import type { Database } from '../../platform/sqlite.ts';
import { ALLOWED, findCandidates, type Candidate, type Wanted } from './candidates.ts';
import { closeness } from './dates.ts';
import { ideasOf, type Totals } from './ideas.ts';
import { likenessToLeaders } from './likeness.ts';
import { measurer, type Measures } from './measure.ts';
import type { Hit } from './passage.ts';
import { literalPattern, type Query } from './query.ts';

const SHARES = { whole: 0.3, window: 0.5, line: 0.2 };
const DATE_BONUS = 0.5;
const LIKENESS_BONUS = 0.15;
/** Another line of the same passage is worth showing if it scores this share of the best. */
const ALMOST = 0.6;

export interface KeywordHit extends Hit {
  otherOffsets: number[];
}

export interface KeywordRanking {
  hits: KeywordHit[];
  /** The terms that count as a match. */
  terms: Set<string>;
}

/** For a question made only of signs or stop words, such as ":-)" or "The Who". */
async function literally(
  database: Database,
  text: string,
  { count, filesOnly }: Wanted,
): Promise<KeywordHit[]> {
  const sought = literalPattern(text);
  // Else the passages that have "it" in "with" would use up the limit.
  const asWords = /^[a-z ]+$/i.test(text) ? `*[^a-z]${text.toLowerCase()}[^a-z]*` : '*';
  const rows = await longQuery<{ id: number; text: string }>(
    database,
    `SELECT id, text FROM search_passages WHERE text LIKE @pattern ESCAPE '\\' AND ${ALLOWED}
       AND ' ' || lower(text) || ' ' GLOB @asWords ORDER BY id DESC LIMIT @count`,
    { pattern: `%${text.replace(/[\\%_\0]/g, '\\$&')}%`, asWords, count, filesOnly: Number(!!filesOnly) },
  );
  return rows.flatMap(({ id, text }) => {
    const offset = text.split('\n').findIndex((line) => sought.test(line));
    return offset < 0 ? [] : { passageId: id, offset, score: 1, otherOffsets: [] };
  });
}

export async function rankByKeywords(
  database: Database,
  query: Query,
  wanted: Wanted,
): Promise<KeywordRanking> {
  const { period } = query;
  if (query.terms.size === 0 && !period)
    return { hits: await literally(database, query.text, wanted), terms: new Set() };
  const [totals] = (await longQuery(
    database,
    'SELECT count(*) AS passages, total(term_count) AS terms FROM search_passages',
  )) as [Totals];
  const ideas = await ideasOf(database, query, totals);
  const measure = measurer(ideas, totals.terms / totals.passages);
  const measured: (Candidate & Measures)[] = [];
  for (const candidate of await findCandidates(database, ideas, period, wanted)) {
    measured.push({ ...candidate, ...measure(candidate) });
    await pace();
  }
  const scales = (['whole', 'window', 'line'] as const).map(
    (kind) => [kind, SHARES[kind] / (Math.max(0, ...measured.map((each) => each[kind])) || 1)] as const,
  );
  // In "what happened yesterday" the day is the question, and a note that only says "happened" is no answer.
  const wordsCount = period && !ideas.some(({ isSubject }) => isSubject) ? 0.2 : 1;
  const scored = measured
    .map((each) => {
      const byWords = scales.reduce((sum, [kind, scale]) => sum + each[kind] * scale, 0);
      const byDate = period && each.day ? DATE_BONUS * closeness(each.day, period) : 0;
      return { ...each, score: wordsCount * byWords + byDate };
    })
    .sort((one, other) => other.score - one.score || other.id - one.id);
  const terms = new Set(ideas.flatMap((idea) => [...idea.terms.keys()]));
  const likeness = likenessToLeaders(scored, terms);
  const hits = scored.map(({ id, score, line, matches: [best, ...others] }, at) => ({
    passageId: id,
    offset: best?.offset ?? 0,
    score: (score + wordsCount * LIKENESS_BONUS * (likeness[at] ?? 0)) / (1 + LIKENESS_BONUS),
    otherOffsets: others.filter((other) => other.score >= ALMOST * line).map(({ offset }) => offset),
  }));
  return { hits: hits.sort((one, other) => other.score - one.score).slice(0, wanted.count), terms };
}
