import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { namesOf } from '../../src-main/config/dotted-key.ts';
import { maskedText } from '../../src-main/config/masked-text.ts';
import { integrityMode } from '../../src-main/workspace/integrity.ts';
import { filesHolding, PLAIN_KEY, troubleOf } from '../doctor/support.ts';
import { emptyHome, readyHome, talkingHome } from '../support/home.ts';

const textOf = ({ configFile }) => readFileSync(configFile, 'utf8');

test("comments and myNotes outlast a change of model and doctor's fixes", async () => {
  const apus = await readyHome();
  const text = '// mine\r\n{ myNotes: {a: 1}, /* keep */\r\n  agents: { defaults: { model: "a/old" } } }\r\n';
  writeFileSync(apus.configFile, text);
  await apus.call('config.set', { key: 'gateway.port', value: 0 });
  const before = textOf(apus);
  await apus.call('config.set', { key: 'agents.defaults.model', value: 'a/new' });
  await apus.call('doctor.fix', {});
  expect(textOf(apus)).toBe(before.replace('a/old', 'a/new'));
  expect(before.replace(', gateway: { port: 0 }', '')).toBe(text);
});

test('an agent that is added by hand stays when a provider is then removed', async () => {
  const models = { providers: { old: { baseUrl: 'http://127.0.0.1:1/v1' } } };
  const apus = emptyHome({ config: { models } });
  await apus.call('agents.list', {});
  apus.configure({ models, agents: { entries: { main: {}, b: {} } } });
  await apus.call('config.unset', { key: 'models.providers.old' });
  expect(JSON.parse(textOf(apus))).toMatchObject({ agents: { entries: { b: {} } } });
  expect(apus.host.config().models.providers).toEqual({});
});

test.each([
  [{ gatway: {} }, '"gateway"'],
  [{ 'gateway.prot': 1 }, '{ gateway: { port: … } }'],
  [{ agent: { model: 'a/b' } }, '"agents.defaults"'],
  [{ agents: { list: [] } }, '"entries"'],
  [{ agents: { defaults: { timezone: 'UTC' } } }, '"userTimezone"'],
  [{ heartbeat: { every: '1h' } }, '"agents.defaults.heartbeat"'],
  [{ models: { providers: { a: { models: [{ id: 'b', context_window: 1 }] } } } }, '"contextWindow"'],
])('with %j it starts, and a finding suggests %s', async (config, suggestion) => {
  const apus = emptyHome({ config });
  expect((await apus.call('agents.list', {})).agents).toHaveLength(1);
  expect((await troubleOf(apus))[0]).toMatchObject({
    id: 'config.unknown-key',
    message: expect.stringContaining(suggestion),
  });
});

test("a variable's reference stays, and its value is in no file", async () => {
  const apus = await talkingHome({ provider: { apiKey: '${DEMO_KEY}' } });
  vi.stubEnv('DEMO_KEY', PLAIN_KEY);
  await apus.say('Hello');
  await apus.call('config.set', { key: 'integrity.mode', value: 'enforce' });
  const { content, hash } = await apus.call('config.text.get', {});
  await apus.call('config.text.set', { content: `// mine\n${content}`, baseHash: hash });
  for (const name of ['doctor.fix', 'backup.now']) await apus.call(name, {});
  expect(textOf(apus)).toContain('"${DEMO_KEY}"');
  expect(filesHolding(apus.home, PLAIN_KEY)).toEqual([]);
  expect(apus.git('log', '--all', '-p')).not.toContain(PLAIN_KEY);
});

