import { expect, test } from 'vitest';
import { readyHome, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

test("a turn's steps on a file are one diff, and it knows when it is undone", async () => {
  const { call, model, say, write, read } = await talkingHome();
  write('list.md', 'milk\n1\n2\n3\n4\n');
  const edit = (oldText, newText) => toolCall('edit', { path: 'list.md', oldText, newText });
  model.willReply(toolCall('read', { path: 'list.md' }), edit('milk', 'tea'), edit('tea', 'coffee'), 'Done.');
  const { id: turnId } = await say('Change it');
  const changes = await call('history.ofTurn', { turnId });
  expect(changes).toMatchObject({ total: 1, isUndone: false, files: [{ path: 'list.md', kind: 'edited' }] });
  expect(changes.files[0].patch).toContain('-milk\n+coffee');
  expect((await call('sessions.ofTurns', { turnIds: [turnId, 'gone'] })).turns).toEqual([
    { turnId, sessionKey: 'main', text: 'Change it' },
  ]);

  await call('agents.files.set', { name: 'list.md', content: `${read('list.md')}mine\n` });
  expect((await call('history.ofTurn', { turnId })).isUndone).toBe(false);
  await call('history.undoTurn', { turnId });
  expect(read('list.md')).toMatch(/^milk[^]*mine/);
  expect((await call('history.ofTurn', { turnId })).isUndone).toBe(true);
});

test('the history is filtered, and any version is restored without losing the present one', async () => {
  const { call, write, read } = await readyHome();
  const name = 'Évora [1].md';
  for (const content of ['one', 'two']) await call('agents.files.set', { name, content });
  write(name, 'three');
  const list = async (filter) => (await call('history.list', filter)).changes;
  expect(await list({ search: 'éVORA [1]' })).toHaveLength(3);
  expect(await list({ search: '*' })).toEqual([]);
  const yours = await list({ search: 'vora', author: 'you' });
  expect(yours).toHaveLength(2);

  write(name, 'four');
  const { changes } = await call('history.restore', { id: yours[1].id });
  expect(read(name)).toBe('one');
  await call('history.undo', { id: changes[0].id });
  expect(read(name)).toBe('four');
});
