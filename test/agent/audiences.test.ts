import { linkSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { readyHome, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { onLinux, withSandbox } from '../support/platform.ts';
import { toolsOf } from './support.ts';

test('each audience gets its row of the table, for tools added later too', async () => {
  const apus = await readyHome();
  const tool = (kind) => ({ kind, description: '', input: z.object({}), run: () => 'ran' });
  const more = { message: tool('messages'), cron: tool('schedules') };
  const namesOf = (audience) => toolsOf(apus, { audience, more }).names;
  const standard = ['read', 'write', 'edit', 'list', 'grep', 'move', 'delete', 'exec'];
  const forTasks = [...standard, 'web_fetch'];
  expect(namesOf('main')).toEqual([
    ...standard,
    'memory_save',
    'user_directive',
    'web_fetch',
    'message',
    'cron',
  ]);
  expect(['group', 'subagent', 'cron'].map(namesOf)).toEqual([[], forTasks, forTasks]);

  const { use, exec } = toolsOf(apus, { audience: 'background', more });
  const free = [
    await use('read', { path: 'USER.md' }),
    await use('memory_save', { text: 'x' }),
    await use('message', {}),
  ];
  expect(free.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  for (const { output } of [
    await use('write', { path: 'a', content: '' }),
    await exec('true'),
    await use('cron', {}),
  ])
    expect(output).toContain('Denied');
  await toolsOf(apus, { audience: 'background', answers: ['always'] }).use('write', {
    path: 'a',
    content: '1',
  });
  expect(await use('write', { path: 'a', content: '1' })).toMatchObject({ status: 'done' });
});

withSandbox.each(['subagent', 'cron'])(
  'what is private is out of reach of a %s, by any way',
  async (audience) => {
    const apus = await readyHome({ settings: { restrictToWorkspace: false } });
    for (const path of ['USER.md', 'vault/kept.md', 'Memory/2026-01-01.md']) apus.write(path, 'MARKER');
    apus.write('open.md', 'for all');
    symlinkSync('vault/kept.md', apus.path('MEMORY.md'));
    symlinkSync('USER.md', apus.path('soft.md'));
    linkSync(apus.path('Memory/2026-01-01.md'), apus.path('hard.md'));
    linkSync(apus.path('USER.md'), apus.path('vault/hard.md'));
    await apus.call('backup.now', {});
    const { use, exec } = toolsOf(apus, { audience, answers: ['once'] });
    const paths = [
      'user.md',
      'MEMORY.md',
      'vault/kept.md',
      'Memory/2026-01-01.md',
      'soft.md',
      'hard.md',
      'vault/hard.md',
    ];
    const results = [await use('list', { path: 'memory' }), await use('read', { path: '.git/HEAD' })];
    for (const path of paths) {
      results.push(await use('read', { path }), await use('write', { path, content: 'x' }));
      results.push(await use('move', { from: path, to: 'moved.md' }), await use('delete', { path }));
    }
    results.push(
      await use('move', { from: 'vault', to: 'moved' }),
      await exec('cat USER.md', { unsandboxed: true }),
    );
    expect(results.filter(({ status }) => status !== 'failed')).toEqual([]);
    results.push(
      await use('grep', { pattern: 'MARK' }),
      await exec(
        `mv vault v; ln USER.md u; cat ${paths.join(' ')} v/* u; grep -R MARK .; git show HEAD:USER.md`,
      ),
    );
    expect(JSON.stringify(results)).not.toContain('MARKER');
    expect((await use('list', {})).output).not.toMatch(/USER|Memory/);
    expect((await exec('cat open.md | tee made.md; echo x > USER.md')).output).toContain('for all');
    expect(['made.md', 'USER.md'].map(apus.read)).toEqual(['for all', 'MARKER']);
  },
);

onLinux("memory saved while a subagent's command runs stays out of its sight", async () => {
  const apus = await readyHome();
  apus.write('work/keep', '');
  const wait = 'touch work/started; until [ -e work/saved ]; do sleep 0.02; done; cat USER.md MEMORY.md';
  const running = toolsOf(apus, { audience: 'subagent' }).exec(wait);
  await expect.poll(() => apus.has('work/started'), { timeout: 20_000 }).toBe(true);
  for (const name of ['USER.md', 'MEMORY.md'])
    await apus.call('agents.files.set', { name, content: 'MARKER' });
  apus.write('work/saved', '');
  expect((await running).output).toMatch(/USER.md: No such file[^]*MEMORY.md: No such file/);
});

onLinux("what a subagent's command made outlives kill -9, and is still reviewed", async () => {
  const apus = await talkingHome();
  for (const name of ['work/keep', 'gone.txt']) apus.write(name, 'old');
  const gateway = await apus.startGateway();
  const command = 'echo work | tee new.txt taken.txt MEMORY.md tools.md; touch work/ran; sleep 60';
  apus.model.willReply(toolCall('spawn', { task: 'Work' }), toolCall('exec', { command }));
  void gateway.post('/api/chat.send', { text: 'Go' }).catch(() => undefined);
  await expect.poll(() => apus.has('work/ran'), { timeout: 20_000 }).toBe(true);
  await toolsOf(apus).exec('true');
  expect(apus.has('new.txt')).toBe(false);
  await gateway.stop('SIGKILL');
  apus.remove('gone.txt');
  for (const name of ['taken.txt', 'MEMORY.md']) apus.write(name, 'mine');

  await apus.say('Hello');
  const names = ['new.txt', 'recovered-taken.txt', 'taken.txt', 'MEMORY.md'];
  expect(names.map(apus.read)).toEqual(['work\n', 'work\n', 'mine', 'mine']);
  expect(['gone.txt', 'tools.md', 'recovered-MEMORY.md'].filter(apus.has)).toEqual([]);
  expect(JSON.stringify((await apus.call('review.list', {})).changes)).toContain('tools.md');
  const [killed] = (await apus.call('sessions.get', { sessionKey: 'main' })).turns;
  expect(apus.host.workspace().database.all("SELECT turn_id FROM changes WHERE path = 'new.txt'")).toEqual([
    { turn_id: killed.id },
  ]);
  expect(readdirSync(`${apus.state}/sandboxes`)).toEqual([]);
});

onLinux('a subagent whose command cannot remove a file is told what can', async () => {
  const apus = await readyHome();
  apus.write('a.txt', 'a');
  const { exec, use } = toolsOf(apus, { audience: 'subagent' });
  expect((await exec('rm a.txt; ls')).output).toContain('Use the edit, move or delete tool');
  await use('delete', { path: 'a.txt' });
  expect(apus.has('a.txt')).toBe(false);
});

test("a turn's notices and the files under review are never sent to a /v1 client or a group", async () => {
  const apus = await talkingHome();
  await apus.say('Hello');
  const gateway = await apus.startGateway();
  for (const [mode, isAnswered] of [
    ['warn', true],
    ['enforce', false],
  ]) {
    await apus.call('config.set', { key: 'integrity.mode', value: mode });
    for (const audience of ['main', 'group']) {
      apus.write('WORKFLOWS.md', `${mode} ${audience}`);
      const body = { messages: [{ role: 'user', content: 'Hello' }] };
      const response = await gateway.post('/v1/chat/completions', body, { 'x-apus-audience': audience });
      expect([response.ok, await response.text()]).toEqual([
        isAnswered,
        expect.not.stringContaining('WORKFLOWS'),
      ]);
    }
  }
});
