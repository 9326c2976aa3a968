// The process that runs the local model. It is given the model's folder, and ends with its channel.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { toFailure } from '../../contract/error.ts';
import { stopWords } from '../search/english.ts';
import { normalised } from './vectors.ts';

const MAX_TOKENS = 192;

/** Unit vectors: of a text, and of each telling word as it is meant there. */
export interface Reading {
  gist: Float32Array;
  words: Float32Array[];
}
export type Answer = Reading | { failure: string };

async function load(folder: string) {
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8')) as object;
  // A line is too short to share between threads. More processes are started instead.
  env.wasm.numThreads = 1;
  return {
    tokenizer: new Tokenizer(json('tokenizer.json'), json('tokenizer_config.json')),
    session: await InferenceSession.create(readFileSync(join(folder, 'model_quantized.onnx'))),
  };
}

/** Where each word's tokens start and end. The first and last token are the model's own marks. */
function tellingWords(tokens: string[]) {
  const words: { text: string; from: number; to: number }[] = [];
  tokens.slice(1, -1).forEach((token, at) => {
    const last = words.at(-1);
    if (last && token.startsWith('##')) Object.assign(last, { text: last.text + token.slice(2), to: at + 2 });
    else words.push({ text: token, from: at + 1, to: at + 2 });
  });
  return words.filter(
    ({ text }, at) =>
      /^[\p{L}\p{N}]/u.test(text) && !stopWords.has(text) && !isEnding(words[at - 1]?.text, text),
  );
}

const isEnding = (before = '', word: string) => /^['’]$/.test(before) && /^(?:s|t|d|m|ll|re|ve)$/.test(word);

let loading: ReturnType<typeof load> | undefined;

// One text at a time: in a batch, the quantised model's answer for one would depend on the others.
async function read(text: string): Promise<Reading> {
  const { tokenizer, session } = await (loading ??= load(process.argv[2] ?? ''));
  const encoded = tokenizer.encode(text);
  const ids = encoded.ids.toSpliced(MAX_TOKENS - 1, encoded.ids.length - MAX_TOKENS);
  const tensor = (values: number[]) =>
    new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
  const { last_hidden_state: output } = await session.run({
    input_ids: tensor(ids),
    attention_mask: tensor(ids.map(() => 1)),
    token_type_ids: tensor(ids.map(() => 0)),
  });
  const states = output?.data as Float32Array;
  const size = states.length / ids.length;
  function pooled({ from, to }: { from: number; to: number }): Float32Array {
    const sum = new Float32Array(size);
    for (let at = from * size; at < to * size; at++)
      sum[at % size] = (sum[at % size] as number) + (states[at] as number);
    return normalised(sum);
  }
  return {
    gist: pooled({ from: 0, to: ids.length }),
    words: tellingWords(encoded.tokens.slice(0, ids.length)).map(pooled),
  };
}

let queue: Promise<unknown> = Promise.resolve();
process.on('message', (text: string) => {
  queue = queue
    .then(() => read(text))
    .catch((error: unknown) => ({ failure: toFailure(error).message }))
    .then((answer: Answer) => process.send?.(answer));
});
process.on('disconnect', () => process.exit());
