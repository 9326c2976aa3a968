import { chmodSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startKeeper } from '../../../src-main/api/keeper.ts';
import { gitServer, serveOnLoopback } from '../../support/git-server.ts';
import { gitIn, readyHome, scratchFolder, writeFile } from '../../support/home.ts';
import { filesHolding } from '../../support/scratch-home.ts';
import { machineOn, twoMachines } from '../../support/two-machines.ts';

test('a token goes to the keychain and to no file, even with a helper that stores them', async () => {
  const [apus, server] = [await readyHome(), await gitServer()];
  writeFile(join(apus.home, '.gitconfig'), '[credential]\nhelper = store\n');
  const add = (input) => apus.run(['backup', 'remote', server.url, '--token-stdin'], { input });
  expect(await add('wrong')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('did not let Apus in'),
  });
  expect(apus.git('remote')).toBe('');
  expect((await add(`${server.token}\r\n`)).code).toBe(0);
  apus.git('tag', '-am', 'Mine', 'v1');
  apus.git('branch', 'drafts');
  expect((await apus.run(['backup', 'now'])).stdout).toContain('2 backups sent');
  expect(server.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(filesHolding(apus.home, server.token)).toEqual([]);
  await apus.json('backup', 'remote', '--remove');
  expect(await apus.call('secrets.list', {})).toEqual({ names: [] });
});

test.each([
  ['--token', '${MY_TOKEN}'],
  ['--token-variable', 'MY_TOKEN'],
])(
  'with %s, a variable serves as the token, and only for the address that it was given with',
  async (option, value) => {
    const [apus, server, other] = [await readyHome(), await gitServer(), await gitServer()];
    const env = { MY_TOKEN: (other.token = server.token) };
    await apus.run(['backup', 'remote', server.url, option, value], { env });
    expect((await apus.run(['backup', 'sync'], { env })).code).toBe(0);
    await expect(apus.call('remote.sync', {})).rejects.toThrow('${MY_TOKEN} has no value');
    apus.git('remote', 'set-url', 'origin', other.url);
    expect((await apus.run(['backup', 'sync'], { env })).stderr).toContain('did not let Apus in');
  },
);

test('a repository that anyone can read is refused, also if it becomes so, or is added by hand', async () => {
  const [apus, server] = [await readyHome(), await gitServer()];
  server.isPublic = true;
  await expect(apus.call('remote.connect', server)).rejects.toThrow('Anyone can read');
  apus.git('remote', 'add', 'origin', server.url.replace('//', `//me:${server.token}@`));
  await expect(apus.call('remote.sync', {})).rejects.toThrow('Anyone can read');
  expect(server.git('for-each-ref')).toBe('');
  expect(filesHolding(apus.home, server.token)).toEqual([]);

  // The owner's own sign-in must not make a private one look public.
  server.isPublic = false;
  writeFile(join(apus.home, '.netrc'), `machine 127.0.0.1 login me password ${server.token}\n`);
  await apus.call('remote.sync', {});
  server.isPublic = true;
  apus.write('MEMORY.md', '- private\n');
  await expect(apus.call('remote.sync', {})).rejects.toThrow('Anyone can read');
  expect(await apus.call('remote.status', {})).toMatchObject({
    problem: { kind: 'public' },
    remote: { unsent: 1 },
  });
});

test('a commit made by hand with a secret is not pushed, and the fresh history that follows is', async () => {
  const url = join(scratchFolder(), 'remote');
  const apus = await machineOn(url);
  await apus.sync();
  const pushed = gitIn(url)('rev-parse', 'main');
  function commitSecret() {
    apus.write('keys.md', `${['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_')}\n`);
    apus.git('add', '.');
    apus.git('commit', '-m', 'By hand');
    apus.remove('keys.md');
  }
  commitSecret();
  await expect(apus.sync()).rejects.toThrow(/holds a secret .* in keys.md, line 1/);
  expect(gitIn(url)('rev-parse', 'main')).toBe(pushed);
  await apus.call('leaks.freshHistory', {});
  await apus.sync();
  expect(gitIn(url)('log', '--format=%s', 'main')).not.toContain('By hand');

  commitSecret();
  apus.git('push', 'origin', 'main');
  await apus.sync();
  await apus.call('leaks.freshHistory', {});
  await expect(apus.sync()).rejects.toThrow('Connect a new, empty second copy');
});

