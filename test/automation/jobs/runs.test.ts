import { expect, test, vi } from 'vitest';
import { cronTool } from '../../../src-main/api/tools/cron.ts';
import { toolbox } from '../../../src-main/agent/tools/toolbox.ts';
import { ApusError } from '../../../src-main/contract/error.ts';
import { ownServer } from '../../agent/support.ts';
import { talkingHome } from '../../support/home.ts';
import { toolCall } from '../../support/mock-model.ts';
import { cron, eventually, every, jobsHome, timesOf, withJobs } from './support.ts';

const refusal = { error: { message: 'Bad key', type: 'authentication_error' }, status: 401 };

function heldReply(model) {
  const { promise, resolve } = Promise.withResolvers();
  model.willReply(() => promise);
  return resolve;
}

test('a run has a fresh conversation without private context, and its result is delivered', async () => {
  const { add, start, at, call, write, model, told, runs } = await jobsHome('2027-02-01T12:00Z');
  write('MEMORY.md', '- The gate code is quince.\n');
  await add(every(60), { delivery: {} });
  start();
  model.willReply('Ferns are thirsty.', 'NO_REPLY');
  await at('2027-02-01T12:01Z');
  await at('2027-02-01T12:02Z');
  expect(told).toEqual(['Ferns are thirsty.']);
  expect((await runs()).map(({ result }) => result)).toEqual(['Ferns are thirsty.', 'NO_REPLY']);
  expect(JSON.stringify(model.requests)).not.toMatch(/quince|thirsty/);
  expect(model.requests[0].tools.map((tool) => tool.function.name)).not.toContain('cron');
  expect((await call('sessions.list', {})).sessions.filter(({ audience }) => audience === 'cron')).toEqual(
    [],
  );
});

test("a job gets the owner's context only while no one else reads its result", async () => {
  const { add, call, write, read, model } = await jobsHome('2027-02-01T12:00Z');
  write('MEMORY.md', '- The gate code is quince.\n');
  const group = { channel: 'telegram', to: '-100123' };
  await expect(add(every(60), { audience: 'main', delivery: group })).rejects.toThrow('only to you');
  await expect(add(every(60), { delivery: { channel: 'pigeon' } })).rejects.toThrow('pigeon');
  const { id } = await add(every(60), { audience: 'main', delivery: { channel: 'app' } });
  await call('jobs.run', { id });
  expect(model.lastPrompt()).toContain('quince');
  write('cron/jobs.json', read('cron/jobs.json').replace('"app"', '"telegram", "to": "-100123"'));
  expect((await call('jobs.run', { id })).note).toContain('without your private context');
  expect(model.lastPrompt()).not.toContain('quince');
});

test('no run overlaps itself, in one process or two', async () => {
  const { add, start, at, call, model, runs, openHost } = await jobsHome('2027-02-01T12:00Z');
  const { id } = await add(every(60));
  const answer = heldReply(model);
  const running = call('jobs.run', { id });
  await eventually(() => model.requests.length).toBe(1);
  await expect(call('jobs.run', { id })).rejects.toThrow('running already');
  await expect(openHost().call('jobs.run', { id })).rejects.toThrow('running already');
  start();
  vi.setSystemTime(new Date('2027-02-01T12:01Z'));
  await eventually(async () => timesOf(await runs())).toEqual(['02-01T12:00 running', '02-01T12:01 skipped']);
  answer('Done.');
  await running;
  await at('2027-02-01T12:02Z');
  expect(model.requests).toHaveLength(2);
});

test('a gateway hears of a job from another process, and does not run it again after being killed', async () => {
  const { add, startGateway, model, runs, list, call } = withJobs(await talkingHome());
  const first = await startGateway();
  const answer = heldReply(model);
  await add({ kind: 'at', at: 'in 1 second' }, { delivery: {} });
  await eventually(() => model.requests.length).toBe(1);
  await first.stop('SIGKILL');
  answer('Too late.');
  expect(await runs()).toMatchObject([{ status: 'interrupted' }]);
  await startGateway();
  const inbox = () => call('sessions.get', { sessionKey: 'inbox' }).then(JSON.stringify, () => '');
  await eventually(inbox).toContain('did not finish');
  expect(await list()).toMatchObject([{ status: 'finished', enabled: false, nextRunAt: null }]);
  expect(model.requests).toHaveLength(1);
});

