import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome, talkingHome, writeFile } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const picture = { name: 'dot.png', mediaType: 'image/png', base64: PNG };
const rows = ({ host }, table) => host.agentDatabase('main').all(`SELECT * FROM ${table}`).length;
const statuses = async ({ call }) =>
  (await call('sessions.get', { sessionKey: 'main' })).turns.map(({ text, status }) => `${text}: ${status}`);

test('an image is sent with its message and later ones, stored once, and checked', async () => {
  const apus = await talkingHome();
  writeFile(join(apus.home, 'really a png.jpg'), Buffer.from(PNG, 'base64'));
  const turn = await apus.json('agent', '-m', 'Look', '--attach', 'really a png.jpg');
  expect(turn.attachments).toMatchObject([{ name: 'really a png.jpg', mediaType: 'image/png' }]);
  await apus.say('Again', { attachments: [picture] });
  expect(
    JSON.stringify(apus.model.requests.at(-1).messages).split(`data:image/png;base64,${PNG}`),
  ).toHaveLength(3);
  expect(rows(apus, 'attachments')).toBe(1);

  const withFile = (base64) => apus.say('Look', { attachments: [{ ...picture, base64 }] });
  await expect(withFile(btoa('plain text'))).rejects.toThrow('is not a PNG');
  await expect(withFile(PNG.slice(0, 16) + 'A'.repeat(7_200_000))).rejects.toThrow('at most 5 MiB');
});

test.each(['SIGKILL', 'SIGTERM'])(
  'messages that wait outlive %s, and are answered in order',
  async (signal) => {
    const apus = await talkingHome();
    const gateway = await apus.startGateway();
    const never = Promise.withResolvers();
    apus.model.willReply(() => never.promise);
    const send = (text, more) =>
      void gateway.post('/api/chat.send', { text, ...more }).catch(() => undefined);
    const until = (read) => expect.poll(read, { timeout: 20_000 });
    send('one');
    await until(() => apus.model.requests).toHaveLength(1);
    send('two', { attachments: [picture] });
    await until(() => statuses(apus)).toContain('two: queued');
    send('three');
    await until(() => statuses(apus)).toContain('three: queued');
    await gateway.stop(signal);
    never.resolve('Too late.');
    const first = `one: ${signal === 'SIGKILL' ? 'interrupted' : 'stopped'}`;
    expect(await statuses(apus)).toEqual([first, 'two: queued', 'three: queued']);

    await (await apus.startGateway()).post('/api/chat.send', { text: 'four' });
    expect(await statuses(apus)).toEqual([first, 'two: done', 'three: done', 'four: done']);
    expect(apus.model.requests).toHaveLength(4);
    const { messages } = apus.model.requests.at(-1);
    expect(messages.map(({ role }) => role).join()).toMatch(/^system(,user,assistant){3},user$/);
    expect(JSON.stringify(messages)).toContain(PNG);
  },
);

test('a message that waits for another process can be stopped, and the next is answered', async () => {
  const apus = await talkingHome();
  const held = Promise.withResolvers();
  apus.model.willReply(() => held.promise);
  const other = apus.json('agent', '--session', 'other', '-m', 'Slow');
  await expect.poll(() => apus.model.requests, { timeout: 20_000 }).toHaveLength(1);
  const [one, two] = [apus.say('one'), apus.say('two')];
  await expect.poll(() => statuses(apus), { timeout: 20_000 }).toEqual(['one: queued', 'two: queued']);
  await apus.call('chat.stop', { sessionKey: 'main' });
  expect(await one).toMatchObject({ status: 'stopped' });
  expect(await statuses(apus)).toEqual(['one: stopped', 'two: queued']);
  held.resolve('At last.');
  expect([await other, await two]).toMatchObject([{ status: 'done' }, { status: 'done' }]);
});

test('after a clean stop, the one file moves the conversations, and so does an export', async () => {
  const old = await talkingHome();
  await old.call('sessions.list', {});
  const gateway = await old.startGateway();
  const turn = await (
    await gateway.post('/api/chat.send', { text: 'Keep me', attachments: [picture] })
  ).json();
  await gateway.stop();
  const file = join(old.home, 'agent.tgz');
  const bytes = fs.readFileSync(old.host.paths.agentDatabase('main'));
  await old.json('backup', 'export', file, '--conversations');

  const copied = emptyHome();
  writeFile(copied.host.paths.agentDatabase('main'), bytes);
  const restored = emptyHome();
  await restored.call('moving.restore', { source: file });
  for (const { call } of [copied, restored]) {
    expect((await call('sessions.get', { sessionKey: 'main' })).turns).toEqual([turn]);
    expect(await call('sessions.attachment', turn.attachments[0])).toEqual({ base64: PNG });
    expect((await call('context.ofTurn', { turnId: turn.id })).prompt).toBe(old.model.lastPrompt());
  }
});