test('a folder must be empty or a repository, and one that is unplugged only delays the push', async () => {
  const folder = scratchFolder();
  const apus = await machineOn(join(folder, 'disk'));
  await expect(apus.call('remote.connect', { url: folder })).rejects.toThrow('holds other files');
  await expect(apus.call('remote.connect', { url: apus.path('in') })).rejects.toThrow('inside the workspace');
  renameSync(join(folder, 'disk'), join(folder, 'away'));
  apus.write('MEMORY.md', '- offline\n');
  expect(await apus.run(['backup', 'now'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Backed up.*\nNot sent yet/),
  });
  expect(readdirSync(folder)).toEqual(['away']);
});

test.skipIf(process.platform === 'win32')(
  "SSH uses the owner's command, and may not ask anything",
  async () => {
    const [apus, folder] = [await readyHome(), scratchFolder()];
    gitIn(folder)('init', '--bare', 'agent.git');
    const ssh = join(folder, 'ssh');
    writeFile(
      ssh,
      `#!/bin/sh\necho "$@" > ${folder}/args\nfor last; do :; done\ncd ${folder} && exec sh -c "$last"\n`,
    );
    chmodSync(ssh, 0o755);
    apus.git('config', 'core.sshCommand', ssh);
    await apus.call('remote.connect', { url: 'me@nas.invalid:agent.git' });
    expect((await apus.call('remote.sync', {})).sent).toBe(2);
    expect(readFileSync(join(folder, 'args'), 'utf8')).toContain('BatchMode=yes');
  },
);

test.each([
  [
    'github',
    '/user/repos',
    { private: true },
    'clone_url',
    { errors: [{ message: 'name already exists on this account' }] },
  ],
  [
    'gitlab',
    '/projects',
    { visibility: 'private' },
    'http_url_to_repo',
    { message: { name: ['has already been taken'] } },
  ],
])('a private repository is made on %s', async (forge, path, wish, urlField, taken) => {
  const [apus, server] = [await readyHome(), await gitServer()];
  const apiUrl = await serveOnLoopback(async (request, response) => {
    const body = await json(request);
    const answer = (status, value) => response.writeHead(status).end(JSON.stringify(value));
    if (request.url !== path) return answer(404, {});
    if (request.headers.authorization !== `Bearer ${server.token}`) return answer(401, {});
    if (body.name === 'taken') return answer(422, taken);
    if (body.name === 'busy') return answer(403, { message: 'You have exceeded a secondary rate limit.' });
    if (body.name === 'files')
      return answer(400, { message: { path: ['files is a reserved name'], base: [] } });
    answer(201, { ...(body.name === 'open' ? {} : body), [urlField]: server.url });
    expect(body).toMatchObject(wish);
  });
  const create = (more) => apus.call('remote.create', { forge, apiUrl, token: server.token, ...more });
  await expect(create({ token: 'wrong' })).rejects.toThrow('did not accept the token');
  await expect(create({ name: 'taken' })).rejects.toThrow('"taken" is already taken');
  await expect(create({ name: 'busy' })).rejects.toThrow('limiting your requests');
  await expect(create({ name: 'files' })).rejects.toThrow('(files is a reserved name). Choose another');
  await expect(create({ apiUrl: `${apiUrl}/elsewhere` })).rejects.toThrow('usually ends in /api/v');
  await expect(create({ name: 'open' })).rejects.toThrow('did not confirm');
  expect((await create()).remote.url).toBe(server.url);
  expect((await apus.call('remote.sync', {})).sent).toBe(2);
});

test('the keeper pushes and fetches by itself, and a dead network holds up neither commit nor quit', async () => {
  const server = await gitServer();
  const { a, b } = await twoMachines({}, server);
  b.configure({ backup: { syncEverySeconds: 1 } });
  const stop = startKeeper(b.openHost().host);
  let stopped;
  onTestFinished(() => stopped ?? stop());
  a.write('from-a.md', 'A\n');
  b.write('from-b.md', 'B\n');
  await a.sync();
  const patiently = { timeout: 20_000 };
  await expect.poll(() => b.has('from-a.md'), patiently).toBe(true);
  await expect.poll(() => server.git('ls-tree', 'main'), patiently).toContain('from-b.md');

  await new Promise((hung) => (server.onRequest = () => new Promise(() => hung())));
  b.write('last.md', 'last\n');
  await (stopped = stop());
  expect(b.git('ls-tree', 'HEAD')).toContain('last.md');
});

test('with the automatic backup off, the keeper commits nothing', async () => {
  const apus = await readyHome({ config: { backup: { automatic: false } } });
  const stop = startKeeper(apus.host);
  apus.write('MEMORY.md', '- later\n');
  await stop();
  expect((await apus.call('backup.status', {})).pending).toContain('MEMORY.md');
});