test('three failures in a row pause a job, and the owner is told once', async () => {
  const { add, start, at, call, model, told, list } = await jobsHome('2027-02-01T12:00Z');
  const { id } = await add(every(60));
  start();
  model.willReply(refusal, refusal, 'Fine.', refusal, refusal, refusal);
  for (const minute of [1, 2, 3, 4, 5, 6, 7]) await at(`2027-02-01T12:0${minute}Z`);
  expect(model.requests).toHaveLength(6);
  expect(await list()).toMatchObject([{ enabled: false, status: 'failing' }]);
  expect(told).toEqual([expect.stringMatching(/"Plants" is paused. It failed 3 times/)]);
  expect(await call('jobs.enable', { id })).toMatchObject({ nextRunAt: '2027-02-01T12:08:00.000Z' });
});

test('a catch-up run waits for the network to come back', async () => {
  const { add, start, at, runs, host, configure, models } = await jobsHome('2027-02-01T12:00Z');
  const dead = await ownServer(undefined, (request) => request.destroy());
  configure({
    models: { providers: { mock: { ...models.providers.mock, baseUrl: `http://${dead.host}/v1` } } },
  });
  host.onEvent(({ turn }) => turn?.status === 'failed' && configure({ models }));
  await add(cron('0 4 * * *'));
  start();
  await at('2027-02-02T08:00Z');
  expect(dead.requests).not.toEqual([]);
  expect(await runs()).toMatchObject([{ status: 'done', cause: 'catch-up' }]);
});

test('a job outlasts a time with no network, and the owner is told once a day', async () => {
  const { add, start, at, runs, told, configure, models } = await jobsHome('2027-02-01T12:00Z');
  const dead = await ownServer(undefined, (request) => request.destroy());
  configure({
    models: { providers: { mock: { ...models.providers.mock, baseUrl: `http://${dead.host}/v1` } } },
  });
  await add(every(60));
  start();
  for (const minute of [1, 2, 3]) await at(`2027-02-01T12:0${minute}Z`);
  configure({ models });
  await at('2027-02-01T12:04Z');
  expect((await runs()).map(({ status }) => status)).toEqual(['failed', 'failed', 'failed', 'done']);
  expect(told).toEqual([expect.stringMatching(/"Plants" did not finish. The connection/)]);
});

test('the daily cap skips runs without pausing the job', async () => {
  const config = { budget: { background: { dailyTokens: 0 } } };
  const { add, start, at, runs, list, model } = await jobsHome('2027-02-01T12:00Z', { config });
  await add(every(60));
  start();
  for (const minute of [1, 2, 3, 4]) await at(`2027-02-01T12:0${minute}Z`);
  expect((await runs()).map(({ status }) => status)).toEqual(Array(4).fill('skipped'));
  expect([(await list())[0].enabled, model.requests.length]).toEqual([true, 0]);
});

test('trouble with a disk skips runs without pausing the job, and is told once a day', async () => {
  const { add, start, at, runs, host, told } = await jobsHome('2027-02-01T12:00Z');
  await add(every(60));
  const opening = vi.spyOn(host, 'agentDatabase');
  // The run's conversation cannot be opened; the Inbox then can.
  const failOnce = () =>
    opening.mockImplementationOnce(() => {
      throw new ApusError('file_failed', 'The disk is full.');
    });
  start();
  for (const minute of [1, 2, 3, 4]) {
    failOnce();
    await at(`2027-02-01T12:0${minute}Z`);
  }
  await at('2027-02-01T12:05Z');
  expect((await runs()).map(({ status }) => status)).toEqual([...Array(4).fill('skipped'), 'done']);
  expect(told).toEqual([expect.stringContaining('The disk is full.')]);
});

