import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setAsideCopies } from '../../src-main/platform/set-aside.ts';
import { openDatabase } from '../../src-main/platform/sqlite.ts';
import { scratchFolder } from '../support/home.ts';

const first = 'CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES (1)';
const second = "ALTER TABLE notes ADD COLUMN mood TEXT DEFAULT 'calm'";

test('migrations run once and in order, and a newer database is refused untouched', () => {
  const file = join(scratchFolder(), 'test.sqlite');
  openDatabase(file, [first]).close();
  const database = openDatabase(file, [first, second]);
  expect(database.all('SELECT * FROM notes')).toEqual([{ text: '1', mood: 'calm' }]);
  database.close();
  const bytes = readFileSync(file);
  expect(() => openDatabase(file, [first])).toThrow('newer Apus');
  expect(readFileSync(file)).toEqual(bytes);
});

/** The arguments for another process that opens the database as `database`. */
const elsewhere = (file, script, migrations = [first]) => [
  '-e',
  `const database = require('./src-main/platform/sqlite.ts').openDatabase(process.argv[1], ${JSON.stringify(migrations)}); ${script}`,
  file,
];

test('a newer database whose log was never folded in is refused untouched too', () => {
  const file = join(scratchFolder(), 'test.sqlite');
  expect(() =>
    execFileSync(process.execPath, elsewhere(file, "process.kill(process.pid, 'SIGKILL')", [first, second])),
  ).toThrow();
  const bytes = () => [file, `${file}-wal`].map((each) => readFileSync(each));
  const before = bytes();
  expect(() => openDatabase(file, [first])).toThrow('newer Apus');
  expect(bytes()).toEqual(before);
});

test('several processes that meet one damaged database set it aside once, and share the new one', async () => {
  const file = join(scratchFolder(), 'test.sqlite');
  writeFileSync(file, 'rubbish '.repeat(1000));
  const write = () =>
    promisify(execFile)(process.execPath, elsewhere(file, "database.run('INSERT INTO notes VALUES (2)')"));
  const results = await Promise.all([write(), write(), write(), write()]);
  expect(results.filter(({ stderr }) => stderr.includes('was damaged'))).toHaveLength(1);
  expect(setAsideCopies(file).map(({ keptAs }) => readFileSync(keptAs, 'utf8'))).toEqual([
    'rubbish '.repeat(1000),
  ]);
  const database = openDatabase(file, [first]);
  expect(database.all('SELECT * FROM notes')).toHaveLength(5);
  database.close();
});

test.each(['read', 'write'])(
  'damage that a later %s meets: the log is carried over, and other holders move on',
  (kind) => {
    const said = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => said.mockRestore());
    const file = join(scratchFolder(), 'test.sqlite');
    const migrations = [`${first}; CREATE TABLE sound (text TEXT)`];
    openDatabase(file, migrations).close();
    const damaged = readFileSync(file).fill(0xff, 4096, 8192);
    writeFileSync(file, damaged);
    const [finder, holder] = [openDatabase(file, migrations), openDatabase(file, migrations)];
    holder.run("INSERT INTO sound VALUES ('only in the log')");

    if (kind === 'read') expect(finder.all('SELECT * FROM notes')).toEqual([{ text: '1' }]);
    else
      expect(() => finder.transaction(() => finder.run('DELETE FROM notes'))).toThrow(
        /was damaged.*try again/,
      );
    finder.run("INSERT INTO sound VALUES ('finder')");
    holder.run("INSERT INTO sound VALUES ('holder')");
    holder.close();
    expect(finder.all('SELECT * FROM sound')).toEqual(
      ['only in the log', 'finder', 'holder'].map((text) => ({ text })),
    );
    finder.close();
    const [{ keptAs }, ...others] = setAsideCopies(file);
    expect([others, readFileSync(keptAs).equals(damaged)]).toEqual([[], true]);
    expect(readFileSync(`${keptAs}-wal`).includes('only in the log')).toBe(true);
  },
);

test('a database that is deleted while open is made anew, and its holder loses no later write', () => {
  const file = join(scratchFolder(), 'test.sqlite');
  const holder = openDatabase(file, [first]);
  holder.run('INSERT INTO notes VALUES (2)');
  rmSync(file);
  execFileSync(process.execPath, elsewhere(file, "database.run('INSERT INTO notes VALUES (3)')"));
  holder.run('INSERT INTO notes VALUES (4)');
  expect(holder.all('SELECT * FROM notes').map(({ text }) => text)).toEqual(['1', '3', '4']);
  holder.close();
});

test('a salvage that fails carries nothing over, and does not keep the database from opening', () => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  const file = join(scratchFolder(), 'test.sqlite');
  openDatabase(file, [first]).close();
  writeFileSync(file, readFileSync(file).fill(0xff, 4096, 8192));
  const database = openDatabase(file, [first], { mend: (to) => to.exec('SELECT nothing') });
  expect(database.all('SELECT * FROM notes')).toEqual([{ text: '1' }]);
  expect(said).toHaveBeenCalledWith(expect.stringContaining('Lost with it'));
  database.close();
});
