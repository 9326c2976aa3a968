import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startLosses } from '../../src-main/api/services/losses.ts';
import { setAsideCopies } from '../../src-main/platform/set-aside.ts';
import { readyHome, talkingHome } from '../support/home.ts';
import { fingerprint, idsOf } from './support.ts';

beforeEach(() => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => said.mockRestore();
});

const RUBBISH = 'rubbish '.repeat(1000);

test('doctor names a damaged database and leaves it; Apus then carries on with no ritual and no seeding', async () => {
  const apus = await talkingHome();
  const file = apus.host.paths.database;
  apus.write('BOOTSTRAP.md', 'Left over');
  for (const name of ['SOUL.md', 'USER.md']) apus.remove(name);
  await apus.host.close();
  fs.writeFileSync(file, RUBBISH);
  expect(await idsOf(apus)).toContain('storage.database-damaged');
  expect(setAsideCopies(file)).toEqual([]);

  apus.model.willReply('Hello.');
  expect(await apus.say('Hi')).toMatchObject({ status: 'done' });
  expect(console.error).toHaveBeenCalledWith(expect.stringContaining('Lost with it are the history'));
  expect(setAsideCopies(file).map(({ keptAs }) => fs.readFileSync(keptAs, 'utf8'))).toEqual([RUBBISH]);
  expect(await apus.call('agents.status', {})).toMatchObject({ stage: 'ready' });
  expect([apus.has('SOUL.md'), apus.has('USER.md'), apus.model.lastPrompt().includes('Left over')]).toEqual([
    false,
    false,
    false,
  ]);
  apus.append('AGENTS.md', 'An outside edit\n');
  expect(await idsOf(apus)).toEqual(
    expect.arrayContaining(['workspace.integrity', 'storage.database-set-aside']),
  );

  const told = [];
  apus.host.onEvent((event) => event.type === 'owner.told' && told.push(event.text));
  onTestFinished(startLosses(apus.host));
  await expect.poll(() => told).toEqual([expect.stringContaining('was damaged')]);
});

test('with the database lost and the folder on an absent disk, nothing is seeded in its place', async () => {
  const apus = await talkingHome();
  apus.model.willReply('Hello.');
  await apus.say('Hi');
  await apus.host.close();
  fs.writeFileSync(apus.host.paths.database, RUBBISH);
  fs.rmSync(apus.folder, { recursive: true });
  await expect(apus.say('Hi')).rejects.toMatchObject({ code: 'workspace_missing' });
  expect(fs.existsSync(apus.folder)).toBe(false);
});

test('damage deep in a database is found, and --fix sets it aside', async () => {
  const apus = await readyHome();
  const file = apus.host.paths.database;
  const { rootpage } = apus.host
    .stateDatabase()
    .get("SELECT rootpage FROM sqlite_schema WHERE name = 'workspaces'");
  await apus.host.close();
  fs.writeFileSync(file, fs.readFileSync(file).fill(0xff, (rootpage - 1) * 4096, rootpage * 4096));
  expect(await idsOf(apus)).toContain('storage.database-damaged');
  await apus.call('doctor.fix', {});
  expect(await idsOf(apus)).toEqual(['storage.database-set-aside']);
});

test('a database from a newer release is refused by every command, with its bytes untouched', async () => {
  const apus = await readyHome();
  apus.host.stateDatabase().run('PRAGMA user_version = 99');
  await apus.host.close();
  const before = fingerprint(dirname(apus.host.paths.database));
  await expect(apus.call('history.list', {})).rejects.toThrow('newer Apus');
  expect(await idsOf(apus)).toEqual(['storage.database-newer']);
  expect(fingerprint(dirname(apus.host.paths.database))).toEqual(before);
});
