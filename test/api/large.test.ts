// What is done in threads, pages and slices once there is much of it must give what it gives for little.
import { expect, test } from 'vitest';
import { rest } from '../../src-main/platform/pace.ts';
import { whileRebuilding } from '../../src-main/platform/rebuilding.ts';
import { isLarge } from '../../src-main/platform/sqlite-thread.ts';
import { connect } from '../../src-main/platform/sqlite.ts';
import { talkingHome } from '../support/home.ts';
import { storeConversations } from '../support/long-conversation.ts';
import { filesHolding } from '../support/scratch-home.ts';

test('a large database is searched, mended, checked and cleared as a small one is', async () => {
  const { call, write, say, host, state } = await talkingHome();
  for (let day = 10; day < 29; day++)
    write(`memory/2025-03-${day}.md`, `- Fed the heron ${'fish '.repeat(day % 4)}by the bridge :-)\n`);
  await say('The quokka sleeps');
  const queries = ['heron fish', 'heron fish brigde', 'what happened on 12 March 2025', ':-)', 'quokka'];
  const answers = () => Promise.all(queries.map((query) => call('memory.search', { query })));
  const small = await answers();
  for (const { results } of small) expect(results).not.toEqual([]);

  const database = host.agentDatabase('main');
  database.run('CREATE TABLE ballast AS SELECT zeroblob(64 * 1024 * 1024)');
  database.get('PRAGMA wal_checkpoint(TRUNCATE)');
  expect(isLarge(database)).toBe(true);
  expect(await answers()).toEqual(small);

  const raw = connect(host.paths.agentDatabase('main'), 1000).unsafeMode();
  raw.exec('DELETE FROM search_terms_data WHERE id > 10');
  raw.close();
  expect(await call('memory.search', { query: queries[0] })).toEqual(small[0]);
  const { findings } = await call('doctor.run', { deep: true });
  expect(findings.filter(({ id }) => id.startsWith('storage.database'))).toEqual([]);
  await call('sessions.delete', { sessionKey: 'main' });
  expect(filesHolding(state, 'quokka')).toEqual([]);
});

test('long lists and texts arrive whole and in order, over HTTP too', async () => {
  const { call, state, write, startGateway } = await talkingHome();
  const both = async (name, input) => {
    const answer = await call(name, input);
    expect(await (await gateway.post(`/api/${name}`, input)).json()).toEqual(answer);
    return answer;
  };
  const gateway = await startGateway();
  expect((await both('sessions.export', { format: 'json' })).text).toBe('{\n  "sessions": []\n}\n');
  storeConversations(state, { turns: 520, conversations: 520 });

  const { sessions } = await both('sessions.list', {});
  const times = sessions.map(({ updatedAt }) => updatedAt);
  expect(new Set(sessions.map(({ key }) => key)).size).toBe(521);
  expect(times).toEqual(times.toSorted().reverse());
  expect((await call('sessions.list', { limit: 510 })).sessions).toEqual(sessions.slice(0, 510));

  const { hasEarlier, ...whole } = await both('sessions.get', { sessionKey: 'main', limit: 1000 });
  expect([hasEarlier, new Set(whole.turns.map(({ id }) => id)).size]).toEqual([false, 520]);
  const part = await call('sessions.get', { sessionKey: 'main', limit: 250, before: whole.turns[400].id });
  expect(part).toMatchObject({ hasEarlier: true, turns: whole.turns.slice(150, 400) });

  for (const sessionKey of ['main', undefined]) {
    const { text } = await both('sessions.export', { sessionKey, format: 'json' });
    const exported = JSON.parse(text);
    expect(text).toBe(`${JSON.stringify(exported, null, 2)}\n`);
    expect(exported.sessions?.find(({ key }) => key === 'main') ?? exported).toEqual(whole);
  }

  // Each piece of the reply ends in the middle of a character.
  const content = `"${'🦩'.repeat(200_000)}`;
  write('long.md', content);
  expect((await both('agents.files.get', { name: 'long.md' })).content).toBe(content);
});

test('calls and turns wait for a rebuild without stopping the process, and then go on in order', async () => {
  const { call, say, host, read } = await talkingHome();
  const rebuilder = connect(host.paths.database, 0);
  const save = (content) => call('agents.files.set', { name: 'note.md', content });
  await save('First');
  const waiting = await whileRebuilding(host.paths, async () => {
    rebuilder.exec('BEGIN IMMEDIATE');
    const begun = [save('Second'), save('Third'), say('Hello')];
    // A write that met the lock would keep this from ever being reached.
    await rest();
    expect(read('note.md')).toBe('First');
    rebuilder.close();
    return begun;
  });
  expect((await Promise.all(waiting))[2].status).toBe('done');
  expect(read('note.md')).toBe('Third');
});

test.each([
  [2, '\n'],
  [4, ''],
  ['\t', '\n\n'],
])('a jobs file that is indented by %j keeps its layout and its other members', async (indent, end) => {
  const { call, write, read } = await talkingHome();
  const job = (id, message) => ({
    id,
    name: id,
    schedule: { kind: 'every', everyMs: 60_000 },
    payload: { message },
  });
  const laidOut = (...jobs) => JSON.stringify({ version: 1, jobs, mine: [1] }, null, indent) + end;
  write('cron/jobs.json', laidOut(job('a', 'One'), job('b', 'Two'), job('c', 'Three')));
  await call('jobs.edit', { id: 'b', message: 'Other' });
  await call('jobs.remove', { id: 'a' });
  expect(read('cron/jobs.json')).toBe(laidOut(job('b', 'Other'), job('c', 'Three')));

  const changes = { schedule: { kind: 'cron', expr: '0 9 * * *' }, missedRuns: { graceSeconds: 60 } };
  await call('jobs.edit', { id: 'c', ...changes });
  expect(read('cron/jobs.json')).toBe(laidOut(job('b', 'Other'), { ...job('c', 'Three'), ...changes }));
});
