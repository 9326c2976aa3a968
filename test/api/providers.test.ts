import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { bestFirst } from '../../src-main/agent/suggest-model.ts';
import { providerOfKey } from '../../src-main/contract/models.ts';
import { emptyHome, mockModel, talkingHome, writeFile } from '../support/home.ts';
import { githubToken, noise } from '../support/keys.ts';
import { json, rawProvider } from '../support/raw-provider.ts';

test.each([
  ['claude-haiku-4-5 claude-opus-4-6 claude-sonnet-4-20250514 claude-sonnet-4-5-20250929', 3],
  ['o3-pro gpt-5-pro gpt-4.1 gpt-5.2 gpt-5.2-codex gpt-5', 3],
  ['gemma-3-4b-it gemini-2.0-flash gemini-2.5-pro gemini-2.5-flash-image gemini-2.5-flash', 4],
  ['x/new:free anthropic/claude-opus-4.5 anthropic/claude-sonnet-4.5 openai/gpt-5', 2],
  ['qwen3:480b-cloud all-minilm tinyllama llama3.2:3b', 3],
  ['llama-guard3 unheard-of', 1],
])('the everyday model is suggested from %s', (names, at) => {
  expect(bestFirst(names.split(' '))[0]).toBe(names.split(' ')[at]);
});

test('a key names its provider only where no other could have made it', () => {
  const keys = ['sk-ant-', ' sk-or-', 'sk-proj-', 'AIza', 'AQ.', 'sk-'].map((start) => start + noise(20));
  expect(keys.map(providerOfKey)).toEqual([
    'anthropic',
    'openrouter',
    'openai',
    'google',
    'google',
    undefined,
  ]);
});

test('a running Ollama and LM Studio are found, and a server that is neither is not', async () => {
  const { call } = emptyHome();
  const ollama = await rawProvider({
    '/api/tags': () => json({ models: [{ name: 'qwen3-old' }, { name: 'granite4' }] }),
    '/api/show': ({ model }) => json({ model_info: {}, capabilities: model === 'granite4' ? ['tools'] : [] }),
  });
  const studio = await rawProvider({ '/v1/models': () => json({ data: [{ id: 'text-embedding-a' }] }) });
  vi.stubEnv('OLLAMA_HOST', new URL(ollama.url).host);
  vi.stubEnv('LMSTUDIO_HOST', studio.url);
  expect((await call('models.detect', {})).servers).toEqual([
    { provider: 'ollama', baseUrl: ollama.url, models: ['qwen3-old', 'granite4'], suggested: 'granite4' },
    { provider: 'lmstudio', baseUrl: `${studio.url}/v1`, models: [] },
  ]);
  await expect(call('models.connect', { provider: 'lmstudio' })).rejects.toThrow('LM Studio lists no model');
  vi.stubEnv('OLLAMA_HOST', studio.url);
  vi.stubEnv('LMSTUDIO_HOST', ollama.url);
  expect((await call('models.detect', {})).servers).toEqual([]);
});

test('a provider is added with no model named, tested, given a new key and removed', async () => {
  const { call, host, configFile } = await talkingHome();
  const other = await mockModel({ auth: { apiKeys: ['first-key', 'second-key'] } });
  const provider = 'my-server';
  const connect = (more) => call('models.connect', { provider, use: false, ...more });
  const storedKeys = async () => Promise.all((await host.secrets.storedNames()).map(host.secrets.stored));
  const { model } = await connect({ baseUrl: other.baseUrl, apiKey: 'first-key' });
  expect((await call('agents.status', {})).model).toBe('mock/test');
  await call('config.set', {
    key: 'agents.defaults.model',
    value: { primary: model, fallbacks: ['mock/test'] },
  });

  await expect(connect({ apiKey: 'wrong-key' })).rejects.toThrow('did not accept the key');
  expect(await storedKeys()).toEqual(['first-key']);
  await connect({ apiKey: 'second-key' });
  expect(await storedKeys()).toEqual(['second-key']);
  const before = readFileSync(configFile, 'utf8');
  expect(await call('models.test', { provider })).toMatchObject({ model, reply: 'Noted.' });
  expect(readFileSync(configFile, 'utf8')).toBe(before);
  expect((await call('models.providers', {})).providers[1]).toEqual({
    name: provider,
    label: provider,
    host: new URL(other.baseUrl).host,
    key: 'keychain',
    usedBy: ['main'],
  });

  await call('models.remove', { provider });
  expect(await storedKeys()).toEqual([]);
  expect((await call('agents.status', {})).model).toBe('mock/test');
  await expect(call('models.test', { provider })).rejects.toThrow('No provider "my-server"');
  await call('models.remove', { provider: 'mock' });
  expect((await call('agents.status', {})).model).toBeUndefined();
});

test('the log is given from its end, across a rotation, with keys masked, even if the config is broken', async () => {
  const key = noise(24, 'log');
  vi.stubEnv('DEMO_KEY', key);
  const apus = await talkingHome({ provider: { apiKey: '${DEMO_KEY}' } });
  expect((await apus.call('logs.read', {})).lines).toEqual([]);
  const log = join(apus.state, 'logs', 'gateway.log');
  writeFile(`${log}.old`, `${'filler\n'.repeat(100_000)}crashed\n`);
  writeFile(log, `refused ${key}\r\nsaw ${githubToken()}\n`);
  expect(await apus.call('logs.read', { limit: 3 })).toEqual({
    path: log,
    lines: [
      'crashed',
      expect.stringMatching(/^refused \[hidden key/),
      expect.stringMatching(/^saw \[hidden key/),
    ],
    hasEarlier: true,
  });
  writeFile(apus.configFile, '{ gateway: ');
  expect((await apus.openHost().call('logs.read', { limit: 1 })).lines[0]).toMatch(/^saw \[hidden key/);
});
