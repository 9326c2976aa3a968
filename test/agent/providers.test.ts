// What each provider is really sent, and what happens when it fails.
import { describe, expect, test } from 'vitest';
import { streamReply } from '../../src-main/agent/reply.ts';
import { configuredModel } from '../../src-main/agent/providers.ts';
import { replyText } from '../../src-main/contract/chat.ts';
import { readyHome } from '../support/home.ts';
import { chatReply, event, events, json, ollamaReply, PNG, rawProvider } from '../support/raw-provider.ts';

const apis = {
  anthropic: 'anthropic-messages',
  openai: 'openai-responses',
  google: 'google-generative-ai',
  openrouter: 'openrouter',
  ollama: 'ollama',
  local: 'openai-completions',
};

/** Every provider is the same scripted server. */
async function served(model, more = {}) {
  const server = await rawProvider();
  const providers = Object.fromEntries(
    Object.entries(apis).map(([name, api]) => [
      name,
      { api, baseUrl: server.url, apiKey: 'decoy-key', ...more },
    ]),
  );
  const apus = await readyHome({ settings: { model }, config: { models: { providers } } });
  const say = (text = 'Hello', rest) => apus.call('chat.send', { text, ...rest });
  const use = (next) => apus.configure({ models: { providers }, agents: { defaults: { model: next } } });
  return { ...apus, ...server, say, use, sent: (at = -1) => JSON.stringify(server.bodies.at(at)) };
}

const claude = (blocks, usage = {}) =>
  events(
    { type: 'message_start', message: { usage: { input_tokens: 100, ...usage } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  );
const gemini = (...parts) =>
  events({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] });
const gpt = (...items) =>
  events(
    ...items.flatMap((item, output_index) => [
      { type: 'response.output_item.added', output_index, item },
      ...(item.text
        ? [{ type: 'response.output_text.delta', item_id: item.id, output_index, delta: item.text }]
        : []),
      { type: 'response.output_item.done', output_index, item },
    ]),
    { type: 'response.completed', response: { usage: { input_tokens: 10, output_tokens: 5 } } },
  );
const listCall = (id) => ({ index: 0, id, type: 'function', function: { name: 'list', arguments: '{}' } });

/** For each: a model, a reply that reasons under the mark SEAL and calls a tool, and a last reply. */
const dialects = {
  anthropic: [
    'anthropic/claude-sonnet-4-5',
    claude([
      [
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking: 'Hm.' },
        { type: 'signature_delta', signature: 'SEAL' },
      ],
      [{ type: 'tool_use', id: 'toolu_1', name: 'list', input: {} }],
    ]),
    claude([
      [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ],
    ]),
  ],
  openai: [
    'openai/gpt-5',
    gpt(
      { type: 'reasoning', id: 'rs_1', encrypted_content: 'SEAL' },
      {
        type: 'function_call',
        id: 'fc_1',
        call_id: 'call_1',
        name: 'list',
        arguments: '{}',
        status: 'completed',
      },
    ),
    gpt({ type: 'message', id: 'msg_1', text: 'Done.' }),
  ],
  google: [
    'google/gemini-3-pro',
    gemini({ functionCall: { name: 'list', args: {} }, thoughtSignature: 'SEAL' }),
    gemini({ text: 'Done.' }),
  ],
  openrouter: [
    'openrouter/anthropic/claude',
    chatReply({
      reasoning_details: [{ type: 'reasoning.text', text: 'Hm.', signature: 'SEAL' }],
      tool_calls: [listCall('t1')],
    }),
    chatReply('Done.'),
  ],
  ollama: [
    'ollama/small',
    ollamaReply({ thinking: 'SEAL', tool_calls: [{ function: { name: 'list', arguments: {} } }] }),
    ollamaReply({ content: 'Done.' }),
  ],
  local: [
    'local/small',
    chatReply({ reasoning_content: 'SEAL', tool_calls: [listCall('functions.list:0')] }),
    chatReply('Done.'),
  ],
};
const names = Object.keys(dialects);
const image = { name: 'dot.png', mediaType: 'image/png', base64: PNG };

test.each(names)(
  '%s calls tools, sees images, and gets its own reasoning back but no other model does',
  async (name) => {
    const [model, calling, done] = dialects[name];
    const apus = await served(model);
    apus.willAnswer(calling, done);
    const turn = await apus.say('Look', { attachments: [image] });
    expect(turn.error).toBeUndefined();
    expect(turn).toMatchObject({ model, parts: [{ name: 'list', status: 'done' }, { text: 'Done.' }] });
    for (const piece of ['SEAL', 'SOUL.md', PNG]) expect(apus.sent()).toContain(piece);

    const [other, , otherDone] = dialects[names.at(names.indexOf(name) - 5)];
    apus.use(other);
    apus.willAnswer(otherDone);
    expect(replyText(await apus.say())).toBe('Done.');
    expect(apus.sent()).not.toMatch(/SEAL|Hm\.|functions\.list/);
  },
);

