// An answer that grows with history is written out in pieces, since making its JSON at once would take too long.
import { inBatches, isLongList, pace } from '../platform/pace.ts';

const CHARS_AT_ONCE = 128 * 1024;

const isLongText = (value: unknown): value is string =>
  typeof value === 'string' && value.length > CHARS_AT_ONCE;
const inner = (value: unknown) => JSON.stringify(value).slice(1, -1);

async function* piecesOfMember(value: unknown): AsyncGenerator<string> {
  if (isLongList(value)) {
    let before = '[';
    for await (const batch of inBatches(value)) {
      yield before + inner(batch);
      before = ',';
    }
    yield ']';
  } else if (isLongText(value)) {
    yield '"';
    // A pair of surrogates that is cut in two is written as two escapes, which are read as the pair.
    for (let at = 0; at < value.length; at += CHARS_AT_ONCE, await pace())
      yield inner(value.slice(at, at + CHARS_AT_ONCE));
    yield '"';
  } else yield JSON.stringify(value);
}

async function* piecesOf(answer: object): AsyncGenerator<string> {
  let before = '{';
  for (const [name, value] of Object.entries(answer)) {
    if (value === undefined) continue;
    yield `${before}${JSON.stringify(name)}:`;
    await pace();
    yield* piecesOfMember(value);
    before = ',';
  }
  yield '}';
}

/** Undefined for an answer of ordinary length. */
export function longReply(answer: object): AsyncGenerator<string> | undefined {
  return Object.values(answer).some((value) => isLongList(value) || isLongText(value))
    ? piecesOf(answer)
    : undefined;
}
