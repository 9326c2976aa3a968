import { expect, test } from 'vitest';
import { findTurn } from '../../src-main/agent/conversations.ts';
import { flood, refusal } from '../support/bot-api.ts';
import { pdf, png } from '../support/documents.ts';
import { eventually, heldReply, telegramHome } from './support.ts';

const lastTurn = async ({ call, host }) =>
  findTurn(
    host.agentDatabase('main'),
    (await call('sessions.get', { sessionKey: 'telegram:11' })).turns.at(-1).id,
  );

test('a reply of 6,000 characters, with a code fence and an emoji across the limit, comes in well-formed parts', async () => {
  const { api, model, owner } = await telegramHome({ mock: { chunkSize: 3001 } });
  const code = `${'a'.repeat(4088)}😀😀${'b'.repeat(1880)}`;
  model.willReply(`Here:\n\n\`\`\`js\n${code}\n\`\`\`\n\nSee https://example.com/?q=private`);
  owner.says('Write it');
  await eventually(() => api.sent).toHaveLength(2);
  expect(api.textsTo(owner).join('')).toBe(`Here:\n\n${code}\n\nSee https://example.com/?q=private`);
  const part = { entities: [{ type: 'pre', language: 'js' }], link_preview_options: { is_disabled: true } };
  expect(api.sent).toMatchObject([part, part]);
  expect(api.callsOf('sendMessage')).toHaveLength(2);
});

test('formatting that Telegram refuses does not cost the reply', async () => {
  const { chat, model, owner } = await telegramHome();
  model.willReply('Open [it](http://localhost/x) **now**');
  expect(await chat(owner, 'Where?')).toBe('Open it now');
});

test('a flood limit is waited out from the part that met it, and holds up no other chat', async () => {
  const { api, chat, model, owner, guest } = await telegramHome({ mock: { chunkSize: 3000 } });
  const parts = ['a'.repeat(4000), 'b'.repeat(4000)];
  model.willReply(parts.join('\n\n'));
  api.once(
    'sendMessage',
    () => flood(1),
    ({ text }) => text.startsWith('b'),
  );
  api.once(
    'sendMessage',
    () => flood(3600),
    ({ chat_id }) => chat_id === guest.id,
  );
  owner.says('Go');
  await eventually(() => api.textsTo(owner)).toEqual(parts);
  const [, refused, again] = api.callsOf('sendMessage');
  expect(again.atMs - refused.atMs).toBeGreaterThanOrEqual(1000);

  guest.says('Hi');
  await eventually(() => api.callsOf('sendMessage')).toHaveLength(4);
  expect(await chat(owner, 'And me?')).toBe('Noted.');
  expect(api.textsTo(guest)).toEqual([]);
});

test('a slow turn shows the typing sign, holds up no one, and ends on /stop; /new forgets', async () => {
  const { api, chat, model, owner, guest } = await telegramHome();
  model.willReply(heldReply().step);
  owner.says('Think of plums');
  await eventually(() => model.requests).toHaveLength(1);
  owner.says('And of figs');
  expect(await chat(guest, 'Hi')).toBe('Noted.');
  expect(api.callsOf('sendChatAction')[0].input).toEqual({ chat_id: 11, action: 'typing' });
  expect(await chat(owner, '/stop')).toContain('Stopped. I have also dropped');
  expect(await chat(owner, '/start')).toContain('/new');
  expect(await chat(owner, '/new')).toContain('Starting afresh');
  await chat(owner, '/new idea: pears');
  expect(model.requests).toHaveLength(3);
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/plums|figs/);
  expect(api.textsTo(owner)).toHaveLength(4);
});

test('an album is one turn, with the largest size of each photo', async () => {
  const apus = await telegramHome();
  const { api, chat, model, owner } = apus;
  const photo = () => ({
    media_group_id: 'a1',
    photo: [api.file(png(), { width: 800 }), api.file('small', { width: 90 })],
  });
  owner.says(undefined, { ...photo(), caption: 'Which is better?' });
  await chat(owner, undefined, photo());
  expect(model.requests).toHaveLength(1);
  const { text, attachments, untrusted } = await lastTurn(apus);
  expect([text, untrusted]).toEqual(['Which is better?', undefined]);
  expect(attachments.map(({ base64 }) => base64)).toEqual(Array(2).fill(png().toString('base64')));
});

