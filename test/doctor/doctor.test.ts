import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome, readyHome, setClock, talkingHome, writeFile } from '../support/home.ts';
import { filesHolding, findingsOf, fingerprint, idsOf, PLAIN_KEY, troubleOf } from './support.ts';

const withPlainKey = `// mine
{
  gateway: { port: 0 },
  myNotes: {a: 1},
  models: { providers: { local: { baseUrl: "http://127.0.0.1:1/v1", apiKey: '${PLAIN_KEY}' } } },
}
`;

/** A home with one thing to mend for each kind of step. */
async function illHome() {
  const apus = await readyHome();
  fs.writeFileSync(apus.configFile, withPlainKey);
  fs.chmodSync(apus.configFile, 0o644);
  apus.write('BOOTSTRAP.md', 'Left over');
  apus.remove('SOUL.md');
  apus.write('apus-workspace-state.json', '{"version":1,"setupCompletedAt":"2026-01-02T03:04:05Z"}');
  return apus;
}

test('a fresh setup prints one line', async () => {
  const apus = emptyHome();
  await apus.call('agents.setup', {});
  const { code, stdout } = await apus.run(['doctor']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^All is well \(.*no second copy yet.*\)\.\n$/)]);
});

test('with nothing set up, doctor makes nothing', async () => {
  const apus = emptyHome();
  fs.rmSync(apus.state, { recursive: true });
  writeFile(join(apus.home, 'apus.json'), '{ gateway: { port: 0 } }');
  const { stdout } = await apus.run(['doctor', '--dry-run'], {
    env: { APUS_CONFIG_PATH: join(apus.home, 'apus.json') },
  });
  expect(stdout).toContain('apus setup');
  expect(fs.existsSync(apus.state)).toBe(false);
});

test('looking and a dry run change no byte, and show no key', async () => {
  const apus = await illHome();
  await apus.host.close();
  const before = fingerprint(apus.state);
  const shown = JSON.stringify([
    await apus.call('doctor.run', {}),
    await apus.call('doctor.fix', { dryRun: true }),
  ]);
  expect(shown).toContain('${LOCAL_API_KEY}');
  expect(shown).not.toContain(PLAIN_KEY);
  expect(fingerprint(apus.state)).toEqual(before);
  expect(await apus.host.secrets.storedNames()).toEqual([]);
});

