// A provider's embeddings, in place of the local model. The notes and the questions are sent to it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { EmbeddingModelV4 } from '@ai-sdk/provider';
import { ApusError } from '../../contract/error.ts';
import type { Embedder } from '../../memory/meaning/embedder.ts';
import { mean, normalised, signsOf } from '../../memory/meaning/vectors.ts';
import { maskKeys } from '../../platform/masking.ts';
import { modelFailure, ModelFailure } from '../model-failure.ts';
import type { Endpoint } from '../providers.ts';
import { fetchHere } from './fetch-here.ts';

const TEXTS_AT_ONCE = 64;
const MAX_QUERY_CHARS = 800;
const PATIENCE_MS = 120_000;
const RETRIES = 3;
/** Models differ in how alike they find any two texts, so a score counts by how far it stands out. */
const WEIGHT_PER_DEVIATION = 0.25;
const CLOSE = 0.2;

async function clientOf({ api, baseUrl, apiKey }: Endpoint, id: string): Promise<EmbeddingModelV4> {
  const settings = { baseURL: api === 'ollama' ? `${baseUrl}/v1` : baseUrl, apiKey, fetch: fetchHere };
  if (api === 'google-generative-ai')
    return (await import('@ai-sdk/google')).createGoogle(settings).embeddingModel(id);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...settings, name: 'compatible' }).embeddingModel(id);
}

/** One byte a dimension. */
function rounded(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.EPSILON);
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer);
}

function cosine(unit: Float32Array, detail: Uint8Array): number {
  if (detail.length !== unit.length)
    throw new ApusError(
      'model_failed',
      'The provider’s model has changed. Have your notes read again in Memory, or with "apus memory index --rebuild".',
    );
  let [product, squares] = [0, 0];
  for (let at = 0; at < unit.length; at++) {
    const value = ((detail[at] as number) << 24) >> 24;
    product += value * (unit[at] as number);
    squares += value * value;
  }
  return product / (Math.sqrt(squares) || 1);
}

export async function providerEmbedder(name: string, endpoint: Endpoint, id: string): Promise<Embedder> {
  const client = await clientOf(endpoint, id);

  async function vectorsOf(texts: string[], signal: AbortSignal, retries: number): Promise<Float32Array[]> {
    const values = texts.map((text) => maskKeys(text).toWellFormed());
    for (let tried = 0; ; tried++) {
      try {
        const abortSignal = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]);
        const { embeddings } = await client.doEmbed({ values, abortSignal });
        if (embeddings.length !== texts.length || embeddings.some(({ length }) => length === 0))
          throw new Error('vectors are missing');
        return embeddings.map(normalised);
      } catch (error) {
        const failure = modelFailure(error, endpoint);
        if (!(failure instanceof ModelFailure) || failure.trouble !== 'passing' || tried === retries)
          throw failure;
        const waitMs = Math.min(failure.waitMs ?? 1000 * 4 ** tried, PATIENCE_MS);
        await sleep(waitMs, undefined, { signal }).catch(() => Promise.reject(failure));
      }
    }
  }

  return {
    id: name,
    canRead: () => true,
    wantsContext: true,
    scale(scores) {
      const middle = mean(scores);
      const deviation = Math.sqrt(mean(scores.map((score) => (score - middle) ** 2))) || 1;
      return (score) => (WEIGHT_PER_DEVIATION * (score - middle)) / deviation;
    },
    isClose: (score) => score >= CLOSE,
    async embed(texts, signal) {
      const vectors = [];
      for (let at = 0; at < texts.length; at += TEXTS_AT_ONCE)
        vectors.push(...(await vectorsOf(texts.slice(at, at + TEXTS_AT_ONCE), signal, RETRIES)));
      return vectors.map((vector) => ({ gist: signsOf(vector), detail: rounded(vector) }));
    },
    async ask(query, signal) {
      const [gist] = (await vectorsOf([query.slice(0, MAX_QUERY_CHARS)], signal, 0)) as [Float32Array];
      return {
        gist,
        judge(pieces) {
          const byPiece = pieces.map(({ detail }) => cosine(gist, detail));
          return { score: Math.max(0, ...byPiece), byPiece };
        },
      };
    },
  };
}
