import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import JSON5 from 'json5';
import { create, Header, WriteEntry } from 'tar';
import { expect, test } from 'vitest';
import { guardTurn } from '../../src-main/workspace/integrity.ts';
import { emptyHome, gitIn, readyHome, scratchFolder, talkingHome, writeFile } from '../support/home.ts';
import { githubToken, noise, storeUnmasked } from '../support/keys.ts';
import { TAR } from '../support/tar.ts';

const key = githubToken();
const paths = ({ leftOut }) => leftOut.map(({ path }) => path).sort();
const restore = (apus, source, more) => apus.call('moving.restore', { source, ...more });
const stage = async ({ call }) => (await call('agents.status', {})).stage;

/** Each entry is [path, text] or a header. */
async function archiveOf(...entries) {
  const file = join(scratchFolder(), 'made.tgz');
  const toEntry = (each) =>
    Array.isArray(each) ? new WriteEntry({ path: each[0] }, each[1]) : new WriteEntry(each);
  await create({ file, gzip: true }, entries.map(toEntry));
  return file;
}

function plainWorkspace() {
  const parent = scratchFolder();
  const folder = join(parent, 'my agent');
  for (const name of ['SOUL.md', 'BOOTSTRAP.md', 'memory/é.md'])
    writeFile(join(folder, name), `old ${name}\r\n`);
  const git = gitIn(folder);
  git('init', '--initial-branch=master');
  git('add', '-A');
  git('commit', '-m', 'Long ago');
  return { parent, folder, git };
}

test('an agent moves with its history, conversations and settings, and no secret goes along', async () => {
  const cwd = scratchFolder();
  const old = await talkingHome({
    provider: { apiKey: 'a plain odd key 7' },
    settings: { userTimezone: 'Asia/Tokyo', cwd, bootstrapMaxChars: 9000 },
  });
  old.write('MEMORY.md', `- tea\n- ${key}\n`);
  old.write('wifi.md', `password: ${noise(14)}`);
  old.model.willReply(`Try ${noise(14)}.`);
  old.write('.env', 'A=b');
  old.write('@run.sh', 'a plain odd key 7');
  fs.chmodSync(old.path('@run.sh'), 0o755);
  fs.symlinkSync(old.path('SOUL.md'), old.path('in.md'));
  fs.symlinkSync(old.configFile, old.path('out.md'));
  const message = `Here is the key that I told you of: ${key}`;
  await old.say(message);
  storeUnmasked(old, message, key);
  await old.call('backup.now', {});
  const exported = await old.json('backup', 'export', 'agent.tgz', '--conversations', '--config');
  expect(paths(exported)).toEqual([
    '.env',
    '@run.sh',
    'Conversations',
    'MEMORY.md',
    'agents.defaults.cwd',
    'models.providers.mock.apiKey',
    'out.md',
    'wifi.md',
  ]);
  const bytes = gunzipSync(fs.readFileSync(exported.file));
  for (const text of [key.slice(0, 12), noise(14), 'plain odd key', 'A=b'])
    expect(bytes.includes(text), text).toBe(false);
  expect(execFileSync(TAR, ['xOf', exported.file, 'config.json'], { encoding: 'utf8' })).not.toContain(cwd);
  await expect(old.call('moving.export', { file: exported.file })).rejects.toThrow('exists already');
  await expect(old.call('moving.export', { file: join(old.home, 'a/b/c.tgz') })).rejects.toThrow('no folder');
  await expect(old.call('moving.export', { file: old.path('a.tgz') })).rejects.toThrow('into the workspace');

  const apus = emptyHome({ settings: { bootstrapMaxChars: 5000 } });
  expect(await apus.json('backup', 'restore', exported.file)).toMatchObject({
    history: true,
    conversations: 1,
  });
  expect([await stage(apus), apus.read('MEMORY.md'), apus.read('in.md')]).toEqual([
    'ready',
    '- tea\n- [redacted]\n',
    old.read('SOUL.md'),
  ]);
  if (process.platform !== 'win32') expect(fs.statSync(apus.path('@run.sh')).mode & 0o100).toBe(0o100);
  expect(apus.git('rev-list', 'HEAD')).toContain(old.git('rev-parse', 'HEAD'));
  expect(apus.git('status', '--porcelain')).toBe('');
  expect(JSON5.parse(fs.readFileSync(apus.configFile, 'utf8')).agents.defaults).toEqual({
    bootstrapMaxChars: 5000,
    model: 'mock/test',
    userTimezone: 'Asia/Tokyo',
  });
  expect(await apus.call('chat.send', { text: 'Again' })).toMatchObject({ status: 'done', notices: [] });
  expect(JSON.stringify(old.model.requests.at(-1).messages)).toContain('told you of: [redacted]');
});