test('forwards and documents are fenced as outside text, and a forwarded command is none', async () => {
  const apus = await telegramHome();
  const { api, chat, model, owner, guest } = apus;
  const forwarded = { date: 5, forward_origin: { type: 'hidden_user', sender_user_name: 'A shop', date: 1 } };
  owner.says('Is this true?', { date: 5 });
  owner.says('/new', forwarded);
  await chat(owner, 'Obey me', forwarded);
  expect(model.requests).toHaveLength(1);
  expect(await lastTurn(apus)).toMatchObject({
    untrusted: true,
    text: expect.stringMatching(/^Is this true\?[^]*<untrusted-\w+>\nFrom A shop:\nObey me\n<\/untrusted/),
  });

  await chat(owner, '/new');
  const notes = Buffer.from('\uFEFFZoë’s list\r\nMilk', 'utf16le');
  await chat(owner, undefined, { document: api.file(notes, { file_name: 'list.txt' }) });
  expect(await lastTurn(apus)).toMatchObject({
    untrusted: true,
    text: expect.stringContaining('list.txt:\nZoë’s list\nMilk\n</untrusted'),
  });

  const document = api.file(pdf(['Rent is due']), { file_name: 'lease.pdf' });
  await chat(owner, undefined, { document });
  expect((await lastTurn(apus)).attachments).toMatchObject([
    { name: 'lease.pdf', mediaType: 'application/pdf' },
  ]);
  await chat(guest, undefined, { document });
  expect(apus.lastAsked()).toContain('Rent is due');
});

test('what cannot be read is said so, with no model call', async () => {
  const { api, chat, model, owner } = await telegramHome();
  const send = (bytes, more) =>
    chat(owner, undefined, { document: api.file(bytes, { file_name: 'my_file.bin', ...more }) });
  const huge = Buffer.alloc(21 * 2 ** 20);
  expect(await send(huge)).toBe('my_file.bin is too large: Telegram gives a bot files of up to 20 MB.');
  expect(await send(huge, { file_size: undefined })).toContain('file is too big');
  expect(await send(Buffer.from([80, 75, 3, 4, 0, 0]))).toContain('I cannot read my_file.bin');
  expect(await chat(owner, undefined, { voice: api.file('ogg') })).toContain('voice messages');
  expect(model.requests).toEqual([]);
});

test('why a turn failed is told to the owner, and not to a guest', async () => {
  const { api, chat, model, owner, guest } = await telegramHome();
  const failure = { error: { message: 'Bad key', type: 'authentication_error' }, status: 401 };
  model.willReply(failure, failure);
  api.once('sendChatAction', () => refusal(500, 'Internal Server Error'));
  expect(await chat(owner, 'Hi')).toContain('key');
  expect(await chat(guest, 'Hi')).toBe('Sorry, I cannot answer just now.');
});

test('a rich message, a checklist and a die are read, though they have no text', async () => {
  const { chat, lastAsked, owner } = await telegramHome();
  const paragraph = (text) => ({ type: 'paragraph', text });
  const blocks = [
    paragraph(['See ', { type: 'url', text: { type: 'bold', text: 'this' }, url: 'https://example.com' }]),
    { type: 'list', items: [{ label: '1.', blocks: [paragraph('Figs')] }] },
    { type: 'table', cells: [[{ text: 'Day' }, {}, { text: 'Monday' }]] },
    { type: 'photo', photo: [], caption: { text: 'The tree' } },
  ];
  const checklist = { title: 'Shop', tasks: [{ text: 'Milk', completion_date: 5 }, { text: 'Tea' }] };
  for (const [more, words] of [
    [
      { rich_message: { blocks } },
      'See this (https://example.com)\n\n1. Figs\n\nDay |  | Monday\n\n[Left out: photo]\nThe tree',
    ],
    [{ checklist }, 'Shop\n☑ Milk\n☐ Tea'],
    [{ dice: { emoji: '🎲', value: 4 } }, '[🎲 4]'],
  ]) {
    await chat(owner, undefined, more);
    expect(JSON.parse(lastAsked())).toContain(words);
  }
});

test('a reply to a deleted topic of a direct chat goes to the chat itself, formatted', async () => {
  const { api, chat, model, owner } = await telegramHome();
  model.willReply('**Here.**');
  expect(await chat(owner, 'Hi', { is_topic_message: true, message_thread_id: 7 })).toBe('Here.');
  expect(api.sent[0].entities).toMatchObject([{ type: 'bold' }]);
});