test('calls that share an id are told apart', async () => {
  const apus = await served('local/small');
  const calling = chatReply({ tool_calls: [listCall('call_0')] });
  apus.willAnswer(calling, calling, chatReply('Done.'));
  await apus.say();
  const [a, resultA, b, resultB] = apus.bodies
    .at(-1)
    .messages.slice(-4)
    .map((each) => each.tool_call_id ?? each.tool_calls[0].id);
  expect([resultA, resultB]).toEqual([a, b]);
  expect(a).not.toBe(b);
});

test("an image in a tool's result reaches every provider as an image", async () => {
  const apus = await served('local/small');
  const call = { toolCallId: 'a', toolName: 'read' };
  const value = [
    { type: 'text', text: 'dot.png' },
    { type: 'file', mediaType: 'image/png', data: { type: 'data', data: PNG } },
  ];
  const prompt = [
    { role: 'user', content: [{ type: 'text', text: 'Look' }] },
    { role: 'assistant', content: [{ type: 'tool-call', ...call, input: {} }] },
    { role: 'tool', content: [{ type: 'tool-result', ...call, output: { type: 'content', value } }] },
  ];
  const shapes = {
    anthropic: /"tool_result".*"type":"image"/,
    openai: /"function_call_output".*"input_image"/,
    google: /"functionResponse".*"inlineData"/,
    openrouter: /"role":"tool".*"role":"user".*"image_url"/,
    ollama: /"role":"tool".*"role":"user".*"images"/,
    local: /"role":"tool".*"role":"user".*"image_url"/,
  };
  for (const [name, [id, , done]] of Object.entries(dialects)) {
    apus.willAnswer(done);
    const model = await configuredModel(apus.host.config(), id, apus.host.secrets);
    await streamReply({ model, prompt, tools: [], parts: [], signal: new AbortController().signal });
    expect(apus.sent(), name).toMatch(shapes[name]);
  }
});

test.each([
  ['is known not to see', { models: [{ id: 'small', input: ['text'] }] }, []],
  ['refuses images', {}, [json({ error: { message: 'image input is not supported' } }, 500)]],
])('a model that %s gets a note, and so does the owner', async (_, settings, refusals) => {
  const apus = await served('local/small', settings);
  apus.willAnswer(...refusals, chatReply('What picture?'));
  expect((await apus.say('Look', { attachments: [image] })).notices).toEqual([
    expect.stringContaining('cannot see'),
  ]);
  expect(apus.sent()).toContain('dot.png (image/png) was attached');
  expect(apus.sent()).not.toContain(PNG);
});

test.each(['anthropic', 'openrouter'])(
  '%s gets cache marks that move, over a history that does not',
  async (name) => {
    const [model, calling, done] = dialects[name];
    const apus = await served(model);
    apus.willAnswer(calling, done, done);
    await apus.say();
    await apus.say();
    expect([0, 1, 2].map((at) => apus.sent(at).split('"cache_control"').length - 1)).toEqual([2, 3, 3]);
    expect(JSON.stringify(apus.bodies[2].messages.at(-1))).toContain('cache_control');
    // A lone text is the same to the provider as a list of one.
    const plain = (key, value) =>
      key === 'cache_control'
        ? undefined
        : key === 'content' && value?.length === 1
          ? (value[0].text ?? value)
          : value;
    const [, before, after] = apus.bodies.map(({ tools, system, messages }) =>
      JSON.stringify([tools, system, ...messages], plain),
    );
    expect(after.slice(0, before.length - 1)).toBe(before.slice(0, -1));
  },
);

test('reasoning that a changed prompt has made void is left out, and that of this turn is kept', async () => {
  const [model, calling, done] = dialects.anthropic;
  const apus = await served(model);
  const message =
    'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
  const refusal = json({ type: 'error', error: { type: 'invalid_request_error', message } }, 400);
  apus.willAnswer(calling, done, refusal, calling, done);
  await apus.say();
  expect(replyText(await apus.say())).toBe('Done.');
  expect([2, 3, 4].map((at) => apus.sent(at).split('SEAL').length - 1)).toEqual([1, 0, 1]);
});

test('a server that takes no reasoning back still finishes its turn', async () => {
  const apus = await served('local/small');
  const refusal = json({ message: "property 'messages.1.assistant.reasoning_content' is unsupported" }, 400);
  apus.willAnswer(chatReply({ reasoning: 'Hm.', tool_calls: [listCall('a')] }), refusal, chatReply('Done.'));
  expect(replyText(await apus.say())).toBe('Done.');
  expect([1, 2].map((at) => apus.sent(at).includes('reasoning_content'))).toEqual([true, false]);
});