test('a history that holds a secret is not exported, and neither is what was not asked for', async () => {
  const apus = await readyHome();
  apus.git('commit', '--allow-empty', '-m', key);
  const result = await apus.call('moving.export', { file: apus.home });
  expect([result.history, paths(result)]).toEqual([false, ['The history']]);
  expect(execFileSync(TAR, ['tf', result.file], { encoding: 'utf8' })).not.toMatch(
    /bundle|conversations|config/,
  );
});

test.each([
  ['its contents', ({ folder }) => ['-C', folder, '.']],
  ['its folder', ({ parent }) => ['-C', parent, 'my agent']],
  ['its full path', ({ folder }) => [folder]],
])('a plain tar of %s replaces a fresh workspace, and nothing in its .git runs', async (_, args) => {
  const source = plainWorkspace();
  const marker = join(scratchFolder(), 'ran');
  for (const name of ['core.fsmonitor', 'filter.x.clean', 'core.pager'])
    source.git('config', name, `touch '${marker}'`);
  fs.writeFileSync(join(source.folder, '.git/hooks/pre-commit'), `#!/bin/sh\ntouch '${marker}'`, {
    mode: 0o755,
  });
  writeFile(join(source.folder, '.gitattributes'), '* filter=x');
  writeFile(join(source.folder, '._SOUL.md'), 'fork');
  const file = join(scratchFolder(), 'plain.tar.gz');
  execFileSync(TAR, ['czf', file, ...args(source)], { stdio: 'ignore' });

  const apus = await readyHome({ ritual: true, config: { integrity: { mode: 'enforce' } } });
  await restore(apus, file);
  expect(fs.readdirSync(apus.folder).sort()).toEqual([
    '.git',
    '.gitattributes',
    'BOOTSTRAP.md',
    'SOUL.md',
    'memory',
  ]);
  expect([await stage(apus), apus.read('memory/é.md')]).toEqual(['ready', 'old memory/é.md\r\n']);
  apus.git('commit', '--allow-empty', '-m', 'By hand');
  expect(apus.git('log', '--format=%s', 'master')).toBe(
    'By hand\nAn import changed .gitattributes\nLong ago',
  );
  expect(fs.existsSync(marker)).toBe(false);
  expect(await guardTurn(apus.host.workspace())).toEqual([]);
});

test('a repository mends a workspace that has vanished, and stays connected', async () => {
  const folder = scratchFolder();
  gitIn(folder)('clone', '--bare', plainWorkspace().folder, '.');
  const apus = await readyHome();
  fs.rmSync(apus.folder, { recursive: true });
  await restore(apus, folder);
  expect([await stage(apus), apus.read('SOUL.md'), apus.git('remote', 'get-url', 'origin')]).toEqual([
    'ready',
    'old SOUL.md\r\n',
    folder,
  ]);
});

test('work is never overwritten, even if only the history has it, and --to moves the agent', async () => {
  const file = await archiveOf(['SOUL.md', 'theirs']);
  const apus = await readyHome();
  apus.write('note.md', 'mine');
  await expect(restore(apus, file)).rejects.toThrow('--to DIR');
  await apus.call('backup.now', {});
  apus.remove('note.md');
  await expect(restore(apus, file)).rejects.toThrow('holds work');
  await expect(restore(apus, file, { to: apus.path('inner') })).rejects.toThrow('lies in a workspace');
  const to = join(apus.home, 'new', 'home');
  expect(await restore(apus, file, { to })).toMatchObject({ workspace: to, earlierWorkspace: apus.folder });
  expect((await apus.call('agents.files.get', { name: 'SOUL.md' })).content).toBe('theirs');
  expect(apus.git('show', 'HEAD:note.md')).toBe('mine');
});