test.runIf(process.platform === 'linux')(
  'with no Secret Service, a key gets a plain message, and doctor leaves one where it is',
  async () => {
    const apus = emptyHome({ config: { models: { providers: { a: { apiKey: PLAIN_KEY } } } } });
    const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${apus.home}/no-bus` };
    const { code, stderr } = await apus.run(['secrets', 'set', 'MY_KEY'], { env, input: 'a key' });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/keychain is missing or locked.*variable/)]);
    const before = textOf(apus);
    expect((await apus.run(['doctor', '--fix'], { env })).stdout).toContain('put it in a variable');
    expect(textOf(apus)).toBe(before);
  },
);

const sandboxOf = (host) => host.agent().settings.sandbox;
const loose = { restrictToWorkspace: false, sandbox: { mode: 'off' } };

test.each([
  [{ integrty: { mod: 'enforce' } }, (host) => host.config().integrity.mode, 'enforce'],
  [
    { agents: { defaults: { integrity: { mode: 'enforce' } } } },
    (host) => host.config().integrity.mode,
    'enforce',
  ],
  [{ sandbox: { workspaceAccess: 'ro' } }, sandboxOf, { mode: 'all', workspaceAccess: 'ro' }],
  [
    { agents: { defaults: { sandbx: { mode: 'off', workspaceAccess: 'read' } } } },
    sandboxOf,
    { mode: 'all', workspaceAccess: 'none' },
  ],
  [
    { agents: { defaults: loose, entries: { b: { Sandbox: { mode: 'all' } } } } },
    sandboxOf,
    { mode: 'all', workspaceAccess: 'rw' },
  ],
  [
    { agents: { defaults: loose, entries: { b: { restrictToWorkspce: true } } } },
    (host) => host.agent().settings.restrictToWorkspace,
    true,
  ],
  [
    { agents: { defaults: { restrictToWorkspce: false } } },
    (host) => host.agent().settings.restrictToWorkspace,
    true,
  ],
  [{ budget: { overall: { dailyUSD: 3 } } }, (host) => host.config().budget.overall.dailyUsd, 3],
  [
    { channels: { telegram: { groups: { '-1': { allowfrom: [7] } } } } },
    (host) => host.config().channels.telegram.groups,
    { '-1': { allowFrom: [7] } },
  ],
  [{ agents: { entrys: { b: { sandbox: { mode: 'all' } } } } }, (host) => host.agent().id, 'main'],
])('a slip counts only where it is stricter: %j', (config, read, expected) => {
  expect(read(emptyHome({ config }).host)).toEqual(expected);
});

test('a wrong value, an emptied file or a misspelt variable loosens nothing', async () => {
  const apus = emptyHome({ config: { agents: { entries: { b: { sandbox: { workspaceAccess: 'ro' } } } } } });
  const strict = sandboxOf(apus.host);
  writeFileSync(apus.configFile, '');
  expect(sandboxOf(apus.host)).toEqual(strict);
  apus.configure({ agents: { entries: { b: { sandbox: { workspaceAccess: 'readonly' } } } } });
  expect(sandboxOf(apus.host)).toEqual(strict);
  await expect(apus.openHost().call('agents.list', {})).rejects.toThrow('workspaceAccess');
  vi.stubEnv('APUS_ALIGNMENT_INTEGRITY_MODE', 'enforced');
  expect(integrityMode(apus.host.workspace())).toBe('enforce');
});

test.each([
  `{ apiKey: "${PLAIN_KEY}" }`,
  `{ 'botToken': '${PLAIN_KEY}', }`,
  `{ apiKey: "${PLAIN_KEY},\n a: 1 }`,
  `{ apiKey: ${PLAIN_KEY} }`,
  `{ apiKey "${PLAIN_KEY}" }`,
  `{ apiKey: “${PLAIN_KEY}” }`,
  `{ apiKey: /* mine */\n "${PLAIN_KEY}" }`,
  `{ a: "open, apiKey: "${PLAIN_KEY}" }`,
  `{ /* apiKey: "${PLAIN_KEY}" */ }`,
  `{ mcp: { servers: { a: { args: ["--token", "${PLAIN_KEY}"], env: { ANY: "${PLAIN_KEY}" } } } } }`,
  `{ a: "https://me:${PLAIN_KEY}@example.org" }`,
])('the key in %j is hidden', (text) => {
  expect(maskedText(text)).not.toMatch(/correct|horse|battery/);
});

test('the text for the window has no key, and saving it keeps the key and the line ends', async () => {
  const apus = emptyHome();
  const text = `\uFEFF{\r\n  models: { providers: { a: { apiKey: "${PLAIN_KEY}" } } },\r\n  mine: "x",\r\n}`;
  writeFileSync(apus.configFile, text);
  const { content, hash: baseHash } = await apus.call('config.text.get', {});
  const [mark] = /\[hidden key \w+\]/.exec(content);
  const save = (put) =>
    apus.call('config.text.set', { content: content.replace('mine: "x"', put), baseHash });
  await expect(save(`mine: "${mark}"`)).rejects.toThrow('line 3 would show');
  await expect(save('botToken: "a-new-one"')).rejects.toThrow('never writes a key');
  await expect(save('gateway: { port: "high" }')).rejects.toThrow(/gateway.port.*line 3/);
  expect(textOf(apus)).toBe(text);
  const answers = [
    content,
    await save('mine: "y"'),
    await save('mine: "z"').catch(({ code, current }) => ({ code, current })),
  ];
  expect(answers[2].code).toBe('conflict');
  expect(JSON.stringify(answers)).not.toContain(PLAIN_KEY);
  expect(textOf(apus)).toBe(text.replace('"x"', '"y"'));
});

test('the published schema is current: npm run apus -- config schema --out resources/apus.schema.json', async () => {
  const { schema } = await emptyHome().call('config.schema', {});
  expect(JSON.parse(readFileSync('resources/apus.schema.json', 'utf8'))).toEqual(schema);
  expect(
    schema.properties.agents.properties.entries.additionalProperties.properties.sandbox.properties.mode,
  ).toMatchObject({
    enum: ['off', 'non-main', 'all'],
    description: expect.stringContaining('sandboxed'),
  });
});

test('a safety setting that is written with dots, or a level too high, still counts', () => {
  const config = { 'integrity.mode': 'enforce', agents: { defaults: { workspaceAccess: 'ro' } } };
  const { host } = emptyHome({ config });
  expect([host.config().integrity.mode, host.agents()[0].settings.sandbox.workspaceAccess]).toEqual([
    'enforce',
    'ro',
  ]);
});

test('a typed key reaches a name with a dot in it, and an item of a list', () => {
  const config = { 'gateway.port': 1, models: { providers: { 'llama.cpp': { api: 'ollama' } } } };
  const { configFile } = emptyHome({ config });
  const typed = ['gateway.port', 'models.providers.llama.cpp.api', 'models.providers["z.ai"].models[0]'];
  expect(typed.map((key) => namesOf(key, configFile).join(' '))).toEqual([
    'gateway port',
    'models providers llama.cpp api',
    'models providers z.ai models 0',
  ]);
});

test('unsaved text is kept without any key, wherever that was typed', async () => {
  const apus = emptyHome();
  writeFileSync(apus.configFile, `{\n  models: { providers: { a: { apiKey: "${PLAIN_KEY}" } } },\n}`);
  const { content: base, hash: baseHash } = await apus.call('config.text.get', {});
  const keep = async (line) => {
    await apus.call('config.text.keep', { content: base.replace('\n', `\n${line}\n`), base });
    return (await apus.call('config.text.get', {})).unsaved;
  };
  const random = ['x7Kq', '9mZ2', 'pL4v', 'B8nR'].join('');
  for (const [typed, kept] of [
    ['botToken: "hunter2",', 'botToken: "",'],
    ['botToken: "hun', 'botToken: "'],
    [PLAIN_KEY, ''],
    ['mine: 1, pwabcdef1234', 'mine: 1, '],
    [`// ${random}`, '// '],
    [
      'mcp: { servers: { a: { env: { DB_PASSWORD: "swordfish" } } } },',
      'mcp: { servers: { a: { env: { DB_PASSWORD: "" } } } },',
    ],
  ])
    expect(await keep(typed)).toEqual({ content: base.replace('\n', `\n${kept}\n`), base, lacksKey: true });
  const harmless =
    'agents: { defaults: { model: "a/gpt-4o-2024-08-06", bootstrapTotalMaxChars: 100000 } }, x: { apiKey: "${MY_KEY}" },';
  const { content, lacksKey } = await keep(harmless);
  expect([content.includes(harmless), lacksKey]).toEqual([true, false]);

  await apus.call('config.text.set', { content, baseHash });
  expect(textOf(apus)).toContain(PLAIN_KEY);
  expect((await apus.call('config.text.get', {})).unsaved).toBeUndefined();
});
