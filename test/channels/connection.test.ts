import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { botToken, refusal } from '../support/bot-api.ts';
import { eventually, heldReply, telegramHome } from './support.ts';

const never = () => new Promise(() => undefined);

test('a stop in the middle of a turn loses no message, and one that comes again is not answered twice', async () => {
  const { api, chat, model, owner, stop, serve, openHost } = await telegramHome();
  model.willReply('First.', heldReply().step, 'Second.', 'Third.');
  const first = owner.says('One');
  owner.says('Two');
  await eventually(() => [model.requests.length, api.sent.length]).toEqual([2, 1]);
  await stop();
  api.repeat(first);
  owner.says('Three');
  serve(openHost().host);
  await eventually(() => api.textsTo(owner)).toEqual(['First.', 'Second.', 'Third.']);
  expect(await chat(owner, 'Four')).toBe('Noted.');
});

test('nor does kill -9, during a turn or while a reply is on its way', async () => {
  const { api, model, owner, guest, startGateway } = await telegramHome({ start: false });
  const gateway = await startGateway();
  model.willReply('For the guest.', heldReply().step, 'For the owner.');
  api.once('sendMessage', (send) => send().then(never));
  guest.says('Hi');
  await eventually(() => api.sent).toHaveLength(1);
  owner.says('Hi');
  await eventually(() => model.requests).toHaveLength(2);
  await gateway.stop('SIGKILL');

  const next = await startGateway();
  await eventually(() => [api.textsTo(owner), api.textsTo(guest)]).toEqual([
    ['For the owner.'],
    ['For the guest.', expect.stringContaining('If one is missing')],
  ]);
  expect(model.requests).toHaveLength(3);
  expect(next.output()).not.toMatch(/warning|error/i);
});

test('update numbers that start afresh, lower, are still heard', async () => {
  const { api, chat, owner, heard } = await telegramHome();
  // The poll that confirms the first message ends with nothing, as one does after half a minute.
  api.once(
    'getUpdates',
    () => ({ ok: true, result: (api.state.updates = []) }),
    ({ offset }) => offset,
  );
  await chat(owner, 'One');
  await heard();
  api.state.nextUpdateId = 5;
  expect(await chat(owner, 'Two')).toBe('Noted.');
});

test('a network that never answers delays neither the gateway’s start nor its stop', async () => {
  const { api, startGateway } = await telegramHome({ start: false });
  api.once('getMe', never);
  const gateway = await startGateway();
  await eventually(() => api.callsOf('getMe')).toHaveLength(1);
  expect(await (await gateway.post('/api/chat.send', { text: 'Hi' })).json()).toMatchObject({
    status: 'done',
  });
  expect(await (await gateway.post('/api/channels.status', {})).json()).toMatchObject({
    state: 'connecting',
  });
  expect(await gateway.stop()).toEqual([0, null]);
});

test('an outage is shown and outlasted, with the token in no message', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const { api, call, chat, owner } = await telegramHome();
  await chat(owner, 'Hi');
  api.setDown(true);
  await eventually(() => call('channels.status', {})).toMatchObject({
    state: 'failed',
    problem: expect.stringContaining('cannot be reached'),
  });
  api.setDown(false);
  expect(await chat(owner, 'Back?')).toBe('Noted.');
  expect(logged).toHaveBeenCalled();
  expect(JSON.stringify(logged.mock.calls)).not.toContain(botToken().slice(12));
});

test.each([
  ['a revoked token', (api) => (api.state.token = botToken('y')), 'does not accept'],
  ['a webhook', (api) => (api.state.webhook = 'https://example.com'), 'another service'],
  [
    'a second poller',
    (api) => api.once('getUpdates', () => refusal(409, 'Conflict: terminated by other getUpdates request')),
    'Another program',
  ],
])('%s is told in the app, and set-up mends it with no restart', async (_, spoil, words) => {
  const { api, call, chat, owner, told, serve } = await telegramHome({ start: false });
  spoil(api);
  serve();
  await eventually(() => told).toEqual([expect.stringContaining(words)]);
  await call('channels.connect', { token: api.state.token });
  expect(await chat(owner, 'Hi')).toBe('Noted.');
});

test('from the terminal: set up, pair, chat and switch off, with the token only in the keychain', async () => {
  const apus = await telegramHome({ start: false, paired: false, telegram: { botToken: undefined } });
  const { api, chat, json, run, owner, call } = apus;
  const gateway = await apus.startGateway();
  await expect(call('channels.connect', { token: 'a/../b' })).rejects.toThrow('not a bot’s token');
  await expect(call('channels.connect', { token: botToken('y') })).rejects.toThrow('does not accept');
  expect(await call('channels.status', {})).toMatchObject({ state: 'unset' });
  expect((await run(['telegram', 'setup'], { input: `${botToken()}\r\n` })).stdout).toContain(
    'https://t.me/apus_test_bot',
  );
  await chat(owner, '/start');
  const [{ code }] = (await json('pairing', 'list')).requests;
  expect((await run(['pairing', 'approve', code, '--me'])).stdout).toContain('Owner is you');
  await eventually(() => api.textsTo(owner)).toHaveLength(2);
  expect(await chat(owner, `My token is ${botToken()}`)).toBe('Noted.');
  expect(await json('telegram', 'status')).toMatchObject({ state: 'working', peers: [{ role: 'owner' }] });

  await call('channels.enable', { enabled: false });
  await eventually(async () => (await gateway.post('/api/channels.connection', {})).json()).toEqual({
    state: 'off',
  });
  await gateway.stop();
  await apus.host.close();
  const stored = readdirSync(apus.state, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  for (const { parentPath, name } of stored)
    expect(readFileSync(join(parentPath, name), 'latin1'), name).not.toContain(botToken());
  await call('channels.disconnect', {});
  expect((await call('secrets.list', {})).names).toEqual([]);
});

test('polling, and talk in a group that is not for the bot, write nothing', async () => {
  const { api, chat, heard, host, owner, stranger } = await telegramHome();
  const changes = () => host.stateDatabase().get('SELECT total_changes() AS count').count;
  await chat(owner, 'Hi');
  await eventually(() => host.stateDatabase().all('SELECT id FROM outbox WHERE body IS NOT NULL')).toEqual(
    [],
  );
  const before = changes();
  stranger.says('Nice weather', { chat: api.group(-100, 'Club') });
  await heard();
  expect(changes()).toBe(before);
});