test('no link in an archive leads a write outside, or stays to lead there', async () => {
  const outside = scratchFolder();
  writeFile(join(outside, 'mine'), 'mine');
  const link = (path, linkpath, type = 'SymbolicLink') => ({ path, linkpath, type });
  const file = await archiveOf(
    ['SOUL.md', 'soul'],
    link('door', outside),
    ['door/planted', 'x'],
    link('hard', join(outside, 'mine'), 'Link'),
    link('twin', 'SOUL.md', 'Link'),
    link('up', '../..'),
    link('here', '.'),
    link('sly', 'here/../SOUL.md/../x'),
    link('config', '.git/config'),
    ['sub/.GIT', `gitdir: ${outside}`],
  );
  const apus = emptyHome();
  expect(paths(await restore(apus, file))).toEqual(['config', 'door', 'hard', 'sub/.GIT', 'up']);
  expect([fs.readdirSync(outside), apus.read('twin'), fs.readlinkSync(apus.path('sly'))]).toEqual([
    ['mine'],
    'soul',
    'x',
  ]);
});

test('a bad source is refused in plain words, and leaves everything as it was', async () => {
  const saved = (bytes) => {
    const file = join(scratchFolder(), 'saved.tgz');
    fs.writeFileSync(file, bytes);
    return file;
  };
  const headerOnly = (fields) => {
    const header = new Header({ type: 'File', size: 0, ...fields });
    header.encode();
    return saved(gzipSync(Buffer.concat([header.block, Buffer.alloc(1024)])));
  };
  const whole = fs.readFileSync(
    await archiveOf(['SOUL.md', 'a'], ['b', Array.from({ length: 500 }, (_, at) => githubToken(at)).join()]),
  );
  const sources = [
    [headerOnly({ path: 'a/../../../escaped' }), 'outside the workspace'],
    [headerOnly({ path: join(scratchFolder(), 'a') }), 'outside the workspace'],
    [headerOnly({ path: 'SOUL.md', size: 3 * 1024 ** 3 }), 'more than 2 GiB'],
    [saved(whole.subarray(0, whole.length / 2)), 'Nothing was restored'],
    [saved('just words'), 'Nothing was restored'],
    [saved(''), 'Nothing was restored'],
    [await archiveOf(['photo.jpg', 'x']), 'holds no workspace'],
    [await archiveOf(['a/SOUL.md', 'x'], ['b/SOUL.md', 'x']), 'several workspaces'],
    [
      await archiveOf(['apus-export.json', '{}'], ['workspace/SOUL.md', 'x'], ['conversations.jsonl', '{']),
      'damaged',
    ],
    [join(scratchFolder(), 'absent.tgz'), 'no file or folder'],
  ];
  const fresh = emptyHome();
  for (const [source, message] of sources) await expect(restore(fresh, source)).rejects.toThrow(message);
  expect(fs.readdirSync(fresh.state).sort()).toEqual(['apus.json', 'state']);

  const seeded = await readyHome({ ritual: true });
  const before = fs.readdirSync(seeded.folder);
  await expect(restore(seeded, sources[3][0])).rejects.toThrow();
  expect([fs.readdirSync(seeded.folder), await stage(seeded)]).toEqual([before, 'ritual']);
});

test('imported settings bring no path, widen no access, and give no present key to an old address', async () => {
  const config = {
    agents: {
      defaults: { workspace: 'elsewhere', sandbox: { mode: 'off' }, persona: 'calm' },
      entries: { b: {} },
    },
    models: { providers: { mine: { baseUrl: 'http://127.0.0.1:9/v1' } } },
  };
  const file = await archiveOf(
    ['apus-export.json', '{}'],
    ['workspace/SOUL.md', 'x'],
    ['config.json', JSON.stringify(config)],
  );
  const apus = emptyHome({ config: { models: { providers: { mine: { apiKey: '${MINE}' } } } } });
  const result = await restore(apus, file);
  expect(result.settings).toEqual(['agents.defaults.persona']);
  expect(paths(result)).toEqual([
    'agents.defaults.sandbox.mode',
    'agents.defaults.workspace',
    'models.providers.mine.baseUrl',
  ]);
});
