import { expect, test, vi } from 'vitest';
import { claimDue } from '../../../src-main/automation/jobs/due.ts';
import { cron, eventually, jobsHome } from './support.ts';

const DUE = '2027-02-01T13:00Z';
const count = (runs, status) => runs.filter((run) => run.status === status).length;

test('all that are due start at once, and those that wait for room outlast a stop', async () => {
  const config = { budget: { background: { dailyTokens: null } } };
  const { write, call, start, at, model, runs } = await jobsHome('2027-02-01T12:00Z', { config });
  const jobs = Array.from({ length: 104 }, (_, n) => ({ id: `j${n}`, at: DUE, message: `Task ${n}.` }));
  write('cron/jobs.json', JSON.stringify({ jobs }));
  for (const { id } of jobs) await call('jobs.enable', { id });
  const held = Promise.withResolvers();
  model.willReply(...Array(100).fill(() => held.promise));
  const stop = start();
  vi.setSystemTime(new Date(DUE));
  await eventually(() => model.requests.length).toBe(100);
  const started = await runs();
  expect(started.filter(({ startedAt }) => startedAt)).toHaveLength(104);

  await call('jobs.remove', { id: started.at(-1).jobId });
  await stop();
  held.resolve('Too late.');
  start();
  await at('2027-02-01T13:05Z');
  const ended = await runs();
  expect(['interrupted', 'skipped', 'done'].map((status) => count(ended, status))).toEqual([100, 1, 3]);
  const asked = model.requests.map(({ messages }) => /Task \d+/.exec(messages.at(-1).content)[0]);
  expect([asked.length, new Set(asked).size]).toEqual([103, 103]);
});

test("a run that was claimed just before a crash goes by its job's rule, and is not lost", async () => {
  const { add, host, start, at, runs, model } = await jobsHome('2027-02-01T12:00Z');
  const late = await add({ kind: 'at', at: DUE });
  const strict = await add(cron('0 13 * * *'), { missedRuns: 'skip' });
  const now = Date.parse(DUE);
  claimDue(host.workspace(), { now, noticedAt: now, watchingSince: 0 }, 10);
  expect(await runs()).toMatchObject([{ status: 'missed' }, { status: 'missed' }]);
  vi.setSystemTime(new Date('2027-02-01T13:05Z'));
  start();
  await eventually(() => model.requests.length).toBe(1);
  await at('2027-02-01T13:05Z');
  expect(await runs(late.id)).toMatchObject([{ status: 'done', cause: 'catch-up' }]);
  expect(await runs(strict.id)).toMatchObject([{ status: 'skipped' }]);
});
