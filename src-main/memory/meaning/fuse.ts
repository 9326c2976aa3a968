// One ranking from keywords and meaning. Gists find candidates in all of memory; only those get the closer look.
import { pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Hit, Passage } from '../search/passage.ts';
import type { Embedder, Question } from './embedder.ts';
import { storedPieces } from './store.ts';
import type { Subject } from './subject.ts';
import { nearestTo } from './vectors.ts';

const CANDIDATES = 40;
const ROWS_AT_ONCE = 500;
/** How much better, in keyword points, a line must be to be shown in place of the one that keywords chose. */
const BETTER_LINE = 0.3;

type Candidate = Hit & { meaning?: number };

async function nearestPassages(database: Database, model: string, { gist }: Question) {
  const nearest = nearestTo(gist);
  let best: [passage: number, likeness: number][] = [];
  for (let after: number | undefined = 0; after !== undefined; await pace()) {
    const rows: { passage: number; gists: Buffer }[] = database.all(
      `SELECT passage, gists FROM meaning_vectors WHERE passage > ? AND +model = ? ORDER BY passage LIMIT ${ROWS_AT_ONCE}`,
      after,
      model,
    );
    for (const { passage, gists } of rows) best.push([passage, nearest(gists)]);
    best = best.sort((one, other) => other[1] - one[1]).slice(0, CANDIDATES);
    after = rows.at(-1)?.passage;
  }
  return best.map(([passage]) => passage);
}

function lookCloser(database: Database, model: string, question: Question, passageId: number) {
  const passage = database.get<Pick<Passage, 'text' | 'day'>>(
    'SELECT text, day FROM search_passages WHERE id = ?',
    passageId,
  );
  if (!passage) return [];
  const pieces = storedPieces(database, model, passageId);
  const { score, byPiece } = question.judge(pieces);
  const lines = pieces.map(({ offset }, at) => ({ offset, score: byPiece[at] ?? 0 }));
  return [
    { passageId, passage, likeness: score, lines: lines.sort((one, other) => other.score - one.score) },
  ];
}

export async function fuse(
  database: Database,
  embedder: Embedder,
  question: Question,
  keywordHits: Hit[],
  bonus: Subject['bonus'],
): Promise<Hit[]> {
  const near = await nearestPassages(database, embedder.id, question);
  const byKeywords = new Map(keywordHits.map((hit) => [hit.passageId, hit]));
  const judged = [];
  for (const passageId of new Set([...byKeywords.keys(), ...near])) {
    judged.push(...lookCloser(database, embedder.id, question, passageId));
    await pace();
  }
  const scaled = embedder.scale(
    judged.filter(({ lines }) => lines.length > 0).map(({ likeness }) => likeness),
  );

  const candidates = judged.flatMap(({ passageId, passage, likeness, lines }): Candidate | [] => {
    const [best] = lines;
    const hit = byKeywords.get(passageId);
    const score = (hit?.score ?? 0) + bonus(passage);
    const meaning = scaled(likeness);
    if (!hit)
      return best && embedder.isClose(likeness) ? { passageId, offset: best.offset, score, meaning } : [];
    const chosen = lines.find(({ offset }) => offset === hit.offset);
    // Keywords point at a log's heading when they matched only its date.
    const isUnread = !chosen && !/^#* [\d-]+$/.test(passage.text.split('\n')[hit.offset] ?? '');
    if (!best || isUnread) return { ...hit, score };
    const isBetter = !chosen || scaled(best.score) - scaled(chosen.score) > BETTER_LINE;
    return { passageId, offset: isBetter ? best.offset : hit.offset, score, meaning };
  });

  // What the model has not read, or cannot, must not sink for it: it counts as the best of those below it.
  const least = Math.min(0, ...candidates.flatMap(({ meaning }) => meaning ?? []));
  let bestBelow = least;
  const hits = candidates
    .toReversed()
    .sort((one, other) => one.score - other.score)
    .map(({ meaning = bestBelow, ...hit }) => {
      bestBelow = Math.max(bestBelow, meaning);
      return {
        ...hit,
        score: hit.score + meaning - least + Number.EPSILON,
      };
    });
  return hits.reverse().sort((one, other) => other.score - one.score);
}
