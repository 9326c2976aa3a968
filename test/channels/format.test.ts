import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { literal } from '../../src-main/channels/markdown.ts';
import { format } from '../../src-main/channels/telegram/format.ts';
import { split } from '../../src-main/channels/telegram/split.ts';
import { openTelegram } from '../../src-main/channels/telegram/telegram.ts';
import { fenced } from '../../src-main/contract/chat-words.ts';
import { botToken, startBotApi } from '../support/bot-api.ts';

const styled = ({ text, entities }) =>
  entities.map(({ type, offset, length }) => [type, text.slice(offset, offset + length)]);

test('Markdown becomes text and entities, and what is not Markdown stays as it is', async () => {
  const made = await format(
    '# Plan 😀\n\n**a `b` c** <b>1 < 2 & snake_case_name</b> ~5 to ~9\n\n- [x] one\n  1. [site](https://example.com)\n- [run](javascript:x)\n\n> *so*\n\n| a | bb |\n|-|-|\n| ccc | d |',
  );
  expect(made.text).toBe(
    'Plan 😀\n\na b c <b>1 < 2 & snake_case_name</b> ~5 to ~9\n\n• ☑ one\n    1. site\n• run (javascript:x)\n\nso\n\na    bb\nccc  d',
  );
  expect(styled(made)).toEqual([
    ['bold', 'Plan 😀'],
    ['bold', 'a '],
    ['code', 'b'],
    ['bold', ' c'],
    ['text_link', 'site'],
    ['blockquote', 'so'],
    ['italic', 'so'],
    ['pre', 'a    bb\nccc  d'],
  ]);
});

test('what the owner approves is shown letter for letter', async () => {
  const command = 'echo ``` *a* [b](https://c.d) \\\n# <i>';
  expect((await format(fenced(command))).text).toBe(command);
  expect(await format(literal(command))).toEqual({ text: command, entities: [] });
  const long = `rm ${'*'.repeat(5000)}`;
  expect((await format(fenced(long))).text).toContain(long);
});

test('a cut never goes through an emoji, and no part has more than 100 entities', async () => {
  const family = '👨‍👩‍👧‍👦';
  expect(split(await format('x'.repeat(4090) + family)).map(({ text }) => text)).toEqual([
    'x'.repeat(4090),
    family,
  ]);
  expect(split(await format('**a** '.repeat(250))).map(({ entities }) => entities.length)).toEqual([
    100, 100, 50,
  ]);
});

test('whatever the model writes, Telegram takes every part at the first try and no letter is lost', async () => {
  const api = await startBotApi();
  onTestFinished(() => api.stop());
  const address = { channel: 'telegram', chat: String(api.person(1, 'Reader').id) };
  const channel = openTelegram(botToken(), `${api.apiRoot}/`);
  const marks = [
    '**',
    '*',
    '_',
    '`',
    '\n```js\n',
    '\n```\n',
    '\n',
    '\n\n',
    '> ',
    '- ',
    '# ',
    '~~',
    '[',
    '](https://a.example)',
    '<a>',
    '|',
    ' ',
    '\ud83d',
  ];
  const piece = fc.constantFrom(...marks, 'Q', 'Q Q', '😀'.repeat(700), 'Q'.repeat(1500));
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 40, size: 'max' }), async (pieces) => {
      const before = api.sent.length;
      const markdown = pieces.join('');
      for (const send of await channel.parts({ address, markdown })) await send(new AbortController().signal);
      const count = (text) => text.split('Q').length;
      expect(api.callsOf('sendMessage')).toHaveLength(api.sent.length);
      // What follows a fence on its line names a language.
      if (!/(```|~~~).*Q/.test(markdown))
        expect(
          count(
            api.sent
              .slice(before)
              .map(({ text }) => text)
              .join(''),
          ),
        ).toBe(count(markdown));
    }),
    { seed: 7, numRuns: 150 },
  );
});
