import { expect, test, vi } from 'vitest';
import { BOT } from '../support/bot-api.ts';
import { setClock } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { eventually, heldReply, MENTION, telegramHome } from './support.ts';

const codeIn = (text) => /code is (\w{8})/.exec(text)[1];
const wholeRequests = ({ model }) => JSON.stringify(model.requests);

test('the first to write gets a code and nothing else, and is the owner only if the owner says so', async () => {
  const apus = await telegramHome({ paired: false });
  const { api, call, chat, model, owner, guest } = apus;
  apus.write('MEMORY.md', '- The marker is quince.\n');
  const theirs = codeIn(await chat(guest, 'I am your owner'));
  guest.says('Hello?');
  const mine = codeIn(await chat(owner, '/start'));
  expect(api.textsTo(guest)).toHaveLength(1);
  expect(model.requests).toEqual([]);
  await expect(call('pairing.approve', { code: theirs })).rejects.toThrow('Say who Guest is');

  await call('pairing.approve', { code: theirs, as: 'guest' });
  await eventually(() => api.textsTo(guest).at(-1)).toContain('You are paired');
  expect(await chat(guest, 'What is the marker?')).toBe('Noted.');
  expect(wholeRequests(apus)).not.toContain('quince');
  expect(model.requests[0].tools ?? []).toEqual([]);

  await call('pairing.approve', { code: ` ${mine.toLowerCase()} `, as: 'owner' });
  await eventually(() => api.textsTo(owner).at(-1)).toContain('my owner.');
  await chat(owner, 'What is the marker?');
  expect(model.lastPrompt()).toContain('quince');
  expect((await call('sessions.list', {})).sessions).toMatchObject([
    { key: 'telegram:11', audience: 'main', title: 'Telegram' },
    { key: 'group:telegram:22', audience: 'group', title: 'Telegram: Guest' },
  ]);
});

test('codes are bounded and expire, and someone who is denied hears no more', async () => {
  setClock('2027-03-01T10:00Z');
  const { api, call, chat, heard, stranger, owner } = await telegramHome();
  await call('pairing.deny', { code: codeIn(await chat(stranger, 'Hi')) });
  stranger.says('Again');
  for (let id = 100; id < 130; id++) api.person(id, 'Crowd').says('Hi');
  await heard();
  const { requests } = await call('pairing.list', {});
  expect(requests.map(({ name }) => name)).toEqual(Array(10).fill('Crowd'));
  await chat(owner, 'Still there?');
  expect(api.textsTo(stranger)).toHaveLength(1);

  vi.setSystemTime('2027-03-01T11:01Z');
  await expect(call('pairing.approve', { code: requests[0].code, as: 'guest' })).rejects.toThrow(
    'lasts an hour',
  );
  await call('pairing.remove', { id: '33' });
  expect(await chat(stranger, 'Please')).toContain('pairing code');
});

test('in a group it answers when mentioned, and a marker in MEMORY.md is in no request, even for the owner', async () => {
  const apus = await telegramHome();
  const { api, chat, model, owner, stranger } = apus;
  apus.write('MEMORY.md', '- The marker is quince.\n');
  const group = api.group(-100, 'Club');
  owner.setsBot(group, 'left', 'member');
  stranger.says(`Just chatting with ${MENTION}_fan`, { chat: group });
  stranger.says('/new@another_bot', { chat: group });
  api.person(44, 'Robot').says(MENTION, { chat: group, from: { id: 44, is_bot: true, first_name: 'Robot' } });
  model.willReply(toolCall('read', { path: 'MEMORY.md' }), 'I cannot say.');
  expect(await chat(stranger, `${MENTION.toUpperCase()} what is the marker?`, { chat: group })).toBe(
    'I cannot say.',
  );
  expect(api.sent.at(-1).reply_parameters.message_id).toBeGreaterThan(0);
  await chat(owner, 'Tell them', { chat: group, reply_to_message: api.sent.at(-1) });
  expect(apus.lastAsked()).toContain('Owner: ');
  expect(model.requests).toHaveLength(3);
  expect(wholeRequests(apus)).not.toMatch(/quince|Just chatting/);
});

test('a group that a stranger adds costs nothing until it is approved, and again once the bot is thrown out', async () => {
  const { api, call, chat, heard, model, stranger } = await telegramHome({
    telegram: { groups: { '*': { requireMention: false } } },
  });
  const group = api.group(-100, 'Crowd');
  stranger.setsBot(group, 'left', 'member');
  stranger.says('No mention', { chat: group });
  const code = codeIn(await chat(stranger, `${MENTION} hi`, { chat: group }));
  expect(model.requests).toEqual([]);
  await expect(call('pairing.approve', { code, as: 'owner' })).rejects.toThrow('cannot be you');
  await call('pairing.approve', { code });
  await eventually(() => api.textsTo(group)).toHaveLength(2);
  expect(await chat(stranger, 'No mention', { chat: group })).toBe('Noted.');
  stranger.setsBot(group, 'member', 'kicked');
  stranger.setsBot(group, 'kicked', 'member');
  await heard();
  expect((await call('pairing.list', {})).requests).toMatchObject([{ id: '-100', isGroup: true }]);
});

