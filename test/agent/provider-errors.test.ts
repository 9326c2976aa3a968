// Failures in the shapes that each provider documents, and what Apus makes of them.
import { expect, test } from 'vitest';
import { modelFailure } from '../../src-main/agent/model-failure.ts';
import { streamOnce } from '../../src-main/agent/models/stream.ts';
import { connectModel } from '../../src-main/agent/providers.ts';
import { events, json, ollamaReply, rawProvider } from '../support/raw-provider.ts';

async function ask(api, answer, { routes, facts, apiKey = 'decoy-key' } = {}) {
  const server = await rawProvider(routes);
  server.willAnswer(answer);
  const model = await connectModel('a/b', { api, baseUrl: server.url, apiKey }, { id: 'b', ...facts });
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  const request = { model, prompt, tools: [], parts: [], signal: new AbortController().signal };
  return { failure: await streamOnce(request).catch((error) => error), sent: server.bodies.at(-1) };
}

const claude = (type, message, more) => ({ type: 'error', error: { type, message, ...more } });
const begun = { type: 'message_start', message: { usage: { input_tokens: 1 } } };
const gpt = (code, message = 'No.', type = 'insufficient_quota') => ({ error: { code, message, type } });
const created = { type: 'response.created', response: { id: 'r', created_at: 1, model: 'b' } };
const gptFailed = (code) => ({
  type: 'response.failed',
  sequence_number: 1,
  response: { error: { code, message: 'No.' } },
});
const router = (code, message, metadata) => ({ error: { code, message, metadata } });
const TOO_LARGE =
  'Request too large for b in organization o on tokens per min (TPM): Limit 30000, Requested 45000.';
const NO_ROOM = 'Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)';

const cases = {
  'anthropic-messages': [
    [
      json(claude('invalid_request_error', 'You have reached your specified API usage limits.'), 400),
      'account',
      'spending limit',
    ],
    [
      json(
        claude('rate_limit_error', 'No.', { details: { error_code: 'enforced_spend_limit_reached' } }),
        429,
      ),
      'account',
      'spending limit',
    ],
    [json(claude('overloaded_error', 'Overloaded'), 529), 'passing', 'having trouble'],
    [events(begun, claude('overloaded_error', 'Overloaded')), 'passing', 'having trouble'],
    [events(begun, claude('api_error', 'Internal server error')), 'passing', 'having trouble'],
  ],
  'openai-responses': [
    [json(gpt('credit_balance_exhausted'), 429), 'account', 'out of credit'],
    [json(gpt('project_spend_limit_exceeded'), 429), 'account', 'spending limit'],
    [
      json(gpt('x', 'Country, region, or territory not supported', 'request_forbidden'), 403),
      'account',
      'this country',
    ],
    [json(gpt('rate_limit_exceeded', TOO_LARGE, 'tokens'), 429), 'full', 'too long', 30_000],
    [
      json(
        gpt('rate_limit_exceeded', 'Rate limit reached on tokens per min (TPM): Limit 30000', 'tokens'),
        429,
      ),
      'passing',
      'limiting',
    ],
    [events(created, gptFailed('server_error')), 'passing', 'having trouble'],
    [events(created, gptFailed('rate_limit_exceeded')), 'passing', 'limiting'],
    [events(created, gptFailed('context_length_exceeded')), 'full', 'too long'],
  ],
  'google-generative-ai': [
    [
      json({ error: { code: 400, message: 'No.', status: 'FAILED_PRECONDITION' } }, 400),
      'account',
      'this country',
    ],
    [
      json({ error: { code: 429, message: 'No.', status: 'RESOURCE_EXHAUSTED' } }, 429),
      'passing',
      'limiting',
    ],
    [events({ error: { code: 503, message: 'Busy.', status: 'UNAVAILABLE' } }), 'passing', 'having trouble'],
  ],
  openrouter: [
    [json(router(402, 'No.'), 402), 'account', 'out of credit'],
    [json(router(402, 'No.'), 402, { 'retry-after': '5' }), 'passing', 'limiting'],
    [json(router(403, 'Stopped by a guardrail.'), 403), 'refused', 'refused the request'],
    [
      json(router(400, 'Provider returned error', { raw: 'Could not process image' }), 400),
      'files',
      'cannot take',
    ],
    [events(router(502, 'Provider returned error')), 'passing', 'having trouble'],
    [
      events({ ...router('server_error', 'Gone'), choices: [{ delta: {}, finish_reason: 'error' }] }),
      'passing',
      'having trouble',
    ],
  ],
  ollama: [
    [json({ error: 'unauthorized', signin_url: 'x' }, 401), 'account', 'Sign in to Ollama'],
    [
      json({ error: 'model requires more system memory (9 GiB) than is available (4 GiB)' }, 500),
      'lasting',
      'smaller one',
    ],
    [(response) => response.end('{"error":"the runner stopped"}\n'), 'passing', 'the runner stopped'],
  ],
  // LM Studio
  'openai-completions': [
    [json({ error: NO_ROOM }, 400), 'full', 'too long', 7424],
    [events({ error: NO_ROOM }), 'full', 'too long', 7424],
    [events({ error: { message: NO_ROOM }, message: NO_ROOM }), 'full', 'too long', 7424],
  ],
};

test.for(Object.entries(cases))('%s', async ([api, answers]) => {
  for (const [at, [answer, trouble, words, contextTokens]] of answers.entries()) {
    const { failure } = await ask(api, answer);
    expect
      .soft([failure.trouble, failure.message, failure.contextTokens], `case ${at}`)
      .toEqual([trouble, expect.stringContaining(words), contextTokens]);
  }
});

test('a server that was given no key is not said to refuse one', async () => {
  const { failure } = await ask('openai-completions', json({}, 401), { apiKey: '' });
  expect(failure.message).toContain('needs a key');
});

test('a connection that times out means no network, and a reply that does means a slow model', () => {
  const failing = (code) =>
    modelFailure(new TypeError('fetch failed', { cause: { code } }), {
      baseUrl: 'http://localhost',
      apiKey: '',
    });
  expect(failing('UND_ERR_CONNECT_TIMEOUT').isOffline).toBe(true);
  expect(failing('UND_ERR_HEADERS_TIMEOUT').isOffline).toBe(false);
});

const thinker = { capabilities: ['thinking'], model_info: {} };

test.for([
  [thinker, 'high', true],
  [thinker, 'none', false],
  [{ ...thinker, thinking: { values: [true, false] } }, 'none', false],
  [{ ...thinker, thinking: { values: ['low', 'medium', 'high'] } }, 'xhigh', 'high'],
  [{ ...thinker, model_info: { 'general.architecture': 'gptoss' } }, 'none', 'low'],
  [{ ...thinker, capabilities: [] }, 'high', undefined],
])('Ollama is asked to think as the model can: %j, %s', async ([shown, thinking, think]) => {
  const routes = { '/api/show': () => json(shown) };
  const { sent } = await ask('ollama', ollamaReply({ content: 'Hi' }), { routes, facts: { thinking } });
  expect([sent.stream, sent.think]).toEqual([true, think]);
});
