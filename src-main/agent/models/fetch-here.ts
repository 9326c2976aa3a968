import { endless } from '../model-failure.ts';

const MAX_REFUSAL_BYTES = 2 ** 20;
const MAX_BODY_BYTES = 64 * 2 ** 20;
/** Parsers go over a line again as each piece of it comes. */
const MAX_LINE_BYTES = 16 * 2 ** 20;

/** A refusal is merely cut, since its beginning says what is wrong. */
function bounded({ ok, url }: Response) {
  let [bytes, lineBytes] = [0, 0];
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, onward) {
      bytes += chunk.length;
      lineBytes = chunk.includes(10) ? 0 : lineBytes + chunk.length;
      if (bytes > MAX_BODY_BYTES || lineBytes > MAX_LINE_BYTES) throw endless(url);
      onward.enqueue(chunk);
      if (!ok && bytes > MAX_REFUSAL_BYTES) onward.terminate();
    },
  });
}

/**
 * A redirect would carry the key and the conversation to an address that the owner never chose. It is refused
 * by hand, because with `redirect: 'error'` Node can lose the abort signal, and Stop with it.
 */
export const fetchHere: typeof fetch = async (url, options) => {
  const response = await fetch(url, { ...options, redirect: 'manual' });
  if (response.status < 300 || response.status >= 400)
    return new Response(response.body?.pipeThrough(bounded(response)), response);
  await response.body?.cancel();
  throw new Error('it redirects to another address; give that one instead');
};
