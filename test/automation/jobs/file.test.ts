import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { firstDueAt } from '../../../src-main/automation/jobs/state.ts';
import { emptyHome, gitIn, readyHome, scratchFolder, writeFile } from '../../support/home.ts';
import { twoMachines } from '../../support/two-machines.ts';
import { cron, eventually, every, jobsHome, withJobs } from './support.ts';

const FILE = 'cron/jobs.json';
const BY_HAND = `// Mine 🌿
{
  version: 1,
  jobs: [
    {
      name: 'Ferns', // the big ones
      colour: 'green',
      schedule: { kind: 'cron', expr: '30 7 * * 1', tz: null },
      payload: { kind: 'agent_turn', message: 'Water them', deliver: true, channel: 'last' },
      enabled: false,
    },
    { id: 'bad', name: 'Bad', schedule: { kind: 'cron', expr: 'daily' }, message: 'x' },
    7,
  ],
}
`;

test.each([
  ['UTF-8 with a BOM and CRLF', 'utf8'],
  ['UTF-16', 'utf16le'],
])('a file written by hand in %s keeps all but what is changed', async (_, encoding) => {
  const { write, path, call, add, list } = withJobs(await readyHome());
  const encoded = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding);
  write('Cron/Jobs.json', encoded(BY_HAND));
  const { jobs, problems } = await call('jobs.list', {});
  expect(jobs).toMatchObject([
    { name: 'Ferns', enabled: false, when: 'Every Monday at 07:30', delivery: {} },
  ]);
  expect(problems).toMatchObject([
    { name: 'Bad', line: 12, message: expect.stringContaining('"daily"') },
    { line: 13 },
  ]);
  await expect(call('jobs.enable', { id: 'bad' })).rejects.toThrow('line 12');

  await call('jobs.remove', { id: (await add(every(60))).id });
  await call('jobs.enable', { id: 'ferns' });
  expect(readFileSync(path('Cron/Jobs.json'))).toEqual(
    encoded(BY_HAND.replace('enabled: false', 'enabled: true')),
  );
  await call('jobs.edit', { id: 'ferns', name: 'Palms', message: 'Mist them', delivery: null });
  await call('jobs.remove', { id: 'bad' });
  const [palms] = await list();
  expect(palms).toMatchObject({ id: jobs[0].id, name: 'Palms', message: 'Mist them', enabled: true });
  expect(palms.delivery).toBeUndefined();
  expect(readFileSync(path('Cron/Jobs.json'), encoding)).toMatch(
    /Mine 🌿[^]*the big ones[^]*colour: 'green'/,
  );
});

test('a broken file is never overwritten, and its jobs run as they were', async () => {
  const { add, start, at, call, read, write, told, runs, list } = await jobsHome('2027-02-01T12:00Z');
  const { id } = await add(every(60));
  const good = read(FILE);
  const broken = good.replace('"name"', '"name');
  write(FILE, broken);
  start();
  await at('2027-02-01T12:01Z');
  expect(await runs()).toMatchObject([{ status: 'done' }]);
  expect(told).toEqual([expect.stringContaining('cannot be read: line')]);
  for (const change of [
    () => add(every(5)),
    () => call('jobs.remove', { id }),
    () => call('jobs.edit', { id, name: 'x' }),
  ])
    await expect(change()).rejects.toThrow('Mend it first');
  expect(read(FILE)).toBe(broken);

  write(FILE, good.replace('60000', '"soon"'));
  await at('2027-02-01T12:02Z');
  expect([await list(), (await runs()).length]).toEqual([[], 1]);
  write(FILE, good);
  await at('2027-02-01T12:02:30Z');
  expect(await list()).toMatchObject([
    { nextRunAt: '2027-02-01T12:03:00.000Z', lastRun: { cause: 'catch-up' } },
  ]);
});

test('an edit by hand takes effect at once, and a job added by hand waits', async () => {
  const { add, start, at, call, read, write, model, list, host, told } = await jobsHome('2027-02-01T12:00Z');
  await add(cron('0 9 * * *'));
  await call('backup.now', {});
  start();
  await at('2027-02-01T12:00Z');
  const { jobs } = JSON.parse(read(FILE).replace('0 9', '5 12').replace('ferns', 'palms'));
  let isHeard = false;
  host.onEvent(({ type }) => (isHeard ||= type === 'jobs.changed'));
  write(FILE, JSON.stringify({ jobs: [...jobs, { ...jobs[0], id: 'copy', enabled: true }] }));
  await eventually(() => isHeard).toBe(true);
  await at('2027-02-01T12:05Z');
  expect(model.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
    expect.stringContaining('palms'),
  ]);
  expect(await list()).toMatchObject([
    { enabled: true },
    { enabled: false, reason: expect.stringContaining('by editing') },
  ]);
  expect(told).toEqual([expect.stringContaining('apus cron enable copy')]);
  write(FILE, JSON.stringify({ jobs: [{ ...jobs[0], enabled: false }] }));
  expect(await list()).toMatchObject([{ enabled: false }]);
});

