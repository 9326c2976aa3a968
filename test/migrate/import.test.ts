import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { ApusError } from '../../src-main/contract/error.ts';
import { emptyHome, gitIn, readyHome, scratchFolder, talkingHome } from '../support/home.ts';
import { githubToken, noise } from '../support/keys.ts';
import { BOT_TOKEN, fingerprint, flowly, lines, MODEL_KEY, openClaw, putFiles, weaver } from './fixtures.ts';
import { filesHolding, skippedIn, withSource } from './support.ts';

const bare = (files) => (root) =>
  putFiles(root, { 'openclaw.json': {}, 'workspace/SOUL.md': 'Warm.\n', ...files });

function commit(source, files, message) {
  const git = gitIn(putFiles(join(source, 'workspace'), files));
  git('init');
  git('add', '-A');
  git('commit', '-m', message);
  return git('rev-parse', 'HEAD');
}

describe('where it goes', () => {
  test('untouched templates give way and the ritual ends; an undo brings both back', async () => {
    const apus = withSource(weaver, await readyHome({ ritual: true }));
    const [soul, head] = [apus.read('SOUL.md'), apus.git('rev-parse', 'HEAD')];
    await apus.migrate();
    await apus.call('agents.setup', {});
    expect([apus.read('SOUL.md'), apus.has('BOOTSTRAP.md')]).toEqual(['Cosy.\n', false]);
    expect(apus.git('status', '--porcelain')).toBe('');
    const { changes } = await apus.call('history.list', { path: 'SOUL.md' });
    expect(changes[0].author).toBe('import');

    expect((await apus.call('migrate.undo', {})).kept).toEqual([]);
    expect([apus.read('SOUL.md'), apus.git('rev-parse', 'HEAD')]).toEqual([soul, head]);
    expect(apus.git('status', '--porcelain')).toBe('');
    expect((await apus.call('agents.status', {})).stage).toBe('ritual');
    expect((await apus.migrate()).agents[0].id).toBe('main');
  });

  test('a lived-in agent keeps its files, its model and its provider', async () => {
    const apus = withSource(openClaw, await talkingHome());
    apus.write('SOUL.md', 'Mine.\n');
    const before = fingerprint(apus.folder);
    await apus.migrate();
    expect(fingerprint(apus.folder)).toEqual(before);
    expect(apus.host.agents().map(({ id, model, isDefault }) => [id, model, isDefault])).toEqual([
      ['main', 'mock/test', true],
      ['openclaw', 'mock-openclaw/big', false],
      ['work', 'mock-openclaw/small', false],
    ]);
    expect(apus.host.agent('main').workspace).toBe(apus.folder);
    expect(apus.config().channels.telegram.agent).toBe('openclaw');
  });

  test('asked to, it joins a lived-in agent, and the model carries on from the summary', async () => {
    const apus = withSource(weaver, await talkingHome());
    apus.write('SOUL.md', 'Mine.\n');
    await apus.say('Hello', { sessionKey: 'telegram:42' });
    expect(skippedIn(await apus.migrate({ agentId: 'main' }))).toContain(
      'SOUL.md: The agent here has its own',
    );
    expect([apus.read('SOUL.md'), apus.read('MEMORY.md')]).toEqual(['Mine.\n', '- tea\n']);
    await apus.say('And now?', { sessionKey: 'telegram:42-weaver' });
    expect(JSON.stringify(apus.model.requests.at(-1).messages)).toMatch(
      /about a trip.*Any rain.*calm.*And now/,
    );
    expect(skippedIn({ skipped: (await apus.call('migrate.undo', {})).kept })).toContain(
      'telegram:42-weaver',
    );
    expect(await apus.turns('telegram:42-weaver')).toHaveLength(2);
  });

  test('of a long conversation, the model is sent only the end', async () => {
    const messages = Array.from({ length: 100 }, (_, at) => ({ role: 'user', content: `Note ${at}.` }));
    const build = (root) =>
      putFiles(weaver(root), { 'workspace/sessions/a.json': { key: 'cli:default', messages } });
    const apus = withSource(build, await talkingHome());
    await apus.migrate();
    await apus.say('Hello', { sessionKey: 'cli:default' });
    const sent = JSON.stringify(apus.model.requests.at(-1).messages);
    expect(['Note 59.', 'Note 60.', 'Note 99.'].map((text) => sent.includes(text))).toEqual([
      false,
      true,
      true,
    ]);
  });
});

