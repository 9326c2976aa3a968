import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { startJobs } from '../../../src-main/api/services/jobs.ts';
import { setClock, talkingHome } from '../../support/home.ts';

export const cron = (expr, tz) => ({ kind: 'cron', expr, tz });
export const every = (seconds) => ({ kind: 'every', everyMs: seconds * 1000 });

/** Like `expect.poll`, which would move the injected clock on as it waits. */
export function eventually(read) {
  const until = (matcher) => async (expected) => {
    for (const end = performance.now() + 20_000; ; await sleep(10)) {
      try {
        return expect(await read())[matcher](expected);
      } catch (error) {
        if (performance.now() > end) throw error;
      }
    }
  };
  return { toBe: until('toBe'), toEqual: until('toEqual'), toContain: until('toContain') };
}

/** The calls that tests of jobs make of any home. */
export function withJobs(apus) {
  const { host, call } = apus;
  const told = [];
  host.onEvent((event) => event.type === 'owner.told' && told.push(event.text));
  const list = async () => (await call('jobs.list', {})).jobs;
  const runs = async (id) => (await call('jobs.runs', { id, limit: 1000 })).runs.reverse();
  return {
    ...apus,
    told,
    list,
    runs,
    add: (schedule, more) =>
      call('jobs.add', { name: 'Plants', message: 'Water the ferns.', schedule, ...more }),
    start() {
      const stop = startJobs(host);
      onTestFinished(stop);
      return stop;
    },
    /** Sets the clock, and waits until all that is due by then has been dealt with. */
    async at(time) {
      vi.setSystemTime(new Date(time));
      await call('jobs.refresh', {});
      const isBusy = ({ nextRunAt, lastRun }) =>
        Date.parse(nextRunAt) <= Date.now() || lastRun?.status === 'running';
      await eventually(async () => (await list()).some(isBusy)).toBe(false);
    },
  };
}

export async function jobsHome(now, { zone = 'UTC', ...options } = {}) {
  setClock(now);
  return withJobs(await talkingHome({ settings: { userTimezone: zone }, ...options }));
}

export const timesOf = (runs) => runs.map(({ dueAt, status }) => `${dueAt.slice(5, 16)} ${status}`);
