import { expect, test } from 'vitest';
import { askModel } from '../../src-main/api/ask-model.ts';
import { runUnattended } from '../../src-main/api/unattended.ts';
import { forecastOf } from '../../src-main/automation/spend/forecast.ts';
import { setClock, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

const costing = (reply, tokens = 1000) => ({
  ...(typeof reply === 'string' ? { content: reply } : reply),
  usage: { prompt_tokens: tokens - 100, completion_tokens: 100, total_tokens: tokens },
});
const provider = { models: [{ id: 'test', cost: { input: 10, output: 50 } }] };
const job = { kind: 'job', jobId: 'news', name: 'Morning news', text: 'Get the news.' };

async function spendingHome(options) {
  const apus = await talkingHome(options);
  const told = [];
  apus.host.onEvent((event) => event.type === 'owner.told' && told.push(event.text));
  return { ...apus, told, runJob: (more) => runUnattended(apus.host, 'main', { ...job, ...more }) };
}

test("spend is kept by the user's day and by job, with subagents and plain requests", async () => {
  setClock('2026-05-09T17:30:00Z');
  const { host, call, model, say, runJob } = await spendingHome({
    provider,
    settings: { userTimezone: 'Asia/Tokyo' },
  });
  model.willReply(
    ...['Hi.', toolCall('spawn', { task: 'Look.' }), 'Found.', 'The news.', 'Facts.'].map((each) =>
      costing(each),
    ),
  );
  await say('Hello');
  expect(await runJob()).toMatchObject({ status: 'done', text: 'The news.' });
  const question = { system: 'Extract.', text: 'x', signal: new AbortController().signal };
  expect((await askModel(host, 'main', { kind: 'facts' }, question)).text).toBe('Facts.');

  const { days, sources, rows, total } = await call('spend.report', { days: 2, withRows: true });
  expect(rows).toContainEqual(
    expect.objectContaining({ day: '2026-05-10', agentId: 'main', jobId: 'news', tokens: 3000 }),
  );
  expect(days).toMatchObject([
    { day: '2026-05-09', tokens: 0 },
    { day: '2026-05-10', tokens: 5000, backgroundTokens: 4000 },
  ]);
  expect(sources.map(({ name, runs, tokens }) => [name, runs, tokens])).toEqual([
    ['Morning news', 1, 3000],
    ['Chats', 1, 1000],
    ['Learning facts', 1, 1000],
  ]);
  expect(total.costUsd).toBeCloseTo(0.07);
  expect(host.workspace('main').database.get('PRAGMA synchronous')).toEqual({ synchronous: 2 });
});

test('what a provider does not count is estimated, and an unknown price is not zero', async () => {
  const { call, model, say } = await spendingHome();
  model.willReply({ content: 'Hi.', usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 } });
  await say('word '.repeat(4000));
  const { total } = await call('spend.report', {});
  expect(total.tokens).toBeGreaterThan(5000);
  expect(total).toMatchObject({
    estimatedTokens: total.tokens,
    unpricedTokens: total.tokens,
    costUsd: undefined,
  });
});

test('the default cap stops a run in its middle, tells the owner once a day, and leaves chats alone', async () => {
  setClock('2026-05-09T12:00:00Z');
  const settings = { userTimezone: 'UTC', model: { primary: 'mock/test', fallbacks: ['mock/other'] } };
  const { model, say, told, runJob } = await spendingHome({
    provider: { models: [{ id: 'test', contextWindow: 9e6 }] },
    settings,
  });
  model.willReply(costing(toolCall('list', {}), 1_000_000));
  expect(await runJob()).toMatchObject({ status: 'failed', failure: { code: 'over_budget' } });
  expect(await runJob()).toMatchObject({
    status: 'failed',
    text: '',
    failure: { code: 'over_budget', message: told[0] },
  });
  expect(model.requests).toHaveLength(1);
  expect(told).toEqual([expect.stringContaining('daily cap of 1,000,000 tokens')]);
  expect((await say('Hello')).status).toBe('done');
  setClock('2026-05-10T00:00:00Z');
  expect((await runJob()).status).toBe('done');
});

