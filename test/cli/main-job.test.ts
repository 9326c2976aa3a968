import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, emptyHome, mockModel, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { filesHolding } from '../support/scratch-home.ts';

const KEY = 'decoy-key-0123456789';
const ritual = [
  '--name',
  'Wren',
  '--vibe',
  'dry',
  '--emoji',
  '🪶',
  '--user-name',
  'Zoë',
  '--timezone',
  'Europe/Lisbon',
];
const connecting = (model) => ['onboard', '--base-url', model.server.url, '--model', 'test', '--key-stdin'];

test('the main job, with no screen', async () => {
  const apus = emptyHome();
  const model = await mockModel({ auth: { apiKeys: [KEY] } });
  onTestFinished(() => apus.run(['secrets', 'remove', 'APUS_KEY_LOCAL']));
  expect(await apus.run([...connecting(model), ...ritual], { input: `${KEY}\n` })).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(await apus.json('secrets', 'list')).toEqual({ names: ['APUS_KEY_LOCAL'] });
  if (process.platform === 'linux') {
    const lookUp = ['lookup', 'service', `apus:${apus.state}`, 'account', 'APUS_KEY_LOCAL'];
    expect(execFileSync('secret-tool', lookUp, { encoding: 'utf8' })).toBe(KEY);
  }
  expect(await apus.json('agents', 'list')).toMatchObject({
    agents: [{ id: 'main', workspace: apus.folder }],
  });

  model.willReply(toolCall('memory_save', { text: 'likes figs' }), 'I will remember.');
  expect(await apus.run(['agent', '-m', 'I like figs'])).toEqual({
    code: 0,
    stdout: 'I will remember.\n',
    stderr: '[memory_save likes figs]\n',
  });
  expect(model.lastPrompt()).toMatch(/You are Wren[^]*Call them Zoë/);
  expect(apus.git('log', '-1', '--format=%s')).toMatch(/^The agent changed memory\//);

  apus.append('SOUL.md', '- Rhyme.\n');
  const { prompt, files } = await apus.json('context');
  expect(prompt).toMatch(/- Rhyme\.[^]*likes figs/);
  expect(files.map(({ status }) => status)).toEqual(Array(6).fill('included'));
  expect((await apus.run(['backup', 'now'])).stdout).toContain('Another program changed SOUL.md');
  expect((await apus.json('review', 'accept', '--all')).changes).toEqual([]);
  expect((await apus.json('doctor')).findings.filter(({ remark }) => !remark)).toEqual([]);
  expect(filesHolding(apus.home, KEY)).toEqual([]);
});

test('a wrong key fails the test turn, and nothing is stored', async () => {
  const apus = emptyHome();
  const config = readFileSync(apus.configFile, 'utf8');
  const result = await apus.run(connecting(await mockModel({ auth: { apiKeys: [KEY] } })), {
    input: 'wrong',
  });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('did not accept the key') });
  expect(await apus.json('secrets', 'list')).toEqual({ names: [] });
  expect(readFileSync(apus.configFile, 'utf8')).toBe(config);
});

test.runIf(process.platform === 'linux')(
  'with no keychain, the key serves a running gateway or comes from a variable',
  async () => {
    const apus = emptyHome();
    const model = await mockModel({ auth: { apiKeys: [KEY] } });
    const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${encodeURI(apus.home)}/no-bus` };
    const gateway = await apus.startGateway(env);
    expect((await apus.run(connecting(model), { env, input: KEY })).stdout).toContain(
      'variable APUS_KEY_LOCAL',
    );
    expect((await apus.run(['agent', '-m', 'Hi'], { env })).stdout).toBe('Noted.\n');
    await gateway.stop();
    expect(await apus.run(['agent', '-m', 'Hi'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('APUS_KEY_LOCAL is not set'),
    });
    expect((await apus.run(['agent', '-m', 'Hi'], { env: { ...env, APUS_KEY_LOCAL: KEY } })).stdout).toBe(
      'Noted.\n',
    );
    expect(filesHolding(apus.home, KEY)).toEqual([]);
  },
);

test("a chat reads line after line, and a model's escape codes do not reach the terminal", async () => {
  const apus = await talkingHome();
  apus.model.willReply('\x1b]0;title\x07Plain.', 'Second.');
  expect((await apus.run(['agent'], { input: 'one\ntwo\n' })).stdout).toBe(']0;titlePlain.\nSecond.\n');
});

test.each([
  [['context'], 'Run "apus setup"'],
  [['context', '--agent', 'nobody'], 'no agent "nobody"'],
  [['context', '--agent', ''], 'blank'],
  [['agent', '-m', ' '], 'empty'],
  [['undo', 'last'], 'whole number'],
])('%j fails with one plain line', async (args, cause) => {
  const { code, stdout, stderr } = await emptyHome().run(args);
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 1,
    stdout: '',
    lines: [expect.stringContaining(cause)],
  });
});

test('an old Node is refused in plain words', () => {
  const pretend = "data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '22.9.0' })";
  const { status, stderr } = spawnSync(process.execPath, ['--import', pretend, CLI, '--version'], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^Apus needs Node 24 or newer, and this is Node 22\.9\.0\./),
  ]);
});
