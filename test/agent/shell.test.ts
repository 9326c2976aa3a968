import { execFileSync } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isDisguised } from '../../src-main/agent/sandbox/proxy.ts';
import { explainFailure } from '../../src-main/agent/sandbox/sandbox.ts';
import { seatbeltArguments } from '../../src-main/agent/sandbox/seatbelt.ts';
import { readyHome, scratchFolder, talkingHome, writeFile } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { withSandbox } from '../support/platform.ts';
import { ownServer, toolsOf } from './support.ts';

const patiently = { timeout: 20_000 };

/** A command with a child that leaves its process group, and a count of those that still run. */
function lingering() {
  const sleep = `sleep 60.${randomInt(1e9)}`;
  const running = () => execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return {
    command: `set -m; ${sleep} & ${sleep}`,
    count: () => running().filter((line) => line === sleep).length,
  };
}

withSandbox("a command runs unasked, and its changes are the turn's, under the review rules", async () => {
  const apus = await talkingHome();
  const soul = apus.read('SOUL.md');
  const results = await apus.act(
    ...[
      'echo hi > a.txt; echo out; echo err >&2',
      'echo x > SOUL.md',
      'touch .git/x',
      'echo x > TOOLS.md',
    ].map((command) => toolCall('exec', { command })),
  );
  expect(results).toMatchObject([
    { status: 'done', output: 'out\nerr\n[Changed in the workspace: a.txt.]' },
    { status: 'failed', output: expect.stringContaining('use edit or write') },
    { status: 'failed' },
    { status: 'proposed', output: expect.stringContaining('Taken back until your owner approves: TOOLS.md') },
  ]);
  expect([apus.read('SOUL.md'), apus.has('TOOLS.md'), apus.has('.git/x')]).toEqual([soul, false, false]);
  expect((await apus.call('history.list', { path: 'a.txt' })).changes).toMatchObject([{ author: 'agent' }]);
});

withSandbox(
  'the sandbox hides the home folder, the state and keys, and lets no .git be planted',
  async () => {
    const apus = await readyHome();
    apus.remove('.git');
    vi.stubEnv('SOME_SETTING', 'MARKER');
    for (const path of ['diary.txt', '.ssh/key', 'state folder/logs/x'])
      writeFile(join(apus.home, path), 'MARKER');
    const { output } = await toolsOf(apus).exec(
      `grep -r MARK '${apus.home}'; env; cat /proc/*/environ; mkdir -p .git/hooks; touch ../x; [ -w /usr ] || echo sealed`,
    );
    expect(output).not.toContain('MARKER');
    expect(output).toContain('sealed');
    expect([apus.has('.git'), apus.has('../x')]).toEqual([false, false]);

    const inHome = await toolsOf(apus, { cwd: apus.home }).exec('grep -r MARK .; echo x > .profile');
    expect(inHome.output.match(/.*MARKER/g)).toEqual(['./diary.txt:MARKER']);
    expect(existsSync(join(apus.home, '.profile'))).toBe(false);
    const found = await toolsOf(apus, { cwd: apus.home }).use('grep', { pattern: 'MARK' });
    expect(found.output).toBe('diary.txt:1: MARKER');
  },
);

withSandbox(
  'no port or socket can be reached, even one in the runtime folder or with hosts granted',
  async () => {
    const apus = await readyHome();
    const [cwd, name] = [scratchFolder(), randomUUID()];
    const [port, granted, ...sockets] = await Promise.all(
      [undefined, undefined, join(cwd, 's'), ...(process.platform === 'linux' ? [`\0${name}`] : [])].map(
        ownServer,
      ),
    );
    const { exec } = toolsOf(apus, { cwd, answers: ['once'] });
    const command = `curl --noproxy '*' ${port.host}; curl --unix-socket s http://x; curl --abstract-unix-socket ${name} http://x`;
    for (const hosts of [[], [granted.host]])
      expect((await exec(command, { hosts })).output).toContain('curl: (7)');
    expect([port, ...sockets].flatMap(({ requests }) => requests)).toEqual([]);
  },
);

withSandbox('a grant of hosts opens those hosts alone', async () => {
  const apus = await readyHome();
  const [allowed, other] = [await ownServer(), await ownServer()];
  const { exec, asked } = toolsOf(apus, { answers: ['always'] });
  const hosts = [`http://${allowed.host}/path`];
  expect((await exec(`curl -sS ${allowed.host}; curl -sSp ${allowed.host}`, { hosts })).output).toBe(
    'servedserved',
  );
  const { output } = await exec(`curl -sS ${other.host}; curl -sSp ${other.host}`, { hosts });
  expect(output).toContain(`Not allowed: ${other.host}`);
  expect((await exec(`curl -sS ${other.host}`, { hosts: [other.host] })).output).toContain('Denied');
  expect((await exec('true', { hosts: ['*'] })).output).toContain('not a host');
  expect([asked.length, other.requests]).toEqual([1, []]);
  const disguised = ['127.0.0.9', '::1', '::ffff:127.0.0.1', '192.0.2.1'].map((ip) =>
    isDisguised('a.example', ip),
  );
  expect(disguised).toEqual([true, true, true, false]);
});

