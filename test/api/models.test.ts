import { expect, onTestFinished, test, vi } from 'vitest';
import { emptyHome, mockModel, readyHome, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { chatReply, json, ollamaReply, rawProvider } from '../support/raw-provider.ts';

test.each(['anthropic', 'openai', 'openrouter', 'local'])(
  '%s lists its models, and connects with a test turn',
  async (provider) => {
    const { call } = emptyHome();
    const model = await mockModel({ auth: { apiKeys: ['decoy-key'] } });
    const connection = { provider, baseUrl: model.baseUrl, apiKey: ' decoy-key\n' };
    expect((await call('models.list', connection)).models.length).toBeGreaterThan(0);
    expect(await call('models.connect', { ...connection, model: 'a/b' })).toMatchObject({
      model: `${provider}/a/b`,
      reply: 'Noted.',
      keyKeptIn: 'keychain',
    });
    onTestFinished(() => call('secrets.remove', { name: `APUS_KEY_${provider.toUpperCase()}` }));
    expect(await call('chat.send', { text: 'Hello' })).toMatchObject({ status: 'done' });
    expect(model.requests.at(-1).model).toBe('a/b');
  },
);

test('a stored key goes only to the address that it was stored for', async () => {
  const [first, second] = await Promise.all(
    [1, 2].map(() => mockModel({ auth: { apiKeys: ['decoy-key'] } })),
  );
  const { call } = emptyHome({
    config: { models: { providers: { local: { baseUrl: first.baseUrl, apiKey: '${DEMO_KEY}' } } } },
  });
  vi.stubEnv('DEMO_KEY', 'decoy-key');
  const connect = ({ baseUrl }) => call('models.connect', { provider: 'local', baseUrl, model: 'test' });
  expect(await connect(first)).toMatchObject({ keyKeptIn: 'variable' });
  await expect(connect(second)).rejects.toThrow('needs a key');
});

test.each([
  [toolCall('save_note', { text: 'hello' }), []],
  ['{"name": "save_note", "arguments": {"text": "hello"}}', ['cannot use tools. It can chat']],
  [
    { status: 400, error: { message: 'tools param requires --jinja flag' } },
    ['cannot use tools. It can chat'],
  ],
  ['Saved!', ['did not call a tool']],
])('the test turn finds out whether a model calls tools: %j', async (reply, warnings) => {
  const { call } = emptyHome();
  const model = await mockModel();
  model.willReply('Hello.', reply);
  expect(
    await call('models.connect', { provider: 'local', baseUrl: model.baseUrl, model: 'small' }),
  ).toMatchObject({
    usesTools: warnings.length === 0,
    warnings: warnings.map((words) => expect.stringContaining(words)),
  });
});

const tokensOf = ({ messages }) => Math.ceil(JSON.stringify(messages).length / 4);
const refusal = { error: { message: "This model's maximum context length is 4096 tokens." } };

test.each([
  ['lists its size', { '/v1/models': () => json({ data: [{ id: 'small', max_model_len: 4096 }] }) }],
  ['is llama.cpp', { '/props': () => json({ default_generation_settings: { n_ctx: 4096 } }) }],
  [
    'is LM Studio',
    {
      '/api/v1/models': () => {
        const loaded_instances = [{ id: 'small', config: { context_length: 4096 } }];
        return json({ models: [{ key: 'small', max_context_length: 131_072, loaded_instances }] });
      },
    },
  ],
  [
    'refuses more',
    { '/v1/chat/completions': (body) => (tokensOf(body) > 4096 ? json(refusal, 400) : chatReply('Hi')) },
  ],
  [
    'silently cuts',
    { '/v1/chat/completions': (body) => chatReply('Hi', { prompt_tokens: Math.min(4096, tokensOf(body)) }) },
  ],
])(
  "a context of 4,096 tokens is found out on a server that %s, without sending the owner's files",
  async (_, routes) => {
    const apus = await readyHome();
    apus.write('MEMORY.md', '- The word is quince.\n'.repeat(600));
    const server = await rawProvider({ '/v1/chat/completions': () => chatReply('Hi'), ...routes });
    const result = await apus.call('models.connect', {
      provider: 'local',
      baseUrl: server.url,
      model: 'small',
    });
    expect(result.warnings.at(-1)).toMatch(/holds only 4,096 tokens.*may not fit/);
    expect(apus.host.config().models.providers.local.models).toEqual([{ id: 'small', contextWindow: 4096 }]);
    expect(JSON.stringify(server.bodies)).not.toContain('quince');
  },
);

test.each([
  ['ollama', 131_072, 16_384],
  ['local', 8192, 8192],
])('Ollama, chosen as %s, is asked for enough context and never to cut', async (provider, largest, asked) => {
  const apus = await readyHome();
  const server = await rawProvider({
    '/api/show': () =>
      json({
        model_info: { 'general.architecture': 'x', 'x.context_length': largest },
        capabilities: ['tools'],
      }),
    '/api/chat': () => ollamaReply({ content: 'Hi' }),
  });
  await apus.call('models.connect', { provider, baseUrl: server.url, model: 'small' });
  expect((await apus.call('chat.send', { text: 'Hello' })).status).toBe('done');
  expect(server.bodies.at(-1)).toMatchObject({ options: { num_ctx: asked }, truncate: false });
});

test("the CLI lists each provider's models with what it reports, and one that fails hides no other", async () => {
  const server = await rawProvider({
    '/a/v1/models': () => json({ data: [{ id: 'big', max_input_tokens: 200_000, max_tokens: 64_000 }] }),
    '/g/v1beta/models': () =>
      json({
        models: [
          { name: 'models/flash', inputTokenLimit: 1000, supportedGenerationMethods: ['generateContent'] },
          { name: 'models/painter', supportedGenerationMethods: ['predict'] },
        ],
      }),
    '/r/models': () =>
      json({
        data: [
          { id: 'x/y', context_length: 9000, pricing: { prompt: '0.000003', completion: '0.000015' } },
          { id: 'auto', pricing: { prompt: '-1', completion: '-1' } },
        ],
      }),
    '/o/api/tags': () => json({ models: [{ name: 'small:1b' }] }),
  });
  const apis = {
    a: 'anthropic-messages',
    g: 'google-generative-ai',
    r: 'openrouter',
    o: 'ollama',
    gone: 'ollama',
  };
  const providers = Object.fromEntries(
    Object.entries(apis).map(([name, api]) => [name, { api, baseUrl: `${server.url}/${name}` }]),
  );
  const apus = emptyHome({ settings: { model: 'a/big' }, config: { models: { providers } } });
  expect((await apus.json('models', 'list')).providers).toEqual([
    { name: 'a', models: [{ id: 'big', contextWindow: 200_000, maxTokens: 64_000 }] },
    { name: 'g', models: [{ id: 'flash', contextWindow: 1000 }] },
    {
      name: 'r',
      models: [{ id: 'x/y', contextWindow: 9000, cost: { input: 3, output: 15 } }, { id: 'auto' }],
    },
    { name: 'o', models: [{ id: 'small:1b' }] },
    { name: 'gone', models: [], error: expect.stringContaining('does not know') },
  ]);
  await apus.json('models', 'set-fallbacks', 'o/small:1b');
  expect((await apus.run(['models', 'list'])).stdout).toMatch(
    /a\/big +200,000 +in use[^]*small:1b +fallback 1/,
  );
});

test('a fallback must name a connected provider', async () => {
  const { call } = await talkingHome();
  await expect(call('models.setFallbacks', { fallbacks: ['nobody/x'] })).rejects.toThrow('nobody');
  await expect(call('models.setFallbacks', { fallbacks: ['mock'] })).rejects.toThrow('provider/model');
  expect(await call('models.fallbacks', {})).toEqual({ fallbacks: [] });
});
