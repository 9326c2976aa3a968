import { expect, test } from 'vitest';
import { historyOf, touchConversation } from '../../src-main/agent/conversations.ts';
import { checkDestination, deliver, isOwnerOnly } from '../../src-main/api/deliver.ts';
import { messageTool } from '../../src-main/api/tools/message.ts';
import { markUnreachable, recordPeer } from '../../src-main/channels/peers.ts';
import { telegramProblems } from '../../src-main/channels/problems.ts';
import { setClock, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { eventually, telegramHome } from './support.ts';

const alert = { text: 'The boiler is off.', from: 'Heartbeat', id: 'run-1' };

test('with no channel it lands in the inbox once, and the agent knows what it said', async () => {
  const { host, call, model, say } = await talkingHome();
  const told = [];
  host.onEvent((event) => event.type === 'owner.told' && told.push(event));
  deliver(host, 'main', { ...alert, untrusted: true });
  deliver(host, 'main', alert);
  expect(told).toEqual([{ type: 'owner.told', agentId: 'main', sessionKey: 'inbox', text: alert.text }]);
  expect(await call('sessions.get', { sessionKey: 'inbox' })).toMatchObject({
    title: 'Inbox',
    turns: [{ from: 'Heartbeat', parts: [{ text: alert.text }] }],
  });
  await say('Since when?', { sessionKey: 'inbox' });
  expect(model.requests[0].messages.at(-2)).toMatchObject({ role: 'assistant', content: alert.text });
  expect(historyOf(host.agentDatabase('main'), 'inbox').at(-1).untrusted).toBe(true);

  for (let count = 1; count <= 25; count++) deliver(host, 'main', { from: 'Job', text: `Report ${count}.` });
  await say('And now?', { sessionKey: 'inbox' });
  expect(JSON.stringify(model.requests[1])).toMatch(/boiler[^]*Report 6\.[^]*Report 25/);
  expect(JSON.stringify(model.requests[1])).not.toContain('Report 5.');
});

test('it goes to the last private chat, after a restart too, and a reply there is understood', async () => {
  setClock('2027-03-01T10:00Z');
  const apus = await telegramHome();
  const { api, chat, host, model, owner } = apus;
  const phone = api.person(12, 'Other phone');
  recordPeer(host.stateDatabase(), { channel: 'telegram', id: '12', name: 'Other phone', role: 'owner' });
  setClock('2027-03-01T10:01Z');
  await chat(phone, 'Hi');
  setClock('2027-03-01T10:02Z');
  await chat(owner, '@apus_test_bot hi', { chat: api.group(-100, 'Club') });
  await apus.stop();

  const after = apus.openHost().host;
  apus.serve(after);
  deliver(after, 'main', alert);
  await eventually(() => api.textsTo(phone)).toEqual(['Noted.', `Heartbeat\n\n${alert.text}`]);
  await chat(phone, 'Since when?');
  expect(model.requests.at(-1).messages.at(-2).content).toBe(alert.text);
});

test('a process with no gateway sends it before it ends', async () => {
  const { api, host, owner, told } = await telegramHome({ start: false });
  deliver(host, 'main', alert);
  await host.close();
  expect(api.textsTo(owner)).toEqual([`Heartbeat\n\n${alert.text}`]);
  expect([told, api.callsOf('getUpdates')]).toEqual([[], []]);
});

test('with no network the app shows it, and the next gateway sends it', async () => {
  const { api, host, owner, told, serve, openHost } = await telegramHome({ start: false });
  api.setDown(true);
  deliver(host, 'main', alert);
  await host.close();
  expect(told).toEqual([alert.text]);
  api.setDown(false);
  serve(openHost().host);
  await eventually(() => api.textsTo(owner)).toHaveLength(1);
});

test('an owner who has blocked the bot is told in the app, until they write again', async () => {
  const { api, chat, host, owner, told } = await telegramHome();
  owner.chat.hasBlocked = true;
  deliver(host, 'main', alert);
  await eventually(() => told).toEqual([alert.text]);
  deliver(host, 'main', { from: 'Job', text: 'Second' });
  expect(told).toHaveLength(2);
  expect(api.callsOf('sendMessage')).toHaveLength(1);
  owner.chat.hasBlocked = false;
  await chat(owner, 'Back');
  deliver(host, 'main', { from: 'Job', text: 'Third' });
  await eventually(() => api.textsTo(owner).at(-1)).toContain('Third');
});

test('a named chat gets the text without the job’s name, and a wrong one is not silent', async () => {
  const { api, call, host, told } = await telegramHome();
  const forum = api.group(-200, 'Forum', { topics: [5] });
  const to = (id) => ({ channel: 'telegram', to: id });
  deliver(host, 'main', { text: 'News', from: 'Private name', to: to('tg:-200:topic:5') });
  deliver(host, 'main', { text: 'Lost', from: 'Job', to: to('999') });
  await eventually(() => [api.textsTo(forum), told]).toEqual([['News'], ['Lost']]);
  expect((await call('sessions.export', { sessionKey: 'group:telegram:-200/5' })).text).not.toContain(
    'Private',
  );
  expect((await call('sessions.export', { sessionKey: 'inbox' })).text).toContain('chat not found');
  expect([undefined, '11', '22', '-200', 'x y'].map((id) => isOwnerOnly(host, to(id)))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
  expect(() => checkDestination({ channel: 'slack' })).toThrow('Choose app or telegram');
});

test('the message tool reaches the owner freely, others only with approval, and from the background no one else', async () => {
  const { act, api, host, owner, guest } = await telegramHome();
  const calls = await act(
    ...[{}, { to: 'Guest' }, { to: '999' }].map((more) => toolCall('message', { text: 'Hello', ...more })),
  );
  expect(calls).toMatchObject([
    { status: 'done' },
    { status: 'failed', output: expect.stringContaining('approval') },
    { status: 'failed', output: expect.stringContaining('is not paired') },
  ]);
  const { message } = messageTool(host, 'background:boot/1');
  const scope = {
    audience: 'background',
    workspace: host.workspace(),
    by: {},
    approve: async () => undefined,
  };
  await expect(message.run({ text: 'Hello', to: '22' }, scope)).rejects.toThrow('only your owner');
  await message.run({ text: 'Up' }, scope);
  await eventually(() => api.textsTo(owner)).toEqual(['Your agent\n\nHello', 'Start-up\n\nUp']);
  expect(api.textsTo(guest)).toEqual([]);
});

test('the message tool’s schema is at most 350 bytes', async () => {
  const { model, say } = await talkingHome();
  await say('Hi');
  const tool = model.requests[0].tools.find((each) => each.function.name === 'message');
  expect(Buffer.byteLength(JSON.stringify(tool))).toBeLessThanOrEqual(350);
});

test('unattended runs stay out of the list of conversations, and can be opened', async () => {
  const { call, host } = await talkingHome();
  const keys = ['background:heartbeat/1', 'cron:news/1'];
  for (const key of keys) touchConversation(host.agentDatabase('main'), key, { text: 'Run', at: '2027' });
  expect((await call('sessions.list', {})).sessions).toEqual([]);
  for (const key of keys) expect(await call('sessions.get', { sessionKey: key })).toMatchObject({ key });
});

test('doctor is told of a missing agent, an owner out of reach, and messages that are held up', async () => {
  setClock('2027-03-01T10:00Z');
  const { api, host, configure } = await telegramHome({ start: false });
  const ids = () => telegramProblems(host.config(), host.stateDatabase()).map(({ id }) => id);
  api.setDown(true);
  deliver(host, 'main', alert);
  await host.close();
  expect(ids()).toEqual([]);
  setClock('2027-03-01T11:00Z');
  markUnreachable(host.stateDatabase(), { channel: 'telegram', id: '11' });
  configure({ channels: { telegram: { botToken: '${NOWHERE}', agent: 'gone', apiRoot: api.apiRoot } } });
  expect(ids()).toEqual(['agent-missing', 'no-owner', 'held-up']);
});
