// Text that is awkward for parsers, and the settings that all property tests share.
import * as fc from 'fast-check';
import { PROPERTY_RUNS, SEED } from './scale.ts';

const AWKWARD = [
  ...[
    '\n',
    '\n\n',
    ' ',
    '\t',
    '\u00a0',
    '\u200d',
    '😀',
    '👩‍👩‍👧',
    'é',
    'e\u0301',
    'İ',
    'ß',
    '测试',
    'سلام',
    'word',
    '0',
    '12',
  ],
  ...[
    '"',
    "'",
    '\\',
    '%',
    '$&',
    '$1',
    '*',
    '_',
    '`',
    '```',
    '#',
    '- ',
    ': ',
    ',',
    '.',
    '/',
    '@',
    '<!--',
    '-->',
  ],
  ...['(', ')', '[', ']', '{', '}', '|', '>', '&a', '---', '__proto__', 'constructor', 'null'],
];

/** Made of awkward pieces, and of the words that mean something to one parser. */
export const textWith = (...words) =>
  fc
    .array(
      fc.oneof(
        fc.constantFrom(...AWKWARD),
        words.length > 0 ? fc.constantFrom(...words) : fc.string({ unit: 'grapheme' }),
      ),
      {
        maxLength: 30,
        size: 'max',
      },
    )
    .map((pieces) => pieces.join(''));

export const text = textWith();
export const line = text.map((each) => each.replace(/\s+/g, ' ').trim()).filter(Boolean);

/** The last argument is the check. */
export function always(...parts) {
  const check = parts.pop();
  const property = fc.asyncProperty(...parts, async (...values) => void (await check(...values)));
  return fc.assert(property, { seed: SEED, numRuns: PROPERTY_RUNS });
}
