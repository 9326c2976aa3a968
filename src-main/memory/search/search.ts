// One search, from the question to the lines that answer it.
import type { MemoryResult } from '../../contract/memory.ts';
import { errorCode } from '../../platform/files.ts';
import type { Database } from '../../platform/sqlite.ts';
import { todayOf } from '../today.ts';
import type { Hit, Passage, Ranking } from './passage.ts';
import { readQuery } from './query.ts';
import { rankByKeywords, type KeywordHit } from './rank.ts';
import { refreshIndex, type Index } from './refresh.ts';
import { snippetOf, type Sought } from './snippet.ts';

const MIN_CANDIDATES = 40;
/** What each further line of one file keeps of the score of the one before. */
const REPEAT_SHARE = 0.7;
/** For a log or a turn, so that as many days as possible are seen first. */
const DATED_REPEAT_SHARE = 0.1;

export interface Search {
  query: string;
  limit: number;
  filesOnly?: boolean;
  exceptTurnId?: string;
  /** Joins a second ranking to that of the keywords. */
  fuse?: (query: string, hits: Hit[]) => Promise<Ranking>;
}

export interface Found {
  passage: Passage;
  lines: string[];
  offset: number;
  score: number;
  turn?: MemoryResult['conversation'];
}

export interface Answer extends Omit<Ranking, 'hits'> {
  found: Found[];
  sought: Sought;
}

/** Undefined if it has gone since it was ranked. */
function load(database: Database, { passageId }: Hit): Pick<Found, 'passage' | 'turn'> | undefined {
  const passage = database.get<Passage>(
    'SELECT id, path, turn, line, day, text FROM search_passages WHERE id = ?',
    passageId,
  );
  if (!passage?.turn) return passage && { passage };
  const turn = database.get<Omit<NonNullable<Found['turn']>, 'untrusted'> & { untrusted: number | null }>(
    `SELECT key AS sessionKey, title, id AS turnId, body ->> 'at' AS at, body ->> 'untrusted' AS untrusted
     FROM turns JOIN conversations ON key = conversation WHERE position = ?`,
    passage.turn,
  );
  return turn && { passage, turn: { ...turn, untrusted: !!turn.untrusted } };
}

function spread(database: Database, hits: Hit[], keywordHits: KeywordHit[], search: Search) {
  const others = new Map(keywordHits.map((hit) => [hit.passageId, [hit.offset, ...hit.otherOffsets]]));
  const repeats = new Map<string | number | null, number>();
  return hits
    .flatMap((hit) => {
      const place = load(database, hit);
      if (!place || (place.turn && (search.filesOnly || place.turn.turnId === search.exceptTurnId)))
        return [];
      const { path, turn, day } = place.passage;
      // A message and its reply are one result.
      const offsets = new Set([hit.offset, ...((path && others.get(hit.passageId)) || [])]);
      return [...offsets].slice(0, search.limit).map((offset) => {
        const count = repeats.get(path ?? turn) ?? 0;
        repeats.set(path ?? turn, count + 1);
        const share = day && count > 0 ? DATED_REPEAT_SHARE / count : REPEAT_SHARE ** count;
        return { ...place, offset, score: hit.score * share };
      });
    })
    .sort((one, other) => other.score - one.score)
    .slice(0, search.limit);
}

export async function searchMemory(index: Index, search: Search): Promise<Answer> {
  const { workspace, database } = index;
  const query = readQuery(search.query, () => todayOf(workspace));
  const count = Math.max(MIN_CANDIDATES, 2 * search.limit);
  async function rank(rebuild: boolean) {
    await refreshIndex(index, { rebuild });
    return rankByKeywords(database, query, { count, filesOnly: search.filesOnly });
  }
  const keywords = await rank(false).catch((error: unknown) => {
    if (errorCode(error) !== 'SQLITE_CORRUPT_VTAB') throw error;
    return rank(true);
  });
  const { hits, ...how }: Ranking = (await search.fuse?.(search.query, keywords.hits)) ?? {
    hits: keywords.hits,
    method: 'keywords',
  };
  const found = spread(database, hits, keywords.hits, search).map((each) => {
    const lines = each.passage.text.split('\n');
    // A log that was found by its date alone is shown by its first note, not by its heading.
    const isHeading = each.offset === 0 && /^#+ [\d-]+$/.test(lines[0] ?? '');
    const note = isHeading ? lines.findIndex((line) => /^[^#]*[\p{L}\p{N}]/u.test(line)) : -1;
    return { ...each, lines, offset: note < 0 ? each.offset : note };
  });
  return { ...how, found, sought: { terms: keywords.terms, text: query.text } };
}

export function toResult({ passage, lines, offset, score, turn }: Found, sought: Sought): MemoryResult {
  return {
    path: passage.path ?? `conversation:${turn?.sessionKey}`,
    line: passage.line + offset,
    ...snippetOf(lines[offset] ?? '', sought),
    score: Number(score.toPrecision(4)),
    conversation: turn,
  };
}