test('an overall cap in dollars stops chats too, until it is lifted', async () => {
  const { call, model, say } = await spendingHome({ provider });
  await call('spend.setCap', { cap: 'overall', dailyUsd: 0.01 });
  model.willReply(costing('Hi.'));
  await say('Hello');
  await expect(say('Again')).rejects.toMatchObject({
    code: 'over_budget',
    message: expect.stringContaining('$0.01'),
  });
  await expect(call('spend.setCap', { cap: 'overall', dailyUsd: -1 })).rejects.toThrow('a number from 0');
  await call('spend.setCap', { cap: 'overall', dailyUsd: null });
  expect((await say('Again')).status).toBe('done');
});

test('runs that start together cannot all slip under the cap', async () => {
  const { model, runJob } = await spendingHome({ config: { budget: { background: { dailyTokens: 100 } } } });
  model.willReply(costing('One.'));
  const outcomes = await Promise.all([runJob(), runJob(), runJob()]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['done', 'failed', 'failed']);
  expect(model.requests).toHaveLength(1);
});

test('a forecast goes by the prompt at first, and then by what was spent', async () => {
  const { host, model, runJob } = await spendingHome({ provider });
  const forecast = (more) => forecastOf(host.workspace('main'), { ...job, runsPerDay: 24, ...more });
  expect(await forecast()).toMatchObject({ isMeasured: false, exceedsCap: false });
  expect((await forecast({ withMainPrompt: true })).tokensPerRun).toBeGreaterThan(
    (await forecast()).tokensPerRun,
  );
  model.willReply(costing('Done.'));
  await runJob();
  expect((await forecast()).words).toBe(
    'About 24,000 tokens ($0.34) a day, in 24 runs. That is about $10.08 a month.',
  );
  expect((await forecast({ runsPerDay: 1440 })).exceedsCap).toBe(true);
});

test("a job gets the owner's prompt only if it asks, and then may not send it out in an address", async () => {
  const { model, write, runJob } = await spendingHome();
  write('MEMORY.md', '- The marker is quince.\n');
  await runJob();
  expect(JSON.stringify(model.requests)).not.toContain('quince');
  model.willReply(
    toolCall('web_fetch', { url: 'https://example.invalid/quince' }),
    toolCall('read', { path: 'MEMORY.md' }),
  );
  const { turn } = await runJob({ withMainPrompt: true });
  expect(model.lastPrompt()).toContain('quince');
  expect(turn.parts.map(({ output }) => output).slice(0, 2)).toEqual([
    expect.stringContaining('Denied'),
    expect.stringContaining('private'),
  ]);
});

test("no caller can speak in a run's conversation, and old ones are dropped", async () => {
  const { host, say, runJob } = await spendingHome();
  const { sessionKey } = await runJob();
  for (const key of [sessionKey, 'background:heartbeat/1'])
    await expect(say('Hello', { sessionKey: key })).rejects.toMatchObject({ code: 'invalid_input' });
  await say('Hello');
  for (let count = 0; count < 30; count++) await runJob();
  const keys = host
    .agentDatabase('main')
    .all('SELECT key FROM conversations')
    .map(({ key }) => key);
  expect(keys).toHaveLength(21);
  expect(keys).toContain('main');
  expect(keys).not.toContain(sessionKey);
});

test('a report over many days adds each job up under its latest name', async () => {
  const { call, model, runJob } = await spendingHome({ settings: { userTimezone: 'UTC' } });
  for (const day of ['01', '02', '20']) {
    setClock(`2026-05-${day}T12:00:00Z`);
    model.willReply(costing('The news.'));
    await runJob({ name: `News of the ${day}` });
  }
  const { sources, rows } = await call('spend.report', { days: 19, withRows: true });
  expect(sources).toMatchObject([{ name: 'News of the 20', runs: 2, tokens: 2000 }]);
  expect(rows.map(({ tokens }) => tokens)).toEqual([1000, 1000]);
});

test('many runs at once pass the cap by one request at most, and none is refused below it', async () => {
  const config = { budget: { background: { dailyTokens: 10_000 } } };
  const { call, model, runJob } = await spendingHome({ config });
  model.willReply(...Array(40).fill(costing('Done.', 1500)));
  const outcomes = await Promise.all(Array.from({ length: 40 }, (_, n) => runJob({ jobId: `j${n}` })));
  expect((await call('spend.report', {})).total.tokens).toBe(10_500);
  expect(outcomes.filter(({ failure }) => failure?.code === 'over_budget')).toHaveLength(33);
});