test('fixes change only what they must, a second run nothing, and an undo gives it all back', async () => {
  const apus = await illHome();
  const files = () =>
    Object.entries(fingerprint(apus.state)).filter(([file]) => !file.startsWith(join(apus.state, 'state')));
  const before = files();
  const { fixes } = await apus.call('doctor.fix', {});
  expect(fixes.filter(({ problem }) => problem)).toEqual([]);
  expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(withPlainKey.replace(PLAIN_KEY, '${LOCAL_API_KEY}'));
  if (process.platform !== 'win32') expect(fs.statSync(apus.configFile).mode & 0o777).toBe(0o600);
  expect(await apus.host.secrets.find('LOCAL_API_KEY')).toBe(PLAIN_KEY);
  expect(filesHolding(apus.home, PLAIN_KEY)).toEqual([]);
  expect(await idsOf(apus)).toEqual(['config.unknown-key']);
  expect((await apus.call('doctor.fix', {})).fixes).toEqual([]);

  expect(await apus.run(['doctor', '--undo'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Undone: Move'),
  });
  expect(files()).toEqual(before);
  expect(filesHolding(apus.home, PLAIN_KEY)).toEqual([apus.configFile]);
  expect(await apus.host.secrets.storedNames()).toEqual([]);
});

test('an undo does not write a newer key into the config, nor take it from the keychain', async () => {
  const apus = await illHome();
  await apus.call('doctor.fix', { only: { id: 'config.plain-key' } });
  await apus.call('secrets.set', { name: 'LOCAL_API_KEY', value: 'a newer one' });
  expect((await apus.call('doctor.undo', {})).undone).toMatchObject([
    { problem: expect.stringContaining('has changed since') },
  ]);
  expect(fs.readFileSync(apus.configFile, 'utf8')).toContain('${LOCAL_API_KEY}');
  expect(await apus.host.secrets.find('LOCAL_API_KEY')).toBe('a newer one');
});

test.each([1, 2, 4, 6])(
  'a kill at write %i of --fix loses nothing, and one undo takes all back',
  async (count) => {
    const apus = await illHome();
    const killer = join(apus.home, 'kill.cjs');
    writeFile(
      killer,
      `const fs = require('node:fs'); let left = ${count};
     for (const name of ['renameSync', 'rmSync', 'chmodSync']) { const real = fs[name];
       fs[name] = (...args) => { const result = real(...args);
         if (/(\\.md|\\.json)$/.test(args.findLast((each) => typeof each === 'string')) && --left === 0) process.kill(process.pid, 'SIGKILL');
         return result; }; }`,
    );
    expect(
      (await apus.run(['doctor', '--fix'], { env: { NODE_OPTIONS: `--require ${JSON.stringify(killer)}` } }))
        .stdout,
    ).toBe('');
    expect(filesHolding(apus.folder, 'Left over')).not.toEqual([]);
    await apus.call('doctor.fix', {});
    expect(await apus.host.secrets.find('LOCAL_API_KEY')).toBe(PLAIN_KEY);
    expect(fs.readdirSync(apus.path('archive'))).toEqual(['BOOTSTRAP.md']);
    expect((await apus.call('doctor.undo', {})).undone.filter(({ problem }) => problem)).toEqual([]);
    expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(withPlainKey);
    expect([apus.read('BOOTSTRAP.md'), apus.has('archive'), apus.has('apus-workspace-state.json')]).toEqual([
      'Left over',
      false,
      true,
    ]);
  },
);

test('a broken config is reported with its line, without its key, and fails the command', async () => {
  const apus = emptyHome();
  fs.writeFileSync(apus.configFile, withPlainKey.replace('{a: 1},', '{a: 1}'), { mode: 0o600 });
  const { code, stdout } = await apus.run(['doctor', '--json']);
  expect(code).toBe(1);
  expect(stdout).not.toContain(PLAIN_KEY);
  expect(JSON.parse(stdout).findings.slice(0, 2)).toMatchObject([
    { id: 'config.syntax', severity: 'error', path: apus.configFile, line: 5 },
    { id: 'config.plain-key', line: 5 },
  ]);
});

test('every kind of plain key moves, under a name of its own, while a wrong value breaks the config', async () => {
  const apus = emptyHome();
  await apus.call('secrets.set', { name: 'A_API_KEY', value: 'in use' });
  apus.configure({
    backup: { automatic: 'yes' },
    models: { providers: { a: { apiKey: `${PLAIN_KEY}1` }, A: { apiKey: `${PLAIN_KEY}2` } } },
    channels: { telegram: { botToken: `${PLAIN_KEY}3` } },
    mcp: {
      servers: {
        x: {
          command: 'x',
          env: { X_TOKEN: `${PLAIN_KEY}4`, MODE: 'fast' },
          args: ['--api-key', `${PLAIN_KEY}5`],
        },
      },
    },
  });
  await apus.call('doctor.fix', {});
  expect(filesHolding(apus.home, PLAIN_KEY)).toEqual([]);
  expect(await apus.host.secrets.storedNames()).toHaveLength(6);
  expect(await apus.host.secrets.find('A_API_KEY')).toBe('in use');
  expect(await idsOf(apus)).toEqual(['config.invalid', 'workspace.not-set-up']);
});

test('weak, misspelt, doubled and missing settings are named, and changed only on request', async () => {
  const apus = await readyHome();
  const text = `{ gateway: { port: 1 },
    agents: { defaults: { sandbox: { mode: "off" },
      bootstrapMaxChar: 5000 } },
    tools: { web: { search: { apiKey: "\${NOT_SET_ANYWHERE}" } } },
    gateway: { port: 0 } }`;
  fs.writeFileSync(apus.configFile, text);
  expect(await troubleOf(apus)).toMatchObject([
    { id: 'config.unknown-key', line: 3, message: expect.stringContaining('"bootstrapMaxChars"') },
    { id: 'config.duplicate-key', line: 1 },
    { id: 'config.weak-safety', line: 2 },
    { id: 'keychain.key-missing', line: 4 },
  ]);
  await apus.call('doctor.fix', {});
  expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(text);
  for (const id of ['config.unknown-key', 'config.weak-safety'])
    await apus.call('doctor.fix', { only: { id } });
  expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(
    text.replace('MaxChar', 'MaxChars').replace('off', 'all'),
  );
  for (let run = 0; run < 2; run++) await apus.call('doctor.undo', {});
  expect(fs.readFileSync(apus.configFile, 'utf8')).toBe(text);
});

test('a missing file, a broken job, a stray folder and a taken port are reported', async () => {
  const holder = createServer();
  await once(holder.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void holder.close());
  const apus = await readyHome({ config: { gateway: { port: holder.address().port } } });
  await apus.call('agents.files.set', { name: 'SOUL.md', content: 'My own soul' });
  await apus.call('agents.files.set', { name: 'cron/jobs.json', content: '{\n"jobs": [\n{"name": "x"}]}' });
  apus.remove('SOUL.md');
  writeFile(join(apus.home, 'apus', 'SOUL.md'), 'Another');
  expect(await troubleOf(apus)).toMatchObject([
    { id: 'workspace.missing-file', path: 'SOUL.md' },
    { id: 'workspace.broken-job', path: 'cron/jobs.json', line: 3 },
    { id: 'workspace.integrity', path: 'SOUL.md' },
    { id: 'workspace.unused-folder', path: join(apus.home, 'apus') },
    { id: 'gateway.port-taken' },
  ]);
  for (const name of ['doctor.fix', 'doctor.undo', 'doctor.fix']) await apus.call(name, {});
  expect([apus.read('SOUL.md'), fs.readdirSync(join(apus.home, 'apus'))]).toEqual([
    'My own soul',
    ['SOUL.md'],
  ]);
  expect(await apus.run(['gateway', 'run'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Another program is using port .*\n$/),
  });
});

test('two agents on one folder are named', async () => {
  const apus = await readyHome();
  apus.configure({
    agents: { entries: { main: { workspace: apus.folder }, b: { workspace: apus.folder } } },
  });
  expect(await idsOf(apus)).toContain('workspace.shared');
});

test('an old backup, and a config or database in git, are named', async () => {
  const apus = await readyHome();
  for (const name of ['old/apus.json', 'apus.sqlite']) apus.write(name, '{}');
  apus.git('add', '-f', '.');
  apus.git('commit', '-m', 'By hand');
  apus.write('notes.md', 'New');
  setClock(Date.now() + 3 * 86_400_000 + 60_000);
  expect(await troubleOf(apus)).toMatchObject([
    { id: 'git.old-backup', message: expect.stringContaining('3 days ago') },
    { id: 'git.state-tracked', path: 'apus.sqlite' },
    { id: 'git.state-tracked', path: 'old/apus.json' },
  ]);
});

test('the model is contacted only on request', async () => {
  const apus = await talkingHome();
  const summary = async (input) =>
    (await apus.call('doctor.run', input)).checks.find(({ area }) => area === 'model').summary;
  expect(await summary({})).toBe('mock/test (not tested yet)');
  expect(apus.model.requests).toEqual([]);
  apus.model.willReply('Hello.', 'No.', 'OK');
  expect(await summary({ model: true })).toBe('mock/test answered');
  await apus.call('config.set', { key: 'models.providers.mock.apiKey', value: '${NOT_SET_ANYWHERE}' });
  expect(await idsOf(apus, { model: true })).toContain('model.failed');
});

test('the Markdown report has neither secrets nor the home folder', async () => {
  const apus = await illHome();
  apus.write(`skills/${PLAIN_KEY}/SKILL.md`, '---\nname: [\n');
  const { markdown } = await apus.call('doctor.run', {});
  expect(markdown).toMatch(
    /^# Apus doctor\n[^]*`config.plain-key`[^]*~\/state folder\/apus.json:5[^]*\[hidden key/,
  );
  expect([PLAIN_KEY, apus.home].filter((text) => markdown.includes(text))).toEqual([]);
  expect(JSON.stringify((await findingsOf(apus)).map(({ message }) => message))).not.toContain(PLAIN_KEY);
});

test('a fact that cannot be read, a missing search model, Telegram and a remote never reached are named', async () => {
  const telegram = { botToken: '${NOT_SET_ANYWHERE}', agent: 'nobody' };
  const apus = await readyHome({
    config: { memory: { meaning: { enabled: true } }, channels: { telegram } },
  });
  apus.write('memory/FACTS.md', '# Facts\n\n- [nonsense] Likes figs <!-- never closed\n');
  apus.git('remote', 'add', 'origin', join(apus.home, 'remote.git'));
  expect(await idsOf(apus)).toEqual([
    'workspace.unreadable-fact',
    'git.old-remote',
    'keychain.key-missing',
    'model.search-model-missing',
    'gateway.telegram-agent-missing',
    'gateway.telegram-no-owner',
  ]);
});

test.each([
  ['bad syntax', (text) => `${text},`, 'config.syntax'],
  [
    'a wrong value',
    (text) => text.replace('{', '{ mcp: { servers: { a: { command: 1 } } },'),
    'config.invalid',
  ],
])('with %s in the config, the workspace is still looked at, and not changed', async (_, spoil, id) => {
  const apus = await readyHome({ settings: { workspace: '~/elsewhere' } });
  const folder = join(apus.home, 'elsewhere');
  fs.rmSync(join(folder, 'SOUL.md'));
  writeFile(join(folder, 'apus-workspace-state.json'), '{"version":1}');
  fs.writeFileSync(apus.configFile, spoil(fs.readFileSync(apus.configFile, 'utf8')));
  const before = fingerprint(folder);
  expect(await idsOf(apus)).toEqual([id, 'workspace.missing-file', 'workspace.integrity', 'legacy.state']);
  const { fixes } = await apus.call('doctor.fix', {});
  expect(fixes.filter((fix) => !fix.id.startsWith('config.'))).toEqual([]);
  expect(fingerprint(folder)).toEqual(before);
});
