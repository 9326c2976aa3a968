import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

const sent = (model) => JSON.stringify(model.requests.at(-1).messages.slice(1));

test('a conversation keeps its own model and persona, until it is deleted', async () => {
  const { call, say, model, write, openHost } = await talkingHome({ settings: { persona: 'usual' } });
  write('personas/usual.md', 'Speak plainly.');
  write('personas/pirate.md', 'Speak of the sea.');
  const trip = { sessionKey: 'trip' };
  await call('sessions.choose', { ...trip, model: 'mock/large' });
  await call('sessions.choose', { ...trip, persona: 'Pirate' });

  expect(await openHost().call('chat.send', { ...trip, text: 'Hi' })).toMatchObject({ model: 'mock/large' });
  expect(model.requests.at(-1).model).toBe('large');
  expect(model.lastPrompt()).toContain('Speak of the sea.');
  await say('Hi');
  expect(model.requests.at(-1).model).toBe('test');
  expect(model.lastPrompt()).toContain('Speak plainly.');

  await call('sessions.choose', { ...trip, model: null, persona: '' });
  await say('Again', trip);
  expect(model.requests.at(-1).model).toBe('test');
  expect(model.lastPrompt()).not.toMatch(/Speak (plainly|of the sea)/);

  await expect(call('sessions.choose', { ...trip, model: 'other/x' })).rejects.toThrow('providers.other');
  await expect(call('sessions.choose', { ...trip, model: 'large' })).rejects.toThrow('provider/model');
  await expect(call('sessions.choose', { ...trip, persona: '../SOUL' })).rejects.toThrow('no persona');
  await call('sessions.delete', trip);
  expect((await call('sessions.choices', trip)).chosen).toEqual({});
});

test('a new try hides the old reply from the model, unless it used a tool', async () => {
  const { say, model, call } = await talkingHome();
  const picture = { name: 'map.png', mediaType: 'image/png', base64: btoa('\x89PNG picture') };
  model.willReply('A poor answer.');
  const first = await say('Where?', { attachments: [picture] });
  const second = await say('Where?', { retryOf: first.id });
  expect(second).toMatchObject({ replaces: first.id, attachments: [{ name: 'map.png' }] });
  expect(second.sizes.conversation).toBe(0);

  model.willReply(toolCall('write', { path: 'a.md', content: 'x' }), 'Written.');
  const third = await say('Write it');
  expect(sent(model)).not.toContain('A poor answer.');
  expect(third.sizes.conversation).toBeGreaterThan(0);
  await say('Write it', { retryOf: third.id });
  expect(sent(model)).toContain('Written.');
  await expect(say('Where?', { retryOf: first.id })).rejects.toThrow('Only the last message');
  expect((await call('sessions.get', { sessionKey: 'main' })).turns).toHaveLength(4);
});

test('a cancelled message never reaches the model or the transcript', async () => {
  const { say, model, call } = await talkingHome();
  const held = Promise.withResolvers();
  model.willReply(() => held.promise);
  const running = say('First');
  await expect.poll(() => model.requests).toHaveLength(1);
  const message = { sessionKey: 'main', turnId: randomUUID() };
  const queued = say('Never mind', message);
  const texts = async () => (await call('sessions.get', message)).turns.map(({ text }) => text);
  await expect.poll(texts).toEqual(['First', 'Never mind']);
  await call('chat.cancel', message);
  expect(await texts()).toEqual(['First']);

  held.resolve('Done.');
  expect([(await running).status, (await queued).status]).toEqual(['done', 'cancelled']);
  await say('Next');
  expect(sent(model)).not.toContain('Never mind');
  await expect(call('chat.cancel', message)).rejects.toThrow('no longer waiting');
});

test('an approval is listed outside its conversation for as long as it waits', async () => {
  const { say, model, call } = await talkingHome();
  model.willReply(toolCall('cron', { action: 'add', every: '2h', message: 'Stretch' }));
  const turn = say('Remind me', { sessionKey: 'health', attendant: 'window' });
  await expect
    .poll(async () => (await call('waiting.list', {})).waiting, { timeout: 20_000 })
    .toEqual([{ agentId: 'main', kind: 'approval', count: 1 }]);
  const [waiting] = (await call('waiting.approvals', {})).approvals;
  expect(waiting).toMatchObject({ sessionKey: 'health', title: 'Remind me' });
  await call('approvals.answer', { id: waiting.approval.id, answer: 'deny' });
  await turn;
  expect((await call('waiting.list', {})).waiting).toEqual([]);
});

test('a page of conversations also holds those that are asked for', async () => {
  const { say, call } = await talkingHome();
  for (const sessionKey of ['a', 'b', 'c']) await say('Hi', { sessionKey });
  const { sessions } = await call('sessions.list', { limit: 1, including: ['a', 'c', 'none'] });
  expect(sessions.map(({ key }) => key)).toEqual(['c', 'a']);
});

test('the command line chooses, and tries again', async () => {
  const { json, model } = await talkingHome();
  const first = await json('agent', '-m', 'Hi', '--model', 'mock/large', '--persona', 'terse');
  expect(await json('agent', '--retry')).toMatchObject({
    text: 'Hi',
    replaces: first.id,
    model: 'mock/large',
  });
  expect(model.lastPrompt()).toContain('personas/terse.md');
  const { chosen } = await json('sessions', 'choose', 'main', '--model', 'default', '--persona', 'none');
  expect(chosen).toEqual({ persona: '' });
});
