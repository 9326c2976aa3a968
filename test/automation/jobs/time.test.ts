import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { latestRun, runsAfter, spokenTime } from '../../../src-main/automation/jobs/schedule.ts';
import { cron, eventually, every, jobsHome, timesOf } from './support.ts';

const NEW_YORK = 'America/New_York';

test('a yearly job is planned in its own zone, and is not run early', async () => {
  const { add, start, at, runs } = await jobsHome('2026-07-10T12:00Z');
  expect((await add(cron('0 9 1 1 *', NEW_YORK))).nextRunAt).toBe('2027-01-01T14:00:00.000Z');
  start();
  await at('2027-01-01T13:59:59Z');
  await at('2027-01-01T14:00Z');
  expect(await runs()).toMatchObject([{ status: 'done', startedAt: '2027-01-01T14:00:00.000Z' }]);
});

test.each([
  ['30 1 * * *', '2026-11-01', '11-01T05:30'],
  ['30 2 * * *', '2027-03-14', '03-14T07:00'],
])('%s runs once on %s, when New York changes its clocks', async (expr, day, time) => {
  const { add, start, at, runs } = await jobsHome(`${day}T04:00Z`, { zone: NEW_YORK });
  await add(cron(expr));
  start();
  for (const hour of ['05', '06', '07', '08'])
    for (const minute of ['00', '30']) await at(`${day}T${hour}:${minute}Z`);
  expect(timesOf(await runs())).toEqual([`${time} done`]);
});

test.each([
  ['17:00 today', '2027-01-16T01:00'],
  ['at 17:00 today', '2027-01-16T01:00'],
  ['2027-01-15T17:00', '2027-01-16T01:00'],
  ['2027-01-15 17:00:00-05', '2027-01-15T22:00'],
  ['5 PM', '2027-01-16T01:00'],
  ['9:00', '2027-01-16T17:00'],
  ['tomorrow at 12am', '2027-01-16T08:00'],
  ['in 20 minutes', '2027-01-15T20:20'],
  ['2027-03-14 02:30', '2027-03-14T10:30'],
])('"%s" is read in the zone of the user', (text, expected) => {
  const at = spokenTime(text, 'America/Los_Angeles', Date.parse('2027-01-15T20:00Z'));
  expect(new Date(at).toISOString().slice(0, 16)).toBe(expected);
});

test('a schedule that could never run is refused, and nothing is saved', async () => {
  const { add, has } = await jobsHome('2027-01-15T20:00Z');
  const once = (at) => ({ kind: 'at', at });
  for (const [schedule, cause] of [
    [cron('0 0 30 2 *'), 'names no day'],
    [cron('61 * * * *'), 'not a cron expression'],
    [cron('2030-01-01T00:00:00'), 'not a cron expression'],
    [cron('0 9 * * *', 'Mars/Base'), 'not a time zone'],
    [every(0), 'one second'],
    [once('2027-02-30 10:00'), 'not a time'],
    [once('25:00'), 'not a time'],
    [once('1 today'), 'not a time'],
    [once('in 999999999 weeks'), 'too far'],
    [once('10:00 today'), 'has passed'],
  ])
    await expect(add(schedule)).rejects.toThrow(cause);
  expect(has('cron')).toBe(false);
});

test('after three days asleep there is one catch-up run, and the missed ones are listed', async () => {
  const { add, start, at, runs, list, model } = await jobsHome('2027-02-01T12:00Z');
  await add(cron('0 4 * * *'));
  start();
  await at('2027-02-02T04:00Z');
  // Nothing tells the scheduler that the computer has woken.
  vi.setSystemTime(new Date('2027-02-05T12:00Z'));
  await eventually(async () => timesOf(await runs())).toEqual([
    '02-02T04:00 done',
    '02-03T04:00 missed',
    '02-04T04:00 missed',
    '02-05T04:00 done',
  ]);
  expect(model.requests).toHaveLength(2);
  expect(await list()).toMatchObject([
    { nextRunAt: '2027-02-06T04:00:00.000Z', lastRun: { cause: 'catch-up' } },
  ]);
});

