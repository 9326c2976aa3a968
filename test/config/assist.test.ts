import { expect, test } from 'vitest';
import { helpAt, remarksOn } from '../../src-main/config/assist.ts';

/** `|` is the cursor. */
const help = (text) => helpAt(text.replace('|', ''), text.indexOf('|'));
const labels = (text) => help(text).choices.map(({ label }) => label);

test.each([
  '',
  '// only a comment',
  "/* a */ { gateway: { port: 0x10, 'bind': 'loop\\\nback', }, agents: { defaults: { bootstrapMaxChars: +2e4 } }, }",
  '{ models: { providers: { p: { api: "openai-completions", baseUrl: "http://localhost:1/v1", apiKey: "[hidden key 12ab]" } } } }',
])('valid JSON5 has no remark: %j', (text) => expect(remarksOn(text)).toEqual([]));

test('a remark lies on the wrong value, the unknown name or the broken line', () => {
  const text = '{\n  gateway: { port: "high" },\n  integrty: {},\n}';
  expect(
    remarksOn(text).map(({ severity, line, span }) => [severity, line, text.slice(span.start, span.end)]),
  ).toEqual([
    ['error', 2, '"high"'],
    ['warning', 3, 'integrty'],
  ]);
  expect(remarksOn('{\n  a: 1\n  b: 2\n}')).toMatchObject([{ line: 3 }]);
  expect(remarksOn('{\n  a: 1\n\n')).toMatchObject([{ line: 2 }]);
  expect(remarksOn('[]')).toMatchObject([{ severity: 'error' }]);
});

test('names and values are offered from the schema, also in a broken text', () => {
  expect(labels('{ gateway: {}, |\n integrity: {} }')).toEqual(expect.arrayContaining(['agents', 'models']));
  expect(
    labels('{ gateway: {}, |\n integrity: {} }').filter((name) => /gateway|integrity/.test(name)),
  ).toEqual([]);
  expect(labels('{ agents: { entries: { b: { sandbox: { mode: "|')).toEqual(['off', 'non-main', 'all']);
  expect(labels('{ agents: { defaults: { model: { |')).toEqual(['primary', 'fallbacks']);
  expect(labels('{ agents: { defaults: { skipBootstrap: |, ')).toEqual(['true', 'false']);
  expect(help('{ integrity: {mode: "enf|}, }')).toMatchObject({ start: 20, end: 24 });
  expect(labels('{ // a comment |\n }')).toEqual([]);
  expect(labels('{ constructor: { |')).toEqual([]);
  expect(help('{ "integ|": {} }').choices).toContainEqual(
    expect.objectContaining({ snippet: '"integrity"' }),
  );
});

test('a name and its value are explained', () => {
  for (const text of ['{ gateway: { po|rt: 1 } }', '{ gateway: { port: 1|0 } }'])
    expect(help(text).about).toEqual({ key: 'gateway.port', description: expect.stringMatching(/\w/) });
});
