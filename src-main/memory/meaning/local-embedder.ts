// Compares word by word: each word of a question finds the word nearest to it in meaning, in a line and around it.
import { ApusError } from '../../contract/error.ts';
import type { StatePaths } from '../../platform/paths.ts';
import type { Embedder, Embedding } from './embedder.ts';
import { downloadState, localModel, modelFolder } from './local-model.ts';
import { readLocally } from './model-runner.ts';
import { mean, nearestTo, signsOf } from './vectors.ts';

const MAX_QUERY_CHARS = 300;
const MAX_QUERY_WORDS = 16;
const WEIGHT = 7;
const GIST_SHARE = 0.15;
const CLOSE = 0.19;

/** The number ends it so that a change in how text is read can set the stored vectors aside. */
export const LOCAL_ID = `${localModel.name}@${localModel.revision.slice(0, 8)}#1`;

/** It knows English, and gets by in other languages of the same alphabet. A foreign name or two does no harm. */
function canRead(text: string): boolean {
  const latinWords = text.match(/\p{sc=Latin}+/gu)?.length ?? 0;
  return (text.match(/[\p{L}--\p{sc=Latin}]/gv)?.length ?? 0) * 2 <= latinWords;
}

export function localEmbedder(paths: StatePaths): Embedder {
  if (!downloadState(paths).isWhole)
    throw new ApusError(
      'no_model',
      'The search model is not downloaded. Get it on the Memory screen, or run "apus memory index".',
    );
  const folder = modelFolder(paths);
  return {
    id: LOCAL_ID,
    canRead,
    wantsContext: false,
    scale: () => (score) => WEIGHT * score,
    isClose: (score) => score >= CLOSE,
    async embed(texts, signal, lane) {
      const embeddings = [];
      // One by one, so that a question never waits for more than a line.
      for (const text of texts) {
        signal.throwIfAborted();
        const { gist, words } = await readLocally(folder, text, lane);
        embeddings.push({ gist: signsOf(gist), detail: Buffer.concat(words.map(signsOf)) });
      }
      return embeddings;
    },
    async ask(query) {
      const { gist, words } = await readLocally(folder, query.slice(0, MAX_QUERY_CHARS));
      const finders = words.slice(0, MAX_QUERY_WORDS).map(nearestTo);
      const nearestGist = nearestTo(gist);
      function judge(pieces: Embedding[]) {
        const byWord = finders.map((nearest) => pieces.map(({ detail }) => nearest(detail)));
        const within = (reach: number) =>
          pieces.map((_, at) =>
            mean(byWord.map((each) => Math.max(...each.slice(Math.max(0, at - reach), at + reach + 1)))),
          );
        const asWhole = Math.max(0, ...pieces.map((piece) => nearestGist(piece.gist)));
        return {
          score: (1 - GIST_SHARE) * Math.max(0, ...within(1)) + GIST_SHARE * asWhole,
          byPiece: within(0),
        };
      }
      return { gist, judge };
    },
  };
}