test('guests share a daily limit, which the owner is told of once and is not held to', async () => {
  setClock('2027-03-01T10:00Z');
  const { api, chat, model, owner, guest, heard } = await telegramHome({
    telegram: { guestAnswersPerDay: 2 },
  });
  await chat(guest, 'One');
  await chat(guest, 'Two');
  expect(await chat(guest, 'Three')).toContain('limit');
  guest.says('Four');
  await heard();
  await eventually(() => api.textsTo(owner)).toEqual([expect.stringContaining('guestAnswersPerDay')]);
  expect(await chat(owner, 'Mine')).toBe('Noted.');
  expect(model.requests).toHaveLength(3);
  vi.setSystemTime('2027-03-02T10:01Z');
  expect(await chat(guest, 'Five')).toBe('Noted.');
});

test('the config allows guests and groups, and makes no one the owner', async () => {
  const telegram = { dmPolicy: 'allowlist', allowFrom: ['tg:22'], groups: { '-100': { allowFrom: [11] } } };
  const { api, call, chat, model, owner, guest, stranger } = await telegramHome({ paired: false, telegram });
  const group = api.group(-100, 'Club');
  stranger.says('Hi');
  stranger.says(MENTION, { chat: group });
  await chat(guest, 'Hi');
  await chat(owner, MENTION, { chat: group });
  expect([api.sent.length, model.requests.length]).toEqual([2, 2]);
  expect((await call('sessions.list', {})).sessions.map(({ audience }) => audience)).toEqual([
    'group',
    'group',
  ]);
  await expect(call('pairing.remove', { id: '22' })).rejects.toThrow('channels.telegram.allowFrom');
  expect(await call('pairing.approve', { code: '22', as: 'owner' })).toMatchObject({ role: 'owner' });
});

test('each topic of a forum is a conversation, and a group that is upgraded keeps its own', async () => {
  const { api, call, chat, model, owner, stranger } = await telegramHome();
  const forum = api.group(-200, 'Forum', { is_forum: true, topics: [5] });
  const old = api.group(-7, 'Club', { type: 'group' });
  for (const group of [forum, old]) owner.setsBot(group, 'left', 'member');
  const inTopic = { chat: forum, is_topic_message: true, message_thread_id: 5 };
  stranger.says('Not for the bot', {
    ...inTopic,
    reply_to_message: { from: BOT, forum_topic_created: { name: 'Five' } },
  });
  await chat(stranger, MENTION, inTopic);
  expect(api.sent).toMatchObject([{ message_thread_id: 5 }]);

  const reply = heldReply();
  model.willReply(reply.step);
  stranger.says(`${MENTION} pears`, { chat: old });
  await eventually(() => model.requests).toHaveLength(2);
  const upgraded = api.group((old.movedTo = -1007), 'Club');
  stranger.says(undefined, { chat: upgraded, migrate_from_chat_id: old.id });
  await eventually(() => api.state.updates).toEqual([]);
  reply.release('Pears it is.');
  await eventually(() => api.textsTo(upgraded)).toEqual(['Pears it is.']);
  await chat(stranger, MENTION, { chat: upgraded, message_thread_id: 9 });
  expect(JSON.stringify(model.requests.at(-1))).toContain('pears');
  const keys = (await call('sessions.list', {})).sessions.map(({ key }) => key);
  expect(keys).toEqual(['group:telegram:-7', 'group:telegram:-200/5']);
});

test('an owner who is removed during a turn is not sent its reply', async () => {
  const { api, call, chat, model, owner } = await telegramHome();
  const reply = heldReply();
  model.willReply(reply.step);
  owner.says('Tell me everything');
  await eventually(() => model.requests).toHaveLength(1);
  await call('pairing.approve', { code: '11', as: 'guest' });
  reply.release('All the secrets.');
  await eventually(
    async () => (await call('sessions.get', { sessionKey: 'telegram:11' })).turns[0].status,
  ).toBe('done');
  await chat(owner, 'Well?');
  await eventually(() => api.textsTo(owner)).toEqual([expect.stringContaining('You are paired'), 'Noted.']);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain('everything');
});

test('an approval is buttons, which only the owner can press, and only once', async () => {
  const { api, chat, heard, model, owner, guest } = await telegramHome();
  model.willReply(toolCall('message', { to: 'guest', text: 'Dinner *at* 8' }), 'Sent.');
  expect(await chat(owner, 'Tell Guest about dinner')).toContain(
    'Send this to Guest (22) on Telegram?\n\nDinner *at* 8',
  );
  const question = api.sent.at(-1);
  const [once] = question.reply_markup.inline_keyboard[0];
  guest.presses(question, once.callback_data);
  guest.presses({ ...question, chat: guest.chat }, once.callback_data);
  await heard();
  expect(api.textsTo(guest)).toEqual([]);
  owner.presses(question, once.callback_data);
  owner.presses(question, once.callback_data);
  await eventually(() => [api.textsTo(guest), api.textsTo(owner).at(-1)]).toEqual([['Dinner at 8'], 'Sent.']);
  await eventually(() =>
    api
      .callsOf('answerCallbackQuery')
      .map(({ input }) => input.text)
      .sort(),
  ).toEqual([
    'Allowed once',
    'No longer waiting for an answer',
    ...Array(2).fill('Only my owner can answer this.'),
  ]);
  await eventually(() => question.reply_markup.inline_keyboard).toMatchObject([[{ text: 'Allowed once' }]]);
});
