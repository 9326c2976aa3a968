// Cuts a formatted text into messages. An entity that crosses a cut goes on in the next, so a code block stays one.
import type { Formatted } from './format.ts';

/** In UTF-16 units, as Telegram counts. */
export const MAX_MESSAGE_UNITS = 4096;
// It drops further ones without a word.
const MAX_ENTITIES = 100;

const graphemes = new Intl.Segmenter();

function cutPoint(text: string, from: number, limit: number): number {
  if (limit >= text.length) return text.length;
  const window = text.slice(from, limit);
  for (const gap of ['\n\n', '\n', ' ']) {
    const at = window.lastIndexOf(gap);
    if (at > window.length / 2) return from + at + gap.length;
  }
  const start = graphemes.segment(text.slice(from, limit + 2)).containing(window.length)?.index;
  return start ? from + start : limit - Number(!window.isWellFormed());
}

function slice({ text, entities }: Formatted, from: number, to: number): Formatted {
  const part = text.slice(from, to).trimEnd();
  return {
    text: part,
    entities: entities.flatMap((entity) => {
      const offset = Math.max(entity.offset - from, 0);
      const length = Math.min(entity.offset + entity.length - from, part.length) - offset;
      return length > 0 ? [{ ...entity, offset, length }] : [];
    }),
  };
}

export function split(whole: Formatted): Formatted[] {
  const parts: Formatted[] = [];
  for (let from = 0; from < whole.text.length;) {
    const tooMany = whole.entities.filter(({ offset, length }) => length && offset + length > from)[
      MAX_ENTITIES
    ];
    const to = cutPoint(whole.text, from, Math.min(from + MAX_MESSAGE_UNITS, tooMany?.offset ?? Infinity));
    parts.push(slice(whole, from, to));
    from = to;
  }
  return parts.filter(({ text }) => text);
}
