// A provider's embeddings, and the upkeep of the vectors, which is the same for any model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startMeaning } from '../../src-main/api/services/meaning.ts';
import { talkingHome } from '../support/home.ts';
import { githubToken } from '../support/keys.ts';

const TOPICS = [/dog|beagle|狗/i, /\bcar\b|toyota/i, /music|cello/i];
const vectorOf = (text) => {
  const about = TOPICS.map((topic) => Number(topic.test(text)));
  return [...about, about.includes(1) ? 0 : 1, 0, 0, 0, 0];
};

async function home() {
  const provider = { sent: [], statuses: [] };
  const server = createServer(async (request, response) => {
    const { input, model } = await json(request);
    Object.assign(provider, { model, url: request.url, key: request.headers.authorization });
    await provider.meanwhile?.();
    const status = provider.statuses.shift() ?? 200;
    if (status === 200) provider.sent.push(...input);
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' });
    response.end(JSON.stringify({ data: input.map((text) => ({ embedding: vectorOf(text) })) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const apus = await talkingHome();
  const far = { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, apiKey: '${FAR_KEY}' };
  vi.stubEnv('FAR_KEY', 'quince-and-medlar');
  apus.configure({
    models: { providers: { ...apus.models.providers, far, claude: { api: 'anthropic-messages' } } },
    memory: { meaning: { enabled: true, model: 'far/small' } },
  });
  apus.write('memory/2024-01-05.md', '- Took the Toyota in.\n');
  apus.write('memory/2024-02-11.md', '- Our beagle chewed a slipper.\n');
  const search = (query) => apus.call('memory.search', { query });
  const stored = () =>
    apus.host.agentDatabase('main').get('SELECT count(*) AS count FROM meaning_vectors').count;
  const writeMany = (count) => {
    for (let at = 0; at < count; at++) apus.write(`memory/note-${at}.md`, `Cello lesson ${at}.\n`);
  };
  return { ...apus, provider, search, stored, writeMany, index: () => apus.call('meaning.index', {}) };
}

test('a provider finds notes in any language, and is sent no key but its own', async () => {
  const { provider, write, index, search } = await home();
  write('MEMORY.md', `The token is ${githubToken()}\nThe other is quince-and-medlar\n`);
  provider.statuses.push(429);
  expect(await index()).toMatchObject({ state: 'ready', sentTo: 'far' });
  expect((await search(`狗 ${githubToken()}`)).results[0].path).toBe('memory/2024-02-11.md');
  expect(provider).toMatchObject({ model: 'small', url: '/v1/embeddings', key: 'Bearer quince-and-medlar' });
  expect(provider.sent.join()).toContain('The token is [hidden key');
  for (const key of [githubToken(), 'quince-and-medlar']) expect(provider.sent.join()).not.toContain(key);
});

test('only what is new is read, and everything with another model', async () => {
  const { provider, call, append, index } = await home();
  await index();
  const all = provider.sent.splice(0);
  await index();
  append('memory/2024-01-05.md', '- Played the cello.\n');
  await index();
  expect(provider.sent.splice(0)).toEqual(['Took the Toyota in.\nPlayed the cello.']);

  await call('meaning.set', { enabled: true, model: 'far/large' });
  await index();
  expect(provider.sent).toEqual(expect.arrayContaining(all));
});

test('vectors go with their text, even while it is switched off', async () => {
  const { call, model, say, write, remove, index, stored } = await home();
  model.willReply('Noted.');
  await say('My dog is ill.');
  await index();
  await call('meaning.set', { enabled: false });
  const before = stored();
  await call('sessions.delete', { sessionKey: 'main' });
  expect(stored()).toBe(before - 1);
  remove('memory/2024-01-05.md');
  write('memory/2024-02-11.md', '- Nothing happened.\n');
  await call('memory.index', {});
  expect(stored()).toBe(before - 3);
});

test('what is forgotten is not found by its meaning, nor sent again', async () => {
  const { provider, call, append, index, search } = await home();
  append('memory/2024-02-11.md', '- Paid the rent.\n');
  await index();
  expect((await search('dog')).results[0].text).toContain('beagle');
  await call('facts.forget', { what: 'beagle' });
  provider.sent.length = 0;
  const { results, method } = await search('dog');
  expect([results, method]).toEqual([[], 'keywords+meaning']);
  expect(provider.sent).toEqual(['dog', 'Paid the rent.']);
});

test('a search does not wait for a backlog, which the gateway reads', async () => {
  const { host, provider, call, index, search, writeMany } = await home();
  await index();
  provider.sent.length = 0;
  writeMany(12);
  const early = await search('cello');
  expect(provider.sent).toEqual(['cello']);
  expect(early.results[0].text).toContain('Cello');
  expect(early.note).toMatch(/^12 of \d+ passages/);

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(startMeaning(host));
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  await expect.poll(async () => (await call('meaning.status', {})).state, { timeout: 20_000 }).toBe('ready');
  expect((await search('music')).results[0].text).toContain('Cello');
});

test('once another process has switched it off, nothing more is sent', async () => {
  const { provider, openHost, index, writeMany } = await home();
  writeMany(10);
  provider.meanwhile = vi.fn(() => openHost().call('meaning.set', { enabled: false }));
  expect((await index()).state).toBe('off');
  expect(provider.meanwhile).toHaveBeenCalledOnce();
});

test('when the provider fails, keywords answer and say why', async () => {
  const { provider, call, search } = await home();
  provider.statuses.push(401);
  expect(await search('beagle')).toMatchObject({
    method: 'keywords',
    results: [{ path: 'memory/2024-02-11.md' }],
    note: expect.stringContaining('did not accept the key'),
  });
  const choose = (model) => call('meaning.set', { enabled: true, model });
  await expect(choose('nobody/small')).rejects.toThrow('models.providers.nobody');
  await expect(choose('claude/small')).rejects.toThrow('no embedding model');
});
