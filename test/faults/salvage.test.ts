import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SEED } from './scale.ts';
import { homeWithModel } from './model.ts';

const PAGE = 4096;
const TURNS = 24;

async function livedInHome() {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  const apus = await homeWithModel(() => 'Hello.');
  for (let at = 0; at < TURNS; at++) {
    await apus.call('chat.send', {
      sessionKey: `talk${at % 2}`,
      text: `walrus${at} ${'and so on '.repeat(100)}`,
    });
    await apus.call('agents.files.set', { name: 'MEMORY.md', content: `- Version ${at}\n` });
  }
  return { ...apus, said };
}

const pagesOf = (database, name, type = 'leaf') =>
  database.all('SELECT pageno, ncell FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path', name, type);

function ruin(file, pages) {
  const bytes = readFileSync(file);
  for (const { pageno } of pages) bytes.fill(0xff, (pageno - 1) * PAGE, pageno * PAGE);
  writeFileSync(file, bytes);
}

async function turnsIn({ call }) {
  const texts = [];
  for (const { key } of (await call('sessions.list', {})).sessions)
    texts.push(
      ...(await call('sessions.get', { sessionKey: key, limit: 1000 })).turns.map(({ text }) => text),
    );
  return texts.filter((text) => text.startsWith('walrus'));
}

test('ruined pages of turns cost only the turns on them', async () => {
  const apus = await livedInHome();
  const pages = pagesOf(apus.host.agentDatabase('main'), 'turns');
  const ruined = [pages[0], pages[3], pages[4], pages.at(-1)];
  await apus.host.close();
  ruin(apus.host.paths.agentDatabase('main'), ruined);
  await apus.call('doctor.fix', {});
  expect(await turnsIn(apus)).toHaveLength(TURNS - ruined.reduce((sum, { ncell }) => sum + ncell, 0));
  expect(apus.said).toHaveBeenCalledWith(expect.stringContaining('Parts may be missing'));
  const [kept] = (await turnsIn(apus))[0].split(' ');
  expect((await apus.call('memory.search', { query: kept })).results).not.toEqual([]);
});

test('a ruined index costs nothing, and a database deleted later stays deleted', async () => {
  const apus = await livedInHome();
  const file = apus.host.paths.database;
  const before = await apus.call('history.list', {});
  const pages = pagesOf(apus.host.stateDatabase(), 'sqlite_autoindex_workspaces_1');
  await apus.host.close();
  ruin(file, pages);
  expect(await apus.call('history.list', {})).toEqual(before);
  expect(apus.said).toHaveBeenCalledWith(expect.stringContaining('nothing is lost'));
  await apus.call('history.undo', { id: before.changes[0].id });
  expect(apus.read('MEMORY.md')).toBe(`- Version ${TURNS - 2}\n`);
  await apus.host.close();
  rmSync(file);
  expect((await apus.call('history.list', {})).changes).toEqual([]);
});

test.for(['state', 'agent'])(
  'whichever table of the %s database is ruined, all goes on working',
  { timeout: 120_000 },
  async (kind) => {
    const apus = await livedInHome();
    const file = kind === 'state' ? apus.host.paths.database : apus.host.paths.agentDatabase('main');
    const opened = () => (kind === 'state' ? apus.host.stateDatabase() : apus.host.agentDatabase('main'));
    const tables = opened()
      .all("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")
      .map(({ name }) => ({ name, pages: pagesOf(opened(), name) }))
      .filter(({ pages }) => pages[0].ncell > 0);
    await apus.host.close();
    cpSync(file, `${file}.sound`);
    for (const { name, pages } of tables) {
      await apus.host.close();
      cpSync(`${file}.sound`, file);
      ruin(file, [pages[SEED % pages.length]]);
      await apus.call('doctor.fix', {});
      expect((await apus.call('chat.send', { sessionKey: 'talk0', text: 'Again' })).status, name).toBe(
        'done',
      );
      expect((await apus.call('agents.status', {})).stage, name).toBe('ready');
      const { changes } = await apus.call('history.list', { path: 'MEMORY.md' });
      if (name !== 'changes') expect(changes.length, name).toBeGreaterThanOrEqual(TURNS);
      expect((await apus.call('review.list', {})).changes, name).toEqual([]);
      expect(opened().all('PRAGMA foreign_key_check'), name).toEqual([]);
      expect((await turnsIn(apus)).length, name).toBeGreaterThanOrEqual(name === 'turns' ? TURNS - 4 : TURNS);
    }
  },
);