test('a picture that the provider cannot read spoils neither later turns nor later pictures', async () => {
  const apus = await served('local/small');
  const refusal = json({ error: { message: 'Could not process image' } }, 400);
  apus.willAnswer(refusal, chatReply('What picture?'), refusal, chatReply('A dot.'));
  expect((await apus.say('Look', { attachments: [{ ...image, name: 'bad.png' }] })).status).toBe('done');
  expect(replyText(await apus.say('Again', { attachments: [image] }))).toBe('A dot.');
  for (const piece of ['bad.png (image/png) was attached', PNG]) expect(apus.sent()).toContain(piece);
});

test('OpenRouter is told how much to think', async () => {
  const apus = await served('openrouter/x/y', { models: [{ id: 'x/y', thinking: 'low' }] });
  apus.willAnswer(chatReply('Hi'));
  await apus.say();
  expect(apus.bodies[0].reasoning).toEqual({ effort: 'low' });
});

test("Anthropic's pings reach the timer that watches for silence", async () => {
  const apus = await served('anthropic/big');
  apus.willAnswer(
    events({ type: 'message_start', message: { usage: { input_tokens: 1 } } }, { type: 'ping' }),
  );
  const { client, options } = await configuredModel(apus.host.config(), 'anthropic/big', apus.host.secrets);
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  const { stream } = await client.doStream({ prompt, providerOptions: options });
  expect(await Array.fromAsync(stream)).toContainEqual({ type: 'ping' });
});

test('Gemini is asked again after a call that it could not form', async () => {
  const apus = await served('google/gemini-2.5-flash');
  apus.willAnswer(
    events({ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }),
    gemini({ text: 'Done.' }),
  );
  expect(replyText(await apus.say())).toBe('Done.');
});

test('cost comes from the config or the provider, and is never guessed', async () => {
  const models = [
    { id: 'priced', cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 } },
    { id: 'half', cost: { input: 3, output: 15 } },
  ];
  const apus = await served('anthropic/priced', { models });
  const cached = claude([], { cache_read_input_tokens: 1000, cache_creation_input_tokens: 200 });
  apus.willAnswer(cached, cached, chatReply('Hi', { cost: 0.25 }));
  const tokens = { inputTokens: 1300, outputTokens: 10, cacheReadTokens: 1000, cacheWriteTokens: 200 };
  expect((await apus.say()).usage).toEqual({ ...tokens, costUsd: expect.closeTo(0.0015, 8) });
  apus.use('anthropic/half');
  expect((await apus.say()).usage).toEqual(tokens);
  apus.use('openrouter/x/y');
  expect((await apus.say()).usage.costUsd).toBe(0.25);
});

