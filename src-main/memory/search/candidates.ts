// The passages that are worth scoring closely.
import { daysAfter } from '../../platform/clock.ts';
import { longQuery } from '../../platform/sqlite-thread.ts';
import type { Database } from '../../platform/sqlite.ts';
import { TOLD_WITHIN_DAYS, type Period } from './dates.ts';
import type { Idea } from './ideas.ts';

export interface Candidate {
  id: number;
  day: string | null;
  termCount: number;
  terms: string;
}

export interface Wanted {
  count: number;
  filesOnly?: boolean;
}

// The "+" keeps SQLite from handing FTS5 the ids one at a time.
export const ALLOWED =
  '(NOT @filesOnly OR +rowid NOT IN (SELECT id FROM search_passages WHERE turn IS NOT NULL))';
const MATCHING = `SELECT rowid AS id FROM search_terms WHERE search_terms MATCH @match AND ${ALLOWED}`;
const COMMON_SHARE = 0.5;
const IN_PERIOD = 'substr(day, -length(@from)) BETWEEN @from AND @to';

/** A term holds no quotation mark. */
const anyOf = (ideas: Idea[]) =>
  ideas.flatMap(({ terms }) => [...terms.keys()].map((term) => `"${term}"`)).join(' OR ');

function twoOfRarest(ideas: Idea[]): string {
  const rarest = ideas
    .filter(({ share }) => share > 0 && share < COMMON_SHARE)
    .sort((one, other) => one.share - other.share)
    .slice(0, 3);
  return rarest
    .slice(0, -1)
    .map((idea, at) => `((${anyOf([idea])}) AND (${anyOf(rarest.slice(at + 1))}))`)
    .join(' OR ');
}

export async function findCandidates(
  database: Database,
  ideas: Idea[],
  period: Period | undefined,
  { count, filesOnly }: Wanted,
): Promise<Candidate[]> {
  const ids = new Set<number>();
  async function take(sql: string, values: object): Promise<void> {
    const rows = await longQuery<{ id: number }>(database, `${sql} LIMIT @count`, {
      count,
      filesOnly: Number(!!filesOnly),
      ...values,
    });
    for (const { id } of rows) ids.add(id);
  }
  // FTS5 gives no weight to a term that most passages hold, yet would spend most of its time on it.
  const all = anyOf(ideas);
  const match = anyOf(ideas.filter(({ share }) => share < COMMON_SHARE)) || all;
  if (match) await take(`${MATCHING} ORDER BY bm25(search_terms)`, { match });
  // FTS5 prefers short passages, so a crowd of them with one word each can keep out a long log with several.
  const pairs = ids.size < count ? '' : twoOfRarest(ideas);
  if (pairs)
    await take(`${MATCHING} ORDER BY bm25(search_terms)`, { match: pairs, count: Math.ceil(count / 4) });
  if (match !== all && ids.size < count) await take(`${MATCHING} ORDER BY rowid DESC`, { match: all });
  if (period) {
    const to = period.to.length > 'MM-DD'.length ? daysAfter(period.to, TOLD_WITHIN_DAYS) : period.to;
    const dated = `+rowid IN (SELECT id FROM search_passages WHERE ${IN_PERIOD})`;
    if (all)
      await take(`${MATCHING} AND ${dated} ORDER BY bm25(search_terms)`, {
        match: all,
        from: period.from,
        to,
      });
    await take(`SELECT id FROM search_passages WHERE ${IN_PERIOD} AND ${ALLOWED} ORDER BY day DESC`, period);
  }
  return database.all<Candidate>(
    'SELECT id, day, term_count AS termCount, terms FROM search_passages WHERE id IN (SELECT value FROM json_each(?))',
    JSON.stringify([...ids]),
  );
}