test('a grace time and the skip rule hold across a restart', async () => {
  const { add, start, at, runs, told, model } = await jobsHome('2027-02-01T12:00Z');
  await add(cron('0 16 * * 5'), { name: 'Grace', missedRuns: { graceSeconds: 7200 } });
  await add(cron('0 16 * * 5'), { name: 'Skip', missedRuns: 'skip' });
  vi.setSystemTime(new Date('2027-02-07T10:00Z'));
  start();
  await at('2027-02-07T10:00Z');
  expect(model.requests).toHaveLength(0);
  expect(told).toContainEqual(expect.stringMatching(/"Grace" was skipped.*grace time/));
  await at('2027-02-12T17:59Z');
  await at('2027-02-19T16:00:02Z');
  expect(timesOf(await runs('Grace'))).toEqual([
    '02-05T16:00 skipped',
    '02-12T16:00 done',
    '02-19T16:00 done',
  ]);
  expect(timesOf(await runs('Skip'))).toEqual([
    '02-05T16:00 skipped',
    '02-12T16:00 skipped',
    '02-19T16:00 done',
  ]);
});

test('a year of missed seconds leaves a bounded record, and an interval keeps its beat', async () => {
  const { add, start, at, runs, list } = await jobsHome('2027-02-01T12:00Z');
  await add(cron('* * * * * *'), { name: 'Second' });
  await add(every(3600), { name: 'Hour' });
  start();
  for (const year of [2028, 2029, 2030]) await at(`${year}-02-01T12:20Z`);
  const statuses = Object.groupBy(await runs('Second'), ({ status }) => status);
  expect([statuses.done.length, statuses.missed.length]).toEqual([3, 50]);
  expect((await list())[1].nextRunAt).toBe('2030-02-01T13:00:00.000Z');
});

test('a clock that is set back repeats no run, and one that was far ahead stalls no job', async () => {
  const { add, start, at, runs, list } = await jobsHome('2027-02-01T08:00Z');
  await add(cron('0 9 * * *'));
  start();
  for (const time of ['01T09:00', '01T08:30', '01T09:00', '02T09:00']) await at(`2027-02-${time}Z`);
  expect(timesOf(await runs())).toEqual(['02-01T09:00 done', '02-02T09:00 done']);
  await at('2035-01-01T12:00Z');
  vi.setSystemTime(new Date('2027-02-02T12:00Z'));
  await eventually(async () => (await list())[0].nextRunAt).toBe('2027-02-03T09:00:00.000Z');
});

test('a job follows the user to another zone, unless it names its own', async () => {
  const { add, start, call, host, list } = await jobsHome('2027-02-01T10:00Z');
  await add(cron('0 9 * * *'));
  await add(cron('0 9 * * *', 'UTC'));
  start();
  await call('config.set', { key: 'agents.defaults.userTimezone', value: NEW_YORK });
  host.emit({ type: 'config.changed' });
  await eventually(async () => (await list()).map(({ nextRunAt }) => nextRunAt.slice(5, 16))).toEqual([
    '02-01T14:00',
    '02-02T09:00',
  ]);
});

test('the latest due run is the one that stepping through them all would find', () => {
  const exprs = fc.constantFrom('30 1 * * *', '30 2 * * *', '15 */2 * * *', '0 0 L * *', '0 16 * * 5');
  const zones = fc.constantFrom(NEW_YORK, 'Australia/Lord_Howe', 'America/Santiago', 'Asia/Kathmandu');
  const hours = (max) => fc.nat(max).map((count) => count * 3_600_000);
  fc.assert(
    fc.property(exprs, zones, hours(9000), hours(400), (expr, zone, start, span) => {
      const times = runsAfter(cron(expr), zone, Date.UTC(2026, 0) + start);
      const due = times.next().value;
      let last = due;
      for (const at of times)
        if (at <= due + span) last = at;
        else break;
      expect(latestRun(cron(expr), zone, due, due + span)).toBe(last);
    }),
  );
});