describe('when a provider fails', () => {
  const refusal = (status, wait = '0', message = 'No: decoy-key') =>
    json({ error: { message } }, status, { 'retry-after': wait });
  const begun = event({ choices: [{ delta: { content: 'Hal' } }] });
  const withFallback = { primary: 'local/first', fallbacks: ['missing/x', 'ollama/second'] };

  test.each([
    [refusal(401), 1, 'did not accept the key'],
    [refusal(400, '0', 'API key not valid.'), 1, 'did not accept the key'],
    [refusal(403, '0', 'This model requires moderation. Your input was flagged.'), 1, 'refused the request'],
    [json({ error: 'No models loaded: decoy-key' }, 400), 1, 'No models loaded'],
    [refusal(404), 1, 'does not know this model'],
    [refusal(429), 3, 'limiting your use'],
    [refusal(429, '3600'), 1, 'a pause of 60 minutes'],
    [refusal(429, 'Fri, 01 Jan 2100 00:00:00 GMT'), 1, 'a pause of'],
    [refusal(503, 'Thu, 01 Jan 2015 00:00:00 GMT'), 3, 'having trouble'],
    [(response) => response.end(begun), 1, 'could not use'],
    [(response) => response.end('<html>Hello</html>'), 1, 'could not use'],
    [(response) => response.destroy(), 3, 'broke off'],
    [json({}, 307, { location: '/elsewhere' }), 1, 'points to another address'],
  ])('%#: the sentence is plain, has no key, and the message is kept', async (answer, requests, sentence) => {
    const apus = await served('local/small');
    apus.willAnswer(answer, answer, answer);
    const { error } = await apus.say('Keep this');
    expect(error).toContain(sentence);
    expect(error).not.toContain('decoy-key');
    expect(apus.bodies).toHaveLength(requests);
    expect((await apus.call('sessions.get', { sessionKey: 'main' })).turns).toMatchObject([
      { text: 'Keep this', status: 'failed' },
    ]);
  });

  test.each([
    ['local', 200, 'x', 'more than a reply can hold'],
    ['ollama', 200, 'x', 'more than a reply can hold'],
    [
      'local',
      200,
      event({ choices: [{ delta: { reasoning: 'x'.repeat(1000) } }] }),
      'more than a reply can hold',
    ],
    ['local', 401, 'x', 'did not accept the key'],
  ])('%#: an answer without end is given up on', async (name, status, piece, sentence) => {
    const apus = await served(`${name}/small`);
    const chunk = piece.repeat(2 ** 20 / piece.length);
    apus.willAnswer((response) =>
      response
        .writeHead(status)
        .on('drain', () => response.write(chunk))
        .write(chunk),
    );
    expect((await apus.say()).error).toContain(sentence);
  });

  test('a full context is a plain sentence', async () => {
    const apus = await served('anthropic/big');
    const full = json(
      {
        type: 'error',
        error: { type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' },
      },
      400,
    );
    apus.willAnswer(full, full, full);
    expect((await apus.say()).error).toContain('too long for the model');
  });

  test.each(Object.keys(apis))('a silent %s is given up on', async (name) => {
    const apus = await served(`${name}/small`, { idleSeconds: 0.1 });
    apus.willAnswer((response) => response.flushHeaders());
    expect((await apus.say()).error).toContain('sent nothing for 0.1 seconds');
  });

  test('stopping ends the wait that it asked for', async () => {
    const apus = await served('local/small');
    apus.willAnswer(refusal(429, '55'));
    const turn = apus.say();
    await expect.poll(() => apus.bodies.length, { timeout: 20_000 }).toBe(1);
    await apus.call('chat.stop', { sessionKey: 'main' });
    expect((await turn).status).toBe('stopped');
    expect(apus.bodies).toHaveLength(1);
  });

  test('it is tried again, then a fallback finishes the turn and the owner is told', async () => {
    const apus = await served(withFallback);
    apus.willAnswer(...Array(3).fill(refusal(503)), ...dialects.ollama.slice(1));
    expect(await apus.say()).toMatchObject({
      status: 'done',
      model: 'ollama/second',
      notices: [expect.stringMatching(/^ollama\/second answered, because local\/first failed/)],
    });
    expect(apus.bodies.map(({ model }) => model)).toEqual(['first', 'first', 'first', 'second', 'second']);
  });

  test('text that was streamed is never repeated', async () => {
    const apus = await served(withFallback);
    apus.willAnswer((response) => {
      response.write(begun);
      apus.host.onEvent(({ type }) => type === 'turn.delta' && response.destroy());
    });
    expect(await apus.say()).toMatchObject({
      error: expect.stringContaining('broke off'),
      parts: [{ text: 'Hal' }],
    });
    expect(apus.bodies).toHaveLength(1);
  });
});

test('the owner is told of a tool call that is printed as text, and it is not run', async () => {
  const apus = await served('local/small');
  const call = '{"name": "write", "arguments": {"path": "a.md", "content": "x"}}';
  for (const printed of [
    call,
    `Sure!\n\`\`\`json\n${call}\n\`\`\``,
    `<tool_call>${call}`,
    'memory_save(text="figs")',
  ]) {
    apus.willAnswer(chatReply(printed));
    expect((await apus.say()).notices, printed).toEqual([expect.stringContaining('cannot use tools')]);
  }
  expect(apus.has('a.md')).toBe(false);
  apus.willAnswer(chatReply('Call `read(path)` on {"name": "Ada", "arguments": 2}.'));
  expect((await apus.say()).notices).toEqual([]);
});

test('a server that rejects tools still chats', async () => {
  const apus = await served('ollama/small');
  apus.willAnswer(json({ error: 'small does not support tools' }, 400), ollamaReply({ content: 'Hi' }));
  expect(await apus.say()).toMatchObject({
    status: 'done',
    notices: [expect.stringContaining('cannot use tools')],
  });
  expect(apus.bodies[1].tools).toBeUndefined();
});

test('the owner is told when a server silently cuts the prompt', async () => {
  const apus = await served('local/small');
  apus.write('MEMORY.md', '- The word is quince.\n'.repeat(800));
  apus.willAnswer(chatReply('Hi', { prompt_tokens: 4096 }));
  expect((await apus.say()).notices).toContainEqual(expect.stringContaining('read only 4,096 tokens'));
});

test('an empty reply is not passed over in silence', async () => {
  const apus = await served('local/small');
  apus.willAnswer(chatReply(''));
  expect((await apus.say()).notices).toEqual([expect.stringContaining('empty reply')]);
});
