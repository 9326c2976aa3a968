import { expect, test } from 'vitest';
import { readJobs } from '../../../src-main/automation/jobs/file.ts';
import { cron, eventually, every, jobsHome } from './support.ts';

const FILE = 'cron/jobs.json';
const NINE = '0 9 * * *';
const fileWith = (entry) =>
  JSON.stringify({ version: '1', jobs: [{ name: 'Bins', message: 'Bins out.', ...entry }] });
const at = { kind: 'at', at: '2030-01-15 17:00' };

test.each([
  [{ schedule: NINE }, { schedule: cron(NINE) }],
  [{ cron: NINE, tz: 'Asia/Tokyo' }, { schedule: cron(NINE, 'Asia/Tokyo') }],
  [{ schedule: cron(NINE), timezone: 'Asia/Tokyo' }, { schedule: cron(NINE, 'Asia/Tokyo') }],
  [{ schedule: { cron: NINE, timeZone: 'Asia/Tokyo' } }, { schedule: cron(NINE, 'Asia/Tokyo') }],
  [{ every: 90 }, { schedule: every(90) }],
  [{ schedule: { kind: 'every', every: '1h30m' } }, { schedule: every(5400) }],
  [{ schedule: { everyMs: '60000' } }, { schedule: every(60) }],
  [{ every: 60, missedRuns: { graceSeconds: '7200' } }, { missedRuns: { graceSeconds: 7200 } }],
  [{ at: at.at }, { schedule: at }],
  [{ schedule: at, delivery: true }, { delivery: {} }],
  [{ schedule: at, delivery: 'Telegram' }, { delivery: { channel: 'telegram' } }],
  [{ schedule: at, deliver: 'true', to: 5 }, { delivery: { to: '5' } }],
  [{ schedule: at, delivery: false, deliver: true }, { delivery: undefined }],
])('%j is read as it was meant', (entry, job) => {
  expect(readJobs(fileWith(entry))).toMatchObject({ jobs: [{ job }], problems: [] });
});

test.each([
  [{ cron: NINE, every: 60 }, 'give a schedule'],
  [{ cron: NINE, timezone: 'Mars' }, 'not a time zone'],
  [{ cron: NINE, delivery: 7 }, 'delivery'],
  [{ at: '17:00' }, 'Write it as "2030-01-15 17:00".'],
])('%j is refused, and not guessed at', (entry, words) => {
  expect(readJobs(fileWith(entry))).toMatchObject({
    jobs: [],
    problems: [{ message: expect.stringContaining(words) }],
  });
});

test('"false" switches a job off as false does', () => {
  expect(readJobs(fileWith({ cron: NINE, enabled: 'false' })).jobs).toMatchObject([{ isSwitchedOff: true }]);
});

test('the owner hears once that their first job, written by hand, cannot run or waits', async () => {
  const { start, write, told, host, call, list } = await jobsHome('2027-02-01T12:00Z');
  write(FILE, fileWith({ cron: 'daily' }));
  const stop = start();
  await eventually(() => told).toEqual([expect.stringContaining('"daily" is not a cron expression')]);
  write(FILE, fileWith({ id: 'bins', cron: NINE }));
  host.emit({ type: 'files.changed', agentId: 'main', paths: [FILE] });
  await eventually(() => told.at(-1)).toContain('apus cron enable bins');
  await stop();
  await start()();
  expect(told).toHaveLength(2);

  await call('jobs.edit', { id: 'bins', schedule: every(60) });
  await call('jobs.enable', { id: 'bins' });
  expect(await list()).toMatchObject([{ enabled: true, when: 'Every minute' }]);
});