test('a refresh brings later changes and overwrites no edit; its undo takes back only that', async () => {
  const apus = withSource(openClaw);
  await apus.migrate();
  apus.write('SOUL.md', 'Edited here.\n');
  apus.write('MEMORY.md', '- ONE\n- two\n- three\n- four\n');
  apus.remove('memory/2026-04-01.md');
  await apus.call('sessions.delete', { sessionKey: 'group:telegram:77' });
  const config = fs.readFileSync(join(apus.source, 'openclaw.json'), 'utf8');
  putFiles(apus.source, {
    'openclaw.json': config.replace('mock/big', 'mock/bigger'),
    'workspace/SOUL.md': 'Edited there.\n',
    'workspace/AGENTS.md': 'New rules.\n',
    'workspace/MEMORY.md': '- one\n- two\n- three\n- four\n- five\n',
    'workspace/HEARTBEAT.md': 'tasks:\n  - name: inbox\n    interval: 3h\n    prompt: Check\n',
    'workspace/memory/2026-04-01.md': '- more rain\n',
    'workspace/memory/2026-04-02.md': '- sun\n',
  });
  const later = (text) => ({ type: 'message', message: { role: 'user', content: text } });
  fs.appendFileSync(join(apus.source, 'agents/work/sessions/w1.jsonl'), lines(later('More?')));

  expect(skippedIn(await apus.refresh())).toContain('SOUL.md: It was changed both there and here');
  expect(['SOUL.md', 'AGENTS.md', 'MEMORY.md', 'memory/2026-04-02.md'].map(apus.read)).toEqual([
    'Edited here.\n',
    'New rules.\n',
    '- ONE\n- two\n- three\n- four\n- five\n',
    '- sun\n',
  ]);
  expect(apus.has('memory/2026-04-01.md')).toBe(false);
  expect(apus.jobs().map(({ schedule }) => schedule.everyMs)).toEqual([60_000, 3 * 3_600_000]);
  expect((await apus.call('jobs.list', {})).jobs.map(({ enabled }) => enabled)).toEqual([false, false]);
  expect(apus.host.agent('main').model).toBe('mock/bigger');
  expect(await apus.sessions()).toEqual(['group:telegram:-100', 'main']);
  expect((await apus.turns('main', 'work')).map(({ text }) => text)).toEqual(['Invoices?', 'More?']);
  expect((await apus.refresh()).status).toBe('unchanged');

  expect(await apus.call('migrate.undo', {})).toEqual({ undone: 'the refresh from OpenClaw', kept: [] });
  expect(apus.read('MEMORY.md')).toBe('- ONE\n- two\n- three\n- four\n');
  expect(apus.host.agent('main').model).toBe('mock/big');
  expect(await apus.turns('main', 'work')).toHaveLength(1);

  await apus.call('migrate.undo', {});
  expect([apus.read('SOUL.md'), apus.has('AGENTS.md')]).toEqual(['Edited here.\n', false]);
  expect(apus.host.agents().map(({ id, workspace }) => [id, workspace])).toEqual([['main', apus.folder]]);
});

test('a refresh from a newer copy updates the same agent', async () => {
  const apus = withSource(bare());
  await apus.migrate();
  const source = bare({ 'workspace/SOUL.md': 'Warmer.\n' })(scratchFolder());
  await apus.migrate({ source, refresh: true });
  expect([apus.host.agents().length, apus.read('SOUL.md')]).toEqual([1, 'Warmer.\n']);
});

describe('git history', () => {
  test('it keeps its ids, joins the backups here, and none of its hooks or config runs', async () => {
    const apus = withSource(bare(), await readyHome());
    const first = commit(apus.source, {}, 'First words');
    const mark = join(scratchFolder(), 'ran');
    const hook = join(apus.source, 'workspace/.git/hooks/reference-transaction');
    putFiles(apus.source, { 'workspace/.git/hooks/reference-transaction': `#!/bin/sh\ntouch ${mark}\n` });
    fs.chmodSync(hook, 0o755);
    const config = join(apus.source, 'workspace/.git/config');
    const plain = fs.readFileSync(config, 'utf8');
    fs.appendFileSync(config, `[core]\nfsmonitor = ${hook}\n[remote "origin"]\nurl = ${scratchFolder()}\n`);
    const before = fingerprint(apus.source);
    expect((await apus.migrate()).agents[0].commits).toBe(1);
    expect(apus.git('log', '--format=%H', '--', 'SOUL.md')).toBe(first);
    expect([apus.git('remote'), apus.git('status', '--porcelain'), fs.existsSync(mark)]).toEqual([
      '',
      '',
      false,
    ]);
    expect(fingerprint(apus.source)).toEqual(before);

    fs.writeFileSync(config, plain);
    const second = commit(apus.source, { 'SOUL.md': 'Warmer.\n' }, 'Second words');
    expect((await apus.refresh()).agents[0].commits).toBe(1);
    expect(apus.git('rev-list', 'HEAD')).toContain(second);
  });

  test('keys in it, in skills and in files of keys reach no object', async () => {
    const [old, inSkill, inEnv] = [githubToken('old'), githubToken('skill'), `w-${noise(12)}1`];
    const apus = withSource(bare());
    commit(apus.source, { 'TOOLS.md': `Use ${old}\n`, 'a.bin': `\0${old}` }, `Add ${old}`);
    const files = {
      'TOOLS.md': 'Clean\n',
      'skills/w/.env': `WEATHER_KEY=${inEnv}\n`,
      'skills/w/SKILL.md': `Call ${inSkill} or ${inEnv}\n`,
    };
    commit(apus.source, files, 'Tidy');
    const report = await apus.migrate();
    expect(apus.git('log', '--format=%s').split('\n').slice(1)).toEqual(['Tidy', 'Add [redacted]']);
    expect(apus.git('show', 'HEAD~2:TOOLS.md')).toBe('Use [redacted]');
    expect(apus.read('skills/w/SKILL.md')).toBe('Call [redacted] or [redacted]\n');
    expect(await apus.host.secrets.stored('WEATHER_KEY')).toBe(inEnv);
    for (const key of [old, inSkill, inEnv]) {
      expect(apus.git('cat-file', '--batch-all-objects', '--batch') + JSON.stringify(report)).not.toContain(
        key,
      );
      expect(filesHolding(apus.home, key)).toEqual([]);
    }
  });
});

