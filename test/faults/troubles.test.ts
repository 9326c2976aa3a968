// A running gateway meets each trouble that is not its disk's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gitServer } from '../support/git-server.ts';
import { readyHome, scratchFolder } from '../support/home.ts';
import { noise } from '../support/keys.ts';
import { homeWithModel } from './model.ts';
import { expectPlain, troubleWith } from './plain.ts';
import { eventually, launchGateway } from './processes.ts';
import { dice } from './scale.ts';

vi.setConfig({ testTimeout: 120_000 });

const DAY_MS = 86_400_000;

test.for([
  ['state/apus.sqlite', 0],
  ['state/apus.sqlite', 4096],
  ['agents/main/agent/apus-agent.sqlite', 0],
  ['agents/main/agent/apus-agent.sqlite', 4096],
])('%s is rubbish from byte %i on', async ([name, from]) => {
  const apus = await homeWithModel(() => 'Hello.');
  await apus.call('agents.files.set', { name: 'MEMORY.md', content: '- Likes walruses\n' });
  await apus.call('chat.send', { text: 'Hello' });
  await apus.host.close();
  const file = join(apus.state, name);
  const damaged = fs.readFileSync(file).fill(noise(999), from);
  fs.writeFileSync(file, damaged);
  const { call, seen } = await launchGateway(apus);
  for (const doing of [
    ['chat.send', { text: 'Again' }],
    ['agents.files.set', { name: 'note.md', content: 'New\n' }],
    ['backup.now'],
  ]) {
    const trouble = await troubleWith(call(...doing));
    if (!trouble) continue;
    expectPlain(trouble, /was damaged.*try again/);
    expect(await troubleWith(call(...doing))).toBeUndefined();
  }
  expect((await call('memory.search', { query: 'walrus' })).results[0].path).toBe('MEMORY.md');
  expect((await call('agents.status')).stage).toBe('ready');
  expectPlain(seen.stderr, /was damaged, so Apus set it aside/);
  const [kept] = fs.globSync(`${name}.damaged-*Z`, { cwd: apus.state });
  expect(fs.readFileSync(join(apus.state, kept)).equals(damaged)).toBe(true);
});

test('lock files that hold rubbish stop nothing', async () => {
  const apus = await homeWithModel(() => 'Hello.');
  await (await launchGateway(apus)).kill();
  await apus.call('chat.send', { text: 'Hello' });
  await apus.host.close();
  for (const name of fs.globSync('state/{locks/*,gateway.json}', { cwd: apus.state }))
    fs.writeFileSync(join(apus.state, name), noise(5000));
  const { call } = await launchGateway(apus);
  for (const doing of [['chat.send', { text: 'Again' }], ['backup.now']])
    expect(await troubleWith(call(...doing))).toBeUndefined();
});

/** A keychain of this test's own, since the other tests' must stay open. It has no screen to ask on. */
async function ownKeychain(env) {
  const folder = scratchFolder();
  Object.assign(env, { XDG_DATA_HOME: folder, XDG_RUNTIME_DIR: folder, DISPLAY: '', WAYLAND_DISPLAY: '' });
  function start(program, ...args) {
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    onTestFinished(() => void child.kill());
    return child;
  }
  const bus = start('dbus-daemon', '--session', '--nofork', '--print-address');
  env.DBUS_SESSION_BUS_ADDRESS = String(await once(bus.stdout, 'data')).trim();
  const send = (...args) =>
    String(execFileSync('dbus-send', ['--session', '--print-reply', ...args], { env }));
  const isServed = () =>
    send(
      '--dest=org.freedesktop.DBus',
      '/',
      'org.freedesktop.DBus.NameHasOwner',
      'string:org.freedesktop.secrets',
    );
  let daemon;
  async function startDaemon() {
    daemon = start('gnome-keyring-daemon', '--unlock', '--components=secrets', '--foreground');
    daemon.stdin.end('test');
    await eventually(isServed).toContain('true');
  }
  async function restart() {
    daemon.kill();
    await eventually(isServed).toContain('false');
    await startDaemon();
  }
  await startDaemon();
  /** As signing in does: a zero byte, then the request's length, 1 for "unlock", and the password with its length. */
  async function unlock() {
    const control = connect(join(folder, 'keyring', 'control'));
    control.write(
      Buffer.concat([Buffer.from('00' + '00000010' + '00000001' + '00000004', 'hex'), Buffer.from('test')]),
    );
    await once(control, 'data');
    control.destroy();
  }
  const secrets = '/org/freedesktop/secrets';
  const lock = () =>
    send(
      '--dest=org.freedesktop.secrets',
      secrets,
      'org.freedesktop.Secret.Service.Lock',
      `array:objpath:${secrets}/collection/login`,
    );
  return { lock, unlock, restart };
}

