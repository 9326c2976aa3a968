import { expect, test } from 'vitest';
import { findKeyShapes } from '../../src-main/platform/secret-shapes.ts';
import { githubToken, noise, privateKey } from '../support/keys.ts';

const found = (text) => findKeyShapes(text).map(({ start, end, kind }) => [kind, text.slice(start, end)]);
const hex = (length) =>
  Buffer.from(noise(length * 2), 'base64')
    .toString('hex')
    .slice(0, length);

test.each([
  ['OpenAI key', ['sk', 'proj', noise(120)].join('-')],
  ['Anthropic key', ['sk', 'ant', 'api03', noise(95)].join('-')],
  ['OpenRouter key', ['sk', 'or', 'v1', hex(64)].join('-')],
  ['Google key', `AI${'za'}${noise(35)}`],
  ['Google key', `A${'Q'}.${noise(50)}`],
  ['GitHub token', githubToken()],
  ['GitLab token', ['glpat', noise(20)].join('-')],
  ['AWS key', `AK${'IA'}${noise(16).toUpperCase()}`],
  ['Slack token', ['xoxb', '2048160321', '4096320642', noise(24)].join('-')],
  ['Stripe key', ['sk', 'live', noise(24)].join('_')],
  ['Telegram token', `7204816032:${'A'.repeat(2)}${noise(33)}`],
  ['Hugging Face token', ['hf', noise(34)].join('_')],
  ['npm token', ['npm', noise(36)].join('_')],
  ['signed token (JWT)', [`eyJ${noise(30)}`, `eyJ${noise(50)}`, noise(43)].join('.')],
  ['private key', privateKey()],
  ['private key', privateKey().replaceAll('\n', '\r\n')],
  ['private key', privateKey().replaceAll('\n', '\\n')],
  ['private key', privateKey().replaceAll('\n', ' ')],
])('finds exactly a %s, in prose, code and JSON', (kind, key) => {
  for (const text of [key, `Use ${key}.`, `\`${key}\``, `{"a":"x\\n${key}"}`, `密钥${key}。`])
    expect(found(text)).toEqual([[kind, key]]);
});

test.each([
  'MY_API_KEY=%',
  '- **API key:** `%`',
  '{"clientSecret": "%"}',
  'The wifi password is %.',
  'aws_secret_access_key = %',
  'Authorization: Bearer %',
  'postgres://app:%@db.internal/app',
])('finds a random value in %s', (text) => {
  for (const value of [noise(40), hex(32)])
    expect(found(text.replace('%', value)).map(([, secret]) => secret)).toEqual([value]);
});

test.each([
  'apiKey: "${OPENAI_API_KEY}"',
  `OPENAI_API_KEY=${['sk', 'your', 'key', 'goes', 'right', 'here'].join('-')}`,
  `token: gh${'p'}_${'x'.repeat(36)}`,
  'postgres://user:password@localhost/app and https://example.com:8080/a@b',
  'const token = await getAccessTokenForUser2(request)',
  'The task-management-and-planning-guide says a password is something-you-never-share.',
  `commit ${hex(40)}, public_key: ${noise(44)}`,
  privateKey().replace(/\n[^]*\n/, '\n...\n'),
])('lets %s pass', (text) => expect(found(text)).toEqual([]));

test('text made to slow a pattern down is got through', () => {
  const header = privateKey().split('\n')[0];
  for (const piece of [
    'eyJ-',
    'sk-',
    'token=',
    '://a:',
    '1',
    ' ',
    'A',
    `${header}\n`,
    header + 'A'.repeat(500),
  ])
    expect(findKeyShapes(`${piece.repeat(500_000 / piece.length)}. ${githubToken()}`).at(-1).kind).toBe(
      'GitHub token',
    );
});