test('links out, huge files and live-looking jobs are skipped by name; other files keep their bytes', async () => {
  const wide = Buffer.from('\uFEFF- tea\r\n', 'utf16le');
  const outside = putFiles(scratchFolder(), { 'diary.md': 'Private' });
  const apus = withSource(
    bare({
      'workspace/user.md': wide,
      'workspace/big.bin': '',
      'workspace/run.sh': 'true',
      'workspace/cron/jobs.json': {},
    }),
  );
  const at = (name) => join(apus.source, 'workspace', name);
  fs.truncateSync(at('big.bin'), 2 ** 30);
  fs.chmodSync(at('run.sh'), 0o755);
  const links = {
    'MEMORY.md': join(outside, 'diary.md'),
    out: outside,
    loop: '.',
    'config.md': '../openclaw.json',
    'same.md': 'SOUL.md',
    gone: 'nowhere',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
  const { skipped } = await apus.migrate();
  expect(skipped.map(({ path }) => path.replace('workspace/', '')).sort()).toEqual([
    'MEMORY.md',
    'big.bin',
    'config.md',
    'cron/jobs.json',
    'gone',
    'loop',
    'out',
  ]);
  expect(filesHolding(apus.home, 'Private')).toEqual([]);
  expect(fs.readFileSync(apus.path('USER.md'))).toEqual(wide);
  expect(apus.read('same.md')).toBe('Warm.\n');
  if (process.platform !== 'win32') expect(fs.statSync(apus.path('run.sh')).mode & 0o100).toBe(0o100);
});

test('with no keychain, the variable to set is named', async () => {
  const apus = withSource(flowly);
  vi.spyOn(apus.host.secrets, 'stored').mockRejectedValue(new ApusError('keychain_unavailable', 'None.'));
  expect((await apus.migrate()).keys).toMatchObject([
    { name: 'ANTHROPIC_API_KEY', keptIn: 'variable' },
    { name: 'TELEGRAM_BOT_TOKEN', keptIn: 'variable' },
  ]);
  expect(apus.config().models.providers.anthropic.apiKey).toBe('${ANTHROPIC_API_KEY}');
  for (const key of [MODEL_KEY, BOT_TOKEN]) expect(filesHolding(apus.home, key)).toEqual([]);
});

test('an import that stops half-way is finished by the next, and one undo takes back both', async () => {
  const apus = withSource(openClaw);
  putFiles(apus.state, { 'agents/work': 'a file where a folder must go' });
  await expect(apus.migrate()).rejects.toThrow('run the import again');
  fs.rmSync(join(apus.state, 'agents/work'));
  await apus.migrate();
  expect(apus.host.agents().map(({ id }) => id)).toEqual(['main', 'work']);
  expect([
    (await apus.turns('main')).length,
    (await apus.turns('main', 'work')).length,
    apus.jobs().length,
  ]).toEqual([1, 1, 2]);
  expect((await apus.call('migrate.undo', {})).kept).toEqual([]);
  expect(fs.existsSync(apus.folder)).toBe(false);
  await expect(apus.call('migrate.undo', {})).rejects.toThrow('no import to undo');
});

test('the command shows the plan, and imports only when told to', async () => {
  const apus = emptyHome();
  weaver(join(apus.home, '.weaver'));
  const asked = await apus.run(['migrate']);
  expect(asked).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('SOUL.md  (from NEST.md)'),
    stderr: expect.stringContaining('--yes'),
  });
  expect(fs.existsSync(apus.folder)).toBe(false);
  expect((await apus.json('migrate', '--from', 'weaver', '--yes')).status).toBe('imported');
  expect(apus.read('SOUL.md')).toBe('Cosy.\n');
});