test('a conversation is exported, renamed, and deleted with all that only it used', async () => {
  const apus = await talkingHome();
  const kept = await apus.say('Stay', { sessionKey: 'other' });
  const pieces = rows(apus, 'pieces');
  apus.write('MEMORY.md', 'A passing fancy');
  apus.model.willReply(toolCall('spawn', { task: 'Count marmalade jars' }), 'Three.', 'There are three.');
  await apus.say('About marmalade', { attachments: [picture] });
  await apus.json('sessions', 'rename', 'main', 'Jam');
  expect((await apus.run(['sessions', 'export', 'main'])).stdout).toMatch(
    /^# Jam\n[^]*About marmalade[^]*dot.png[^]*There are three/,
  );
  expect((await apus.json('sessions', 'export')).sessions).toHaveLength(3);

  await apus.json('sessions', 'delete', 'main');
  expect(['conversations', 'attachments', 'pieces'].map((table) => rows(apus, table))).toEqual([
    1,
    0,
    pieces,
  ]);
  expect((await apus.call('context.ofTurn', { turnId: kept.id })).prompt).toBe(
    apus.model.requests[0].messages[0].content,
  );
  const folder = dirname(apus.host.paths.agentDatabase('main'));
  for (const name of fs.readdirSync(folder))
    expect(fs.readFileSync(join(folder, name), 'latin1')).not.toMatch(/marmalade|passing fancy/);
  await expect(apus.call('sessions.delete', { sessionKey: 'main' })).rejects.toThrow('no conversation');
});

test("a subagent has its own prompt and transcript, and works on its parent's account", async () => {
  const apus = await talkingHome();
  apus.write('MEMORY.md', 'The owner fears geese');
  const usage = { prompt_tokens: 100, completion_tokens: 10 };
  const steps = [
    toolCall('spawn', { task: 'Write a list' }),
    toolCall('read', { path: 'MEMORY.md' }),
    toolCall('write', { path: 'list.md', content: '- eggs' }),
    { content: 'Written.' },
    { content: 'It is done.' },
  ];
  apus.model.willReply(...steps.map((step) => ({ ...step, usage })));
  const turn = await apus.say('Delegate it');
  expect(turn).toMatchObject({
    parts: [{ output: 'Written.' }, {}],
    usage: { inputTokens: 500, outputTokens: 50 },
  });
  const own = apus.model.requests.slice(1, 4);
  expect(JSON.stringify(own)).not.toMatch(/geese|Delegate it/);
  expect(JSON.stringify(own[0].tools)).not.toMatch(/memory_save|memory_search/);
  const [child] = (await apus.call('sessions.get', { sessionKey: turn.parts[0].subagent })).turns;
  expect(await apus.call('context.ofTurn', { turnId: child.id })).toMatchObject({
    audience: 'subagent',
    prompt: own[0].messages[0].content,
  });
  expect((await apus.json('history', 'list.md')).changes).toMatchObject([
    { author: 'agent', turnId: turn.id },
  ]);
  expect((await apus.call('sessions.list', {})).sessions).toMatchObject([{ key: 'main' }]);
});

test('subagents are bounded in depth and number, and stop with their parent', async () => {
  const apus = await talkingHome();
  const spawn = toolCall('spawn', { task: 'Pass it on' });
  await apus.act(spawn, spawn, spawn, 'Second.', 'First.');
  expect(apus.model.requests[3].messages.at(-1).content).toContain('no tool called spawn');

  const calls = await apus.act({ toolCalls: Array(9).fill(spawn.toolCalls[0]) }, ...Array(8).fill('Here.'));
  expect(calls.map(({ status }) => status)).toEqual([...Array(8).fill('done'), 'failed']);

  apus.model.willReply(spawn, () => apus.call('chat.stop', { sessionKey: 'main' }).then(() => 'Too late.'));
  expect(await apus.say('Once more')).toMatchObject({ status: 'stopped', parts: [{ status: 'failed' }] });
});

test('the terminal chat has commands, and does not send a mistyped one', async () => {
  const apus = await talkingHome();
  const { stdout, stderr } = await apus.run(['agent'], { input: '/help\n/nwe\nHello\n/new\nAgain\n' });
  expect(stderr).toMatch(/\/attach FILE[^]*There is no \/nwe/);
  expect(stdout).toMatch(/^Noted\.\nStarting afresh.*\nNoted\.\n$/);
  expect(apus.model.requests.map(({ messages }) => messages.length)).toEqual([2, 2]);
});
