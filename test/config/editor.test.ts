import * as fc from 'fast-check';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { withValue } from '../../src-main/config/syntax.ts';

const names = ['a', 'b', 'class', 'null', 'é🪶', 'x y'];
const name = fc.constantFrom(...names);
const gap = fc.constantFrom(
  '',
  ' ',
  '\n',
  '\n  ',
  '\t',
  '\u00a0',
  '/*§ }, "*/',
  " //§ it's: {\n",
  '\n//§\n  ',
  '//§\u2028',
);
const spelt = (each) =>
  fc.constantFrom(
    JSON.stringify(each),
    `'${each}'`,
    ...(/^\w+$/.test(each) ? [each, each.replace('a', '\\u0061')] : []),
  );
const padded = (inner) => fc.tuple(gap, inner, gap).map((parts) => parts.join(''));
const listed = (open, close, item) =>
  fc
    .tuple(fc.array(item, { maxLength: 4 }), fc.boolean(), gap)
    .map(([items, comma, end]) => open + items.join() + (comma && items.length > 0 ? ',' : '') + end + close);
const { object: documents } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      '1',
      '+.5',
      '0xFF',
      '-Infinity',
      'true',
      '"${KEY}"',
      `'a // "b"'`,
      '"/* \\" }"',
      '"a\\\nb"',
    ),
    listed('[', ']', padded(tie('value'))),
    tie('object'),
  ),
  object: listed(
    '{',
    '}',
    fc.tuple(padded(name.chain(spelt)), padded(tie('value'))).map((pair) => pair.join(':')),
  ),
}));
const values = fc.oneof(
  fc.constant(undefined),
  fc.string({ unit: 'binary' }),
  fc.array(fc.nat(3)),
  fc.dictionary(
    name,
    fc.oneof(fc.nat(), fc.array(fc.record({ a: fc.boolean() }, { noNullPrototype: true }))),
    { noNullPrototype: true },
  ),
);
const isRecord = (value) => typeof value === 'object' && !Array.isArray(value);
const comments = (text) => text.split('§').length;

test('any edit of any JSON5 text sets just that value, and keeps the comments around it', async () => {
  const property = fc.property(
    padded(documents),
    fc.array(name, { minLength: 1, maxLength: 3 }),
    values,
    (text, key, value) => {
      const expected = JSON5.parse(text);
      let parent = expected;
      for (const each of key.slice(0, -1)) {
        fc.pre(parent[each] === undefined || isRecord(parent[each]));
        parent = parent[each] ?? (value === undefined ? {} : (parent[each] = {}));
      }
      const old = parent[key.at(-1)];
      if (value === undefined) Reflect.deleteProperty(parent, key.at(-1));
      else parent[key.at(-1)] = value;

      const result = withValue(text, key, value);
      expect(JSON5.parse(result)).toEqual(expected);
      expect(withValue(result, key, value)).toBe(result);
      if (value !== undefined && typeof old !== 'object')
        expect(comments(result)).toBeGreaterThanOrEqual(comments(text));
      // A new key only adds characters.
      if (old === undefined)
        expect(
          [...result].reduce((left, each) => (left[0] === each ? left.slice(1) : left), [...text]),
        ).toEqual([]);
    },
  );
  await fc.assert(property, { numRuns: 1000 });
});

test.each([
  ['{\n  a: 1 // one\n}\n', ['b', 'c'], 2, '{\n  a: 1, // one\n  b: {\n    c: 2\n  }\n}\n'],
  ['{\n\t"a": 1\n}', ['b'], ['x'], '{\n\t"a": 1,\n\t"b": ["x"]\n}'],
  ["{ a: 'x' }", ['a'], "it's", "{ a: 'it\\'s' }"],
  ['{ a: [1, /* two */ 2, 3] }', ['a'], [2, 3, 4], '{ a: [2, /* two */ 3, 4] }'],
  ['{ a: { b: 0xFF, /* c */ c: 1 } }', ['a'], { b: 255, c: 2 }, '{ a: { b: 0xFF, /* c */ c: 2 } }'],
  ['{ a: "//\u2028", true /**/ : false }', ['true'], 1, '{ a: "//\u2028", true /**/ : 1 }'],
  ['// only this', ['a'], 1, '// only this\n{\n  a: 1\n}\n'],
])('an edit of %j follows its layout', (before, key, value, after) => {
  expect(withValue(before, key, value)).toBe(after);
});
