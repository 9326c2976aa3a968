import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

const backedUp = (apus, path) =>
  expect.poll(() => apus.git('ls-tree', '-r', '--name-only', 'HEAD'), { timeout: 15_000 }).toContain(path);

test('a first run seeds the workspace; the watcher then backs changes up, and so does stopping', async () => {
  const apus = emptyHome();
  const gateway = await apus.startGateway({ APUS_GATEWAY_TOKEN: 'from-a-variable' });
  expect((await gateway.post('/api/agents.list', {})).status).toBe(200);
  await backedUp(apus, 'SOUL.md');
  apus.write('notes/deep/new.md', 'seen');
  await backedUp(apus, 'notes/deep/new.md');
  apus.write('last.md', 'just before the end');
  expect(await gateway.stop()).toEqual([0, null]);
  expect(apus.git('show', 'HEAD:last.md')).toBe('just before the end');
});

test('after kill -9 in mid-turn, the conversation is whole and no tool runs twice', async () => {
  const apus = await talkingHome();
  const first = await apus.startGateway();
  apus.model.willReply('Quince it is.', toolCall('memory_save', { text: 'likes quince' }), () =>
    first.stop('SIGKILL').then(() => 'Too late.'),
  );
  await apus.run(['agent', '-m', 'I like quince']);
  expect(await apus.run(['agent', '-m', 'Save that'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('stopped before it had answered'),
  });
  expect((await apus.json('sessions', 'show', 'main')).turns.map(({ status }) => status)).toEqual([
    'done',
    'interrupted',
  ]);

  await apus.startGateway();
  expect((await apus.run(['agent', '-m', 'Still there?'])).stdout).toBe('Noted.\n');
  const roles = apus.model.requests.at(-1).messages.map(({ role }) => role);
  expect(roles).toEqual(['system', 'user', 'assistant', 'user', 'assistant', 'tool', 'assistant', 'user']);
  const { changes } = await apus.json('history');
  expect(changes.filter(({ author }) => author === 'agent')).toHaveLength(1);
});

test('a state folder has one gateway, which start, status and stop all find', async () => {
  const apus = await talkingHome();
  onTestFinished(() => apus.run(['gateway', 'stop']));
  const started = await apus.json('gateway', 'start');
  expect(await apus.json('gateway', 'status')).toEqual(started);
  expect(await apus.run(['gateway', 'run'])).toMatchObject({
    code: 1,
    stderr: `A gateway is already running at ${started.url}.\n`,
  });
  expect((await apus.json('gateway', 'restart')).pid).not.toBe(started.pid);
  await apus.json('gateway', 'stop');
  expect(await apus.json('gateway', 'status')).toEqual({ state: 'stopped' });
});

test('a workspace whose disk arrives after the start is watched and backed up', async () => {
  const apus = emptyHome();
  const disk = join(apus.home, 'disk');
  mkdirSync(join(disk, 'mind'), { recursive: true });
  symlinkSync(join(disk, 'mind'), apus.folder);
  await apus.call('agents.setup', {});
  renameSync(disk, `${disk}-away`);
  const gateway = await apus.startGateway();
  expect(gateway.output()).toContain('has gone');
  renameSync(`${disk}-away`, disk);
  apus.write('late.md', 'seen');
  await backedUp(apus, 'late.md');
});
