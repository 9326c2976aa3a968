import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { replyText } from '../../src-main/contract/chat.ts';
import { maskKeys, maskOf } from '../../src-main/platform/masking.ts';
import { talkingHome } from '../support/home.ts';
import { githubToken, noise, privateKey } from '../support/keys.ts';
import { toolCall } from '../support/mock-model.ts';
import { withSandbox } from '../support/platform.ts';

test('no key reaches a prompt, a receipt, an event or the database', async () => {
  const apus = await talkingHome({ provider: { apiKey: '${MOCK_KEY}' }, mock: { chunkSize: 3 } });
  const shapeless = `plum-${noise(12)}`;
  await apus.host.secrets.store('MOCK_KEY', shapeless);
  const [typed, inFile, inLog, said, given] = ['a', 'b', 'c', 'd', 'e'].map(githubToken);
  const block = privateKey();
  apus.write('MEMORY.md', `Mine is ${shapeless}.\n${block}\n`);
  apus.write('notes.md', `Use ${inFile}`);
  await apus.act(toolCall('memory_save', { text: 'A start' }));
  const log = `memory/${fs.readdirSync(apus.path('memory')).find((name) => /^\d/.test(name))}`;
  apus.append(log, `- ${inLog}\n`);

  const events = [];
  apus.host.onEvent((event) => events.push(event));
  apus.model.willReply(
    toolCall('read', { path: 'notes.md' }),
    toolCall('grep', { pattern: given }),
    `It is ${said} or\n${block}\nor ${shapeless}`,
  );
  const turn = await apus.say(`${typed} is my token`, { sessionKey: 'keys' });
  expect(replyText(turn)).toBe(`It is ${maskOf(said)} or\n${maskOf(block)}\nor ${maskOf(shapeless)}`);
  expect(events.flatMap(({ text }) => text ?? []).join('')).toBe(replyText(turn));
  const { prompt } = await apus.json('context');
  expect(prompt).toBe(apus.model.lastPrompt());
  expect(prompt).toContain(maskOf(inLog));

  const folder = dirname(apus.host.paths.agentDatabase('main'));
  const stored = fs.readdirSync(folder).map((name) => fs.readFileSync(join(folder, name), 'latin1'));
  const everything = JSON.stringify([apus.model.requests.map(({ messages }) => messages), events, stored]);
  for (const key of [shapeless, typed, inFile, inLog, said, given, block.split('\n')[1]])
    expect(everything.includes(key.slice(0, 16)), key).toBe(false);
});

withSandbox('a file that is read and rewritten keeps its keys, and no other file gets them', async () => {
  const apus = await talkingHome();
  const [one, two] = [githubToken(1), privateKey()];
  apus.write('app.conf', `port=1\nfirst=${one}\n${two}\n`);
  const rewrite = (path) => (request) => {
    const shown = request.messages.find(({ role }) => role === 'tool').content;
    return toolCall('write', { path, content: shown.replace('port=1', 'port=2') });
  };
  const calls = await apus.act(
    toolCall('read', { path: 'app.conf' }),
    rewrite('app.conf'),
    toolCall('edit', { path: 'app.conf', oldText: `first=${maskOf(one)}`, newText: `main=${maskOf(one)}` }),
    rewrite('copy.conf'),
    toolCall('exec', { command: `echo '${maskOf(one)}' > app.conf` }),
    toolCall('write', { path: 'app.conf', content: maskOf('another') }),
  );
  expect(calls.map(({ status }) => status)).toEqual(['done', 'done', 'done', 'done', 'failed', 'failed']);
  expect(apus.read('app.conf')).toBe(`port=2\nmain=${one}\n${two}\n`);
  expect(apus.read('copy.conf')).not.toContain(one);
  expect(calls[3].output).toContain('not the key');
});

test('a private key stays hidden when a tool shows only part of it, or numbers its lines', async () => {
  const apus = await talkingHome();
  const block = privateKey();
  apus.write('deploy.pem', `${block}\n`);
  await apus.act(
    toolCall('grep', { pattern: '.', path: 'deploy.pem' }),
    toolCall('read', { path: 'deploy.pem', fromLine: 2 }),
  );
  const numbered = maskKeys(block.replace(/^/gm, 'deploy.pem:  7\t'));
  for (const line of block.split('\n').filter((each) => /^[\w+/=]{16}/.test(each))) {
    expect(JSON.stringify(apus.model.requests) + numbered).not.toContain(line.slice(0, 16));
  }
});

test('a mark that stands for no key of a file never replaces a real value in it', async () => {
  const apus = await talkingHome();
  apus.write('app.conf', 'word=hunter2\n');
  const results = await apus.act(
    toolCall('edit', { path: 'app.conf', oldText: 'hunter2', newText: maskOf('other') }),
  );
  expect([results[0].status, apus.read('app.conf')]).toEqual(['failed', 'word=hunter2\n']);
});

test.each([
  'const token = getOAuth2TokenV2(user)',
  's3_key: "logs/2026/05/09/a.gz"',
  'sort_key: 2026-05-09T17_30_00',
  'ssh_key: id_ed25519_v2_2024',
  'secret: k8s-db-creds-v2-eu1',
  `https://files.example/a.pdf?alt=media&token=${noise(30)}`,
])('%s is left as it is', (text) => expect(maskKeys(text)).toBe(text));