test.runIf(process.platform === 'linux')('a locked keychain', async () => {
  const [modelKey, searchKey] = ['model', 'search'].map((name) => `plain words for the ${name}`);
  const config = { tools: { web: { search: { apiKey: '${SEARCH_KEY}' } } } };
  const apus = await homeWithModel(({ asked }) => asked, { provider: { apiKey: '${MODEL_KEY}' }, config });
  const keychain = await ownKeychain(apus.env);
  for (const [name, input] of Object.entries({ MODEL_KEY: modelKey, SEARCH_KEY: searchKey }))
    expect(await apus.run(['secrets', 'set', name], { input })).toMatchObject({ code: 0 });
  keychain.lock();
  const { call } = await launchGateway(apus);
  expectPlain(await troubleWith(call('chat.send', { text: 'Hello' })), /keychain.*locked/);
  expectPlain(
    await troubleWith(call('secrets.set', { name: 'NEW_KEY', value: 'abcdefgh' })),
    /keychain.*locked/,
  );
  await call('agents.files.set', { name: 'note.md', content: 'It needs no key.\n' });
  await keychain.unlock();
  const turn = await call('chat.send', { text: `Is it ${searchKey}?` });
  expect(turn.status).toBe('done');
  // A key that could not be looked up at first is hidden all the same.
  expect(JSON.stringify(turn)).not.toContain(searchKey);
});

test.runIf(process.platform === 'linux')('a keychain whose daemon restarts', async () => {
  const apus = await homeWithModel(() => 'Hello.', { provider: { apiKey: '${MODEL_KEY}' } });
  const keychain = await ownKeychain(apus.env);
  const { call, seen } = await launchGateway(apus);
  await call('secrets.set', { name: 'MODEL_KEY', value: 'plain words for the model' });
  await keychain.restart();
  expect(await troubleWith(call('chat.send', { text: 'Hello' }))).toBeUndefined();
  await call('secrets.set', { name: 'NEW_KEY', value: 'abcdefgh' });
  await call('secrets.remove', { name: 'MODEL_KEY' });
  expect(JSON.stringify(await call('secrets.list'))).toContain('NEW_KEY');
  expectPlain(await troubleWith(call('chat.send', { text: 'Again' })), /keychain does not have it/);
  expect(seen.stderr).not.toContain('plain words');
});

test('a remote that drops the line, fails or answers with a sign-in page', async () => {
  const [server, apus] = [await gitServer(), await readyHome({ config: { backup: { automatic: false } } })];
  apus.env.REMOTE_TOKEN = server.token;
  const { call } = await launchGateway(apus);
  await call('remote.connect', { url: server.url, token: '${REMOTE_TOKEN}' });
  const drop = (request, response) => (request.socket.destroy(), response.end());
  const troubles = {
    drop,
    dropPush: (request, response) => request.url.endsWith('/git-receive-pack') && drop(request, response),
    fail: (_, response) => response.writeHead(503).end(),
    limit: (_, response) => response.writeHead(429).end(),
    // As a hotel's network does.
    page: (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Welcome</h1>\n'),
  };
  for (const [name, trouble] of Object.entries(troubles)) {
    apus.write(`${name}.md`, 'Written offline.\n');
    server.onRequest = trouble;
    expectPlain(await troubleWith(call('remote.sync')), /cannot be reached|There is no backup/, name);
    expect((await call('remote.status')).remote.unsent).toBeGreaterThan(0);
    server.onRequest = undefined;
    expect((await call('remote.sync')).problem).toBeUndefined();
    expect(server.git('show', `main:${name}.md`)).toBe('Written offline.');
  }
});

test('a clock that jumps about', async () => {
  const asked = { beat: 0, heart: 0 };
  const apus = await homeWithModel(
    (request) => {
      if (request.asked.includes('On the beat')) asked.beat++;
      else if (!request.asked.includes('Jump')) asked.heart++;
      return 'HEARTBEAT_OK';
    },
    { settings: { heartbeat: { every: '1s' } } },
  );
  apus.write('HEARTBEAT.md', '- Look at the sky\n');
  const job = await apus.call('jobs.add', {
    name: 'Beat',
    message: 'On the beat',
    schedule: { kind: 'every', everyMs: 1000 },
  });
  const { call, order, seen } = await launchGateway(apus);
  const jumps = [400, -400, -3650, dice('clock').below(48) / 24];
  for (const days of jumps) {
    await order({ clockMs: days * DAY_MS });
    const before = { ...asked };
    await call('agents.files.set', { name: 'note.md', content: `${days}` });
    expect((await call('chat.send', { text: `Jump ${days}` })).status).toBe('done');
    await call('backup.now');
    expect(apus.git('show', 'HEAD:note.md')).toBe(`${days}`);
    await eventually(() => asked.beat > before.beat && asked.heart > before.heart).toBe(true);
  }
  const { turns } = await call('sessions.get', { sessionKey: 'main' });
  expect(turns.map(({ text }) => text)).toEqual(jumps.map((days) => `Jump ${days}`));
  const { changes } = await call('history.list', { path: 'note.md' });
  expect((await call('history.diff', { id: changes[0].id })).patch).toContain(`+${jumps.at(-1)}`);
  // A clock that was wrong for a moment must not cost the history.
  expect(changes).toHaveLength(jumps.length);
  const started = (await call('jobs.runs', { id: job.id, limit: 1000 })).runs.filter((run) => run.startedAt);
  expect(new Set(started.map(({ dueAt }) => dueAt)).size).toBe(started.length);
  expect(seen.stderr).toBe('');
});