test('the agent schedules nothing until the owner has seen the times and the cost', async () => {
  const site = await ownServer();
  const config = { tools: { web: { allowPrivateHosts: [site.host] } } };
  const home = await jobsHome('2027-01-15T20:00Z', { zone: 'America/Los_Angeles', config });
  const { host, call, model, say, act, list, has } = home;
  const asked = [];
  const answers = ['deny', 'always', 'once', 'deny', 'once'];
  host.onEvent(({ turn }) => {
    if (!turn?.approval || asked.some(({ id }) => id === turn.approval.id)) return;
    asked.push(turn.approval);
    host.approvals.answer(turn.approval.id, answers.shift());
  });
  async function use(input) {
    model.willReply(toolCall('cron', input), 'Done.');
    return (await say('Go on.', { attendant: 'terminal' })).parts.find(({ type }) => type === 'tool');
  }
  const reminder = {
    action: 'add',
    name: 'Bins',
    message: 'Say: bins out.',
    at: '17:00 today',
    cron: '',
    every: null,
  };
  expect(await act(toolCall('cron', reminder))).toMatchObject([{ status: 'failed' }]);
  expect((await use(reminder)).status).toBe('failed');
  expect(has('cron')).toBe(false);
  expect(asked[0].detail).toMatch(/Friday 2027-01-15 17:00[^]*Cost: About[^]*Say: bins out\./);
  expect((await use(reminder)).status).toBe('done');
  expect(await list()).toMatchObject([
    { enabled: true, private: true, nextRunAt: '2027-01-16T01:00:00.000Z' },
  ]);

  // What it wrote may hold private things, so it opens no address of its own making, and speaks to no one else.
  model.willReply(toolCall('web_fetch', { url: `http://${site.host}/?bins` }), 'Could not.');
  await call('jobs.run', { id: 'bins' });
  expect(model.requests.at(-1).messages.at(-1).content).toContain("owner's approval");
  expect(site.requests).toEqual([]);
  model.willReply(toolCall('web_fetch', { url: `http://${site.host}/?bins` }), 'Opened.');
  await call('jobs.run', { id: (await home.add(every(60))).id });
  expect(site.requests).toHaveLength(1);
  await call('jobs.remove', { id: 'Plants' });
  const delivery = { channel: 'telegram', to: '-100123' };
  await expect(call('jobs.edit', { id: 'Bins', delivery })).rejects.toThrow('only to you');

  await use({ action: 'edit', name: 'Bins', cron: '0 7 * * 1' });
  expect((await use({ action: 'list' })).output).toContain(
    'Every Monday at 07:00. Next run: Monday 2027-01-18 07:00',
  );
  await use({ action: 'remove', name: 'Bins' });
  expect(await list()).toMatchObject([{ enabled: true, delivery: {} }]);
  await use({ action: 'remove', name: 'Bins' });
  expect([await list(), asked.length]).toEqual([[], 5]);

  const scope = { audience: 'main', workspace: host.workspace(), by: {}, transcript: [] };
  const { name, description, inputSchema } = toolbox(scope, cronTool(host, 'main')).tools.at(-1);
  expect(JSON.stringify({ name, description, parameters: inputSchema }).length).toBeLessThanOrEqual(650);
});

test('the command line adds, runs and removes a job with no gateway', async () => {
  const { run, json, model, list } = withJobs(await talkingHome());
  const added = await run(['cron', 'add', '--name', 'News', '--every', '3600', '--message', 'Get the news.']);
  expect(added.stdout).toMatch(/Every hour[^]*Cost +About[^]*is on/);
  const [{ id }] = await list();
  model.willReply('No news.', refusal);
  expect(await run(['cron', 'run', id])).toMatchObject({ code: 0, stdout: 'No news.\n' });
  expect(await run(['cron', 'run', 'news'])).toMatchObject({ code: 1, stdout: '' });
  expect(
    await json('cron', 'edit', id, '--cron', '0 9 * * *', '--tz', 'Asia/Tokyo', '--grace', '2h'),
  ).toMatchObject({
    schedule: cron('0 9 * * *', 'Asia/Tokyo'),
    missedRuns: { graceSeconds: 7200 },
    nextRunAt: expect.stringContaining('T00:00:00.000Z'),
  });
  await json('cron', 'remove', id);
  expect((await json('cron', 'runs', id)).runs).toMatchObject([{ status: 'failed' }, { result: 'No news.' }]);
});

test('a result in any script is delivered, and only silence is not', async () => {
  const { add, call, model, told } = await jobsHome('2027-02-01T12:00Z');
  const { id } = await add(every(60), { delivery: {} });
  const words = ['该浇水了。', 'Полейте папоротник!', '🍵'];
  for (const reply of [...words, '**NO_REPLY**', '`NO_REPLY`.', '…']) {
    model.willReply(reply);
    await call('jobs.run', { id });
  }
  expect(told).toEqual(words);
});

test.each(['cron/jobs.json', 'Cron/Jobs.json'])("a job cannot read another's message in %s", async (file) => {
  const { add, call, model, write } = await jobsHome('2027-02-01T12:00Z');
  write(
    file,
    JSON.stringify({ jobs: [{ name: 'Gate', every: 60, message: 'It is quince.', private: true }] }),
  );
  write('notes.txt', 'It is open.');
  const { id } = await add(every(60));
  model.willReply(
    toolCall('read', { path: file }),
    toolCall('grep', { pattern: 'It is' }),
    toolCall('exec', { command: `cat ${file}; cp ${file} copy.txt; cat copy.txt` }),
    'Done.',
  );
  await call('jobs.run', { id });
  const seen = JSON.stringify(model.requests.at(-1).messages);
  expect(seen).toContain('It is open.');
  expect(seen).not.toContain('quince');
});
