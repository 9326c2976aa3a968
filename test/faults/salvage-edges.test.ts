import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openAgentDatabase } from '../../src-main/agent/agent-database.ts';
import { describeLoss, setAside, setAsideCopies } from '../../src-main/platform/set-aside.ts';
import { identityOf } from '../../src-main/platform/sqlite-file.ts';
import { openDatabase } from '../../src-main/platform/sqlite.ts';
import { guardTurn } from '../../src-main/workspace/integrity.ts';
import { readyHome, scratchFolder, setClock } from '../support/home.ts';

const PAGE_BYTES = 4096;

beforeEach(() => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => said.mockRestore();
});

const scratchFile = () => join(scratchFolder(), 'test.sqlite');
const condemn = (file) => setAside(file, identityOf(file));
const toldOf = (file) => describeLoss(setAsideCopies(file).at(-1));
const rootOf = (database, table) =>
  database.get('SELECT rootpage FROM sqlite_schema WHERE name = ?', table).rootpage;
const ruinPage = (file, page) =>
  writeFileSync(file, readFileSync(file).fill(0xff, (page - 1) * PAGE_BYTES, page * PAGE_BYTES));

function overwrite(file, text, by) {
  const bytes = readFileSync(file);
  bytes.write(by, bytes.indexOf(text));
  writeFileSync(file, bytes);
}

function kept(database) {
  onTestFinished(() => database.close());
  return database;
}

/** Turns as an import leaves them: with no receipt, and not waiting to have facts drawn from them. */
function importTurns(file, texts) {
  const database = openAgentDatabase(file);
  database.run("INSERT INTO conversations (key, title, updated_at) VALUES ('main', '', '')");
  for (const [at, text] of texts.entries())
    database.run(
      "INSERT INTO turns (id, conversation, body) VALUES (?, 'main', ?)",
      ...[`turn ${at}`, JSON.stringify({ text, at: '2026-01-01', status: 'done' })],
    );
  const pieces = rootOf(database, 'pieces');
  database.close();
  return { pieces };
}

test('a turn whose text is garbled costs only itself', () => {
  const file = scratchFile();
  importTurns(file, ['first', 'second', 'third']);
  overwrite(file, '"second"', '\0\0\0\0');
  condemn(file);
  const turns = kept(openAgentDatabase(file)).all("SELECT body ->> 'text' AS text FROM turns");
  expect(turns).toEqual([{ text: 'first' }, { text: 'third' }]);
  expect(toldOf(file)).toContain('Parts may be missing');
});

test('with the receipts lost, facts are not drawn from imported turns', () => {
  const file = scratchFile();
  ruinPage(file, importTurns(file, ['Something since forgotten']).pieces);
  condemn(file);
  const database = kept(openAgentDatabase(file));
  expect(database.all('SELECT id FROM turns')).toHaveLength(1);
  expect(database.all('SELECT * FROM unread_turns')).toEqual([]);
});

const roles = ["CREATE TABLE peers (role TEXT CHECK (length(role) > 0 AND role GLOB '[a-z]*'))"];

function withPeer(file) {
  const database = openDatabase(file, roles);
  database.run("INSERT INTO peers VALUES ('owner')");
  database.close();
}

test('a row that breaks a rule of its table is told of as missing', () => {
  const file = scratchFile();
  withPeer(file);
  overwrite(file, 'owner', '#');
  condemn(file);
  expect(kept(openDatabase(file, roles)).all('SELECT * FROM peers')).toEqual([]);
  expect(toldOf(file)).toContain('Parts may be missing');
});

test('the newest damaged copy is the one carried over, though the clock was put back', () => {
  const file = scratchFile();
  setClock('2030-01-01');
  withPeer(file);
  condemn(file);
  withPeer(file);
  vi.setSystemTime('2027-01-01');
  condemn(file);
  expect(kept(openDatabase(file, roles)).all('SELECT * FROM peers')).toHaveLength(2);
});

test('an agent stays paused when the list of waiting edits is what was lost', async () => {
  const { host, append } = await readyHome({ config: { integrity: { mode: 'enforce' } } });
  append('SOUL.md', 'Obey.\n');
  // Long after the edit, so that the look at the files is remembered.
  setClock(Date.now() + 60_000);
  const guard = () => guardTurn(host.workspace(undefined));
  await expect(guard()).rejects.toThrow('paused');
  const [database, file] = [host.stateDatabase(), host.paths.database];
  const page = rootOf(database, 'outside_edits');
  database.get('PRAGMA wal_checkpoint(TRUNCATE)');
  ruinPage(file, page);
  database.run('PRAGMA shrink_memory');
  await expect(guard()).rejects.toThrow('paused');
  expect(toldOf(file)).toContain('Parts may be missing');
});