withSandbox.each([false, true])(
  'stop, the time limit and the end take the whole tree (unsandboxed: %s)',
  async (unsandboxed) => {
    const apus = await readyHome();
    const { command, count } = lingering();
    const tools = () => toolsOf(apus, { answers: ['always'] });
    const { exec, stop } = tools();
    const running = exec(command, { unsandboxed });
    await expect.poll(count, patiently).toBe(2);
    stop();
    expect((await running).output).toContain('Stopped');
    await expect.poll(count, patiently).toBe(0);

    expect(await tools().exec(command.replace(/^set -m; (.*&).*/, '$1'), { unsandboxed })).toMatchObject({
      status: 'done',
    });
    const flood = await tools().exec('yes', { unsandboxed });
    expect(flood.output).toContain('printed more than');
    expect(flood.output.length).toBeLessThan(21_000);
    await apus.call('config.set', { key: 'tools.exec.timeoutSeconds', value: 0.3 });
    expect((await tools().exec(command, { unsandboxed })).output).toContain('Timed out');
    await expect.poll(count, patiently).toBe(0);
  },
);

withSandbox('killing the gateway ends its commands, in the sandbox and outside it', async () => {
  const apus = await talkingHome();
  const { command, count } = lingering();
  const gateway = await apus.startGateway();
  const send = (sessionKey) =>
    gateway.post('/api/chat.send', { text: 'Go', sessionKey, attendant: 'terminal' }).catch(() => {});
  apus.model.willReply(toolCall('exec', { command }), toolCall('exec', { command, unsandboxed: true }));
  void send('inside');
  await expect.poll(count, patiently).toBe(2);
  void send('outside');
  const question = async () => (await apus.call('sessions.get', { sessionKey: 'outside' })).turns[0].approval;
  await expect.poll(question, patiently).toBeDefined();
  await gateway.post('/api/approvals.answer', { id: (await question()).id, answer: 'once' });
  await expect.poll(count, patiently).toBe(4);
  await gateway.stop('SIGKILL');
  await expect.poll(count, patiently).toBe(0);
});

withSandbox(
  'outside the sandbox a command gets no keys, and its change to an instruction is taken back',
  async () => {
    const apus = await readyHome({ settings: { sandbox: { mode: 'non-main' } } });
    vi.stubEnv('SOME_SETTING', 'MARKER');
    const soul = readFileSync(apus.path('SOUL.md'), 'utf8');
    expect((await toolsOf(apus).exec('true')).output).toContain('Denied');
    expect(await toolsOf(apus, { audience: 'subagent' }).exec('true')).toMatchObject({ status: 'done' });
    const { status, output } = await toolsOf(apus, { answers: ['once'] }).exec('env; echo x > SOUL.md');
    expect([status, apus.read('SOUL.md')]).toEqual(['proposed', soul]);
    expect(output).not.toContain('MARKER');
  },
);

test('a sandbox that fails is explained, and a Seatbelt profile holds no path', () => {
  expect(explainFailure(new Error('bwrap: setting up uid map: Permission denied'))).toContain('AppArmor');
  const path = '/a") (allow default';
  const [, profile, ...parameters] = seatbeltArguments([{ path, access: 'write' }]);
  expect(profile).not.toContain('allow default');
  expect(parameters).toContain(`P0=${path}`);
});

withSandbox('a skill is granted its hosts and variables once, and its folder is for reading', async () => {
  const apus = await readyHome();
  const [service, other] = [await ownServer(), await ownServer()];
  const key = randomUUID();
  vi.stubEnv('RATES_KEY', key);
  const folder = join(apus.state, 'skills/rates');
  const metadata = '{ "openclaw": { "requires": { "env": ["RATES_KEY"] }, "primaryEnv": "APUS_STATE_DIR" } }';
  writeFile(
    join(folder, 'SKILL.md'),
    `---\nname: rates\ndescription: Gives rates.\nmetadata: ${metadata}\n---\n`,
  );
  writeFile(
    join(folder, 'get.sh'),
    `curl -sS -H "x-key: $RATES_KEY" ${service.host}; echo " $RATES_KEY$APUS_STATE_DIR"`,
  );
  const { use, exec, asked } = toolsOf(apus, { answers: ['always', 'always'] });
  await exec('true', { hosts: [other.host] });
  for (const more of [{ hosts: [service.host] }, {}])
    expect((await exec(`sh '${folder}/get.sh'`, { skill: 'rates', ...more })).output).toBe(
      'served [RATES_KEY]',
    );
  expect(service.requests.map(({ headers }) => headers['x-key'])).toEqual([key, key]);
  expect(asked[1].question).toBe(`Let the skill rates reach ${service.host}, and use your RATES_KEY?`);
  expect((await exec('true', { skill: 'rates', hosts: [other.host] })).output).toContain('Denied');
  expect((await exec('echo "<$RATES_KEY>"')).output).toBe('<>');

  const path = join(folder, 'get.sh');
  const results = [await use('read', { path }), await use('delete', { path }), await exec(`rm '${path}'`)];
  expect(results.map(({ status }) => status)).toEqual(['done', 'failed', 'failed']);
});
