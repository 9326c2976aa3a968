// Whatever a provider sends, or fails to, the turn ends with a plain sentence and the next one works.
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { serveOnLoopback } from '../support/git-server.ts';
import { readyHome } from '../support/home.ts';
import { noise } from '../support/keys.ts';
import { chatReply, event, events, json } from '../support/raw-provider.ts';
import { expectPlain } from './plain.ts';
import { launchGateway } from './processes.ts';

const STREAM = { 'content-type': 'text/event-stream' };
const sending =
  (body, headers = STREAM) =>
  (response) =>
    response.writeHead(200, headers).end(body);
const endless =
  (piece, status = 200) =>
  (response) => {
    const source = new Readable({ read: () => setImmediate(() => source.push(piece)) });
    source.pipe(response.writeHead(status, { ...STREAM, 'retry-after': '0' }));
  };
const word = (content) => event({ choices: [{ index: 0, delta: { content } }] });

const rubbish = {
  silence: () => undefined,
  'silence after the headers': (response) => response.writeHead(200, STREAM).flushHeaders(),
  nothing: sending(''),
  'a web page': sending('<html><body>Sign in</body></html>', { 'content-type': 'text/html' }),
  'stray bytes': sending(Buffer.from(noise(4000), 'base64')),
  'false gzip': sending('plain', { ...STREAM, 'content-encoding': 'gzip' }),
  'cut JSON': sending('data: {"choices":[{"del\n\n'),
  'other JSON': events(null, 7, [], { choices: 'none' }),
  'an error of no known shape': json({ error: { message: { deep: [1] } } }, 400),
  'one endless line': endless('x'.repeat(2 ** 20)),
  'an endless error': endless('x'.repeat(2 ** 20), 400),
};
const onlyOpenAi = {
  'silence in mid-reply': (response) => response.writeHead(200, STREAM).write(word('Half a ')),
  'an endless reply': endless(word('and so on '.repeat(5000))),
};

const APIS = [
  'openai-completions',
  'openai-responses',
  'anthropic-messages',
  'google-generative-ai',
  'ollama',
];

test('a provider that stalls or sends rubbish', { timeout: 240_000 }, async () => {
  let isMended = false;
  const origin = await serveOnLoopback((request, response) => {
    let body = '';
    request.on('data', (chunk) => (body += chunk));
    request.on('end', () => {
      const name = [...body.matchAll(/Send (.*?) now/g)].at(-1)?.[1];
      (isMended ? chatReply('Fine.') : (rubbish[name] ?? onlyOpenAi[name]))(response);
    });
  });
  // Only the agents that meet silence are impatient, so that no other failure is taken for it.
  const providers = Object.fromEntries(
    APIS.flatMap((api) => [
      [api, { api, baseUrl: `${origin}/v1`, apiKey: '${MODEL_KEY}' }],
      [`${api}-quick`, { api, baseUrl: `${origin}/v1`, apiKey: '${MODEL_KEY}', idleSeconds: 1 }],
    ]),
  );
  const apus = await readyHome({ config: { models: { providers } } });
  apus.env.MODEL_KEY = 'words that are the key';
  const { call, seen } = await launchGateway(apus, { flags: ['--max-old-space-size=256'] });
  const use = (provider) => call('config.set', { key: 'agents.defaults.model', value: `${provider}/test` });
  async function meet(api, name) {
    const sessionKey = `${api} ${name}`;
    const turn = await call('chat.send', { sessionKey, text: `Send ${name} now` });
    expect.soft(turn.status, sessionKey).toBe('failed');
    expectPlain(turn.error ?? '', /^(The connection to )?127\.0\.0\.1:\d+ /, sessionKey);
    expect((await call('sessions.get', { sessionKey })).turns).toMatchObject([
      { text: turn.text, status: turn.status },
    ]);
  }
  for (const api of APIS) {
    const names = Object.keys({ ...rubbish, ...(api === APIS[0] && onlyOpenAi) });
    await use(`${api}-quick`);
    await Promise.all(names.filter((name) => name.includes('silence')).map((name) => meet(api, name)));
    await use(api);
    for (const name of names.filter((each) => !each.includes('silence'))) await meet(api, name);
  }
  isMended = true;
  await use(APIS[0]);
  for (const name of Object.keys({ ...rubbish, ...onlyOpenAi })) {
    const turn = await call('chat.send', { sessionKey: `${APIS[0]} ${name}`, text: 'Send sense now' });
    expect([name, turn.status, turn.parts.at(-1)?.text]).toEqual([name, 'done', 'Fine.']);
  }
  expect(seen.stderr).toBe('');
});