test('a job that arrives or changes by sync is paused on that machine, and no other is', async () => {
  const machines = await twoMachines();
  const [a, b] = [withJobs(machines.a), withJobs(machines.b)];
  await a.add(every(60));
  await a.add(every(60), { name: 'Other' });
  await machines.syncBoth();
  const arrived = { enabled: false, nextRunAt: null, reason: expect.stringContaining('added by sync') };
  expect(await b.list()).toMatchObject([arrived, arrived]);
  await b.call('jobs.edit', { id: 'Plants', message: 'Something else.' });
  await b.sync();
  await a.sync();
  expect(await a.list()).toMatchObject([{ enabled: false, message: 'Something else.' }, { enabled: true }]);
  expect(a.told).toEqual([expect.stringMatching(/"Plants" is paused. It was changed by sync/)]);
  await a.call('jobs.enable', { id: 'Plants' });
  a.write(FILE, a.read(FILE).replace('Something else', 'By hand'));
  expect(await a.list()).toMatchObject([{ enabled: true, message: 'By hand.' }, { enabled: true }]);
});

test('a change by git pull pauses a job, even after a later backup, and a hand edit after it does not', async () => {
  const { add, call, git, folder, list, read, write } = withJobs(await readyHome());
  await add(every(60));
  await add(every(60), { name: 'Other', message: 'Feed the cat.' });
  await call('backup.now', {});
  const clone = join(scratchFolder(), 'clone');
  git('clone', folder, clone);
  writeFile(join(clone, FILE), read(FILE).replace('ferns', 'palms'));
  gitIn(clone)('commit', '-am', 'Change a job');
  git('pull', '--ff-only', clone);
  write(FILE, read(FILE).replace('cat', 'dog'));
  await call('backup.now', {});
  expect(await list()).toMatchObject([
    { enabled: false, reason: expect.stringContaining('changed by git') },
    { enabled: true, message: 'Feed the dog.' },
  ]);
  await call('jobs.enable', { id: 'Plants' });
  write(FILE, read(FILE).replace('palms', 'roses'));
  expect(await list()).toMatchObject([{ enabled: true }, { enabled: true }]);
});

test('the file is still watched after its folder has gone and come back', async () => {
  const { add, start, at, read, write, remove, model, host } = await jobsHome('2027-02-01T12:00Z');
  await add(every(60));
  start();
  await at('2027-02-01T12:01Z');
  const text = read(FILE);
  remove('cron');
  await at('2027-02-01T12:02Z');
  await eventually(() => firstDueAt(host.workspace())).toBe(undefined);
  write(FILE, text);
  await eventually(() => model.requests.length).toBe(2);
});

test('a restored job is paused', async () => {
  const old = withJobs(await readyHome());
  await old.add(every(60));
  const file = join(scratchFolder(), 'agent.tar.gz');
  await old.call('moving.export', { file });
  const { call, list } = withJobs(emptyHome());
  await call('moving.restore', { source: file });
  expect(await list()).toMatchObject([
    { name: 'Plants', enabled: false, reason: expect.stringContaining('added') },
  ]);
});

test('a key is kept out of the file, and a name that two jobs share picks neither', async () => {
  const { add, call } = withJobs(await readyHome());
  const key = ['sk', 'ant', 'api03', 'Zq8x'.repeat(23) + 'aAA'].join('-');
  await expect(add(every(60), { message: `Use ${key}` })).rejects.toThrow('key');
  const ids = [(await add(every(60))).id, (await add(every(60))).id];
  await expect(call('jobs.remove', { id: 'plants' })).rejects.toThrow(ids[1]);
});

test('an edit of a job in the short form leaves no old zone, time or message behind', async () => {
  const { call, write, read, list } = withJobs(await readyHome());
  write('cron/jobs.json', '{ jobs: [{ id: "a", cron: "0 7 * * *", tz: "Asia/Tokyo", prompt: "Old." }] }');
  await call('jobs.edit', { id: 'a', schedule: cron('0 8 * * *'), message: 'New.' });
  expect((await list())[0].schedule).toEqual(cron('0 8 * * *'));
  expect(read('cron/jobs.json')).toBe(
    '{ jobs: [{ id: "a", prompt: "New.", schedule: { kind: "cron", expr: "0 8 * * *" } }] }',
  );
});
