import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readyHome, writeFile } from '../support/home.ts';

test('in a folder of many logs, names match in any letter case and links are still judged', async () => {
  const { call, write, path, home } = await readyHome();
  for (let at = 0; at < 1000; at++) write(`memory/${2000 + at}-01-01.md`, `${at}`);
  write('memory/Plans.md', 'Plans');
  writeFile(join(home, 'private.md'), 'Private');
  symlinkSync(join(home, 'private.md'), path('memory/linked.md'));
  const get = (name) => (write('memory/touched.md', name), call('agents.files.get', { name }));

  await expect(get('memory/linked.md')).rejects.toThrow(/link/);
  expect(await get('memory/2005-01-01.md')).toMatchObject({ content: '5' });
  expect(await get('memory/2005-01-01.MD')).toMatchObject({ name: 'memory/2005-01-01.md' });
  expect(await get('memory/plans.md')).toMatchObject({ name: 'memory/Plans.md' });
});

test('a filter finds every change of a long history once, page after page', async () => {
  const { call, host } = await readyHome();
  const { database, id } = host.workspace();
  database.run(
    `WITH RECURSIVE n(at) AS (SELECT 1 UNION ALL SELECT at + 1 FROM n LIMIT 12000)
     INSERT INTO changes (workspace_id, path, after_hash, author, at)
     SELECT ?, at || '.md', 'hash', iif(at % 1667 = 0, 'doctor', 'you'), ? FROM n`,
    ...[id, new Date().toISOString()],
  );
  const page = async (before) => (await call('history.list', { author: 'doctor', limit: 5, before })).changes;
  const first = await page(undefined);
  const found = [...first, ...(await page(first.at(-1).id))];
  expect(found.map(({ path }) => path)).toEqual([7, 6, 5, 4, 3, 2, 1].map((at) => `${at * 1667}.md`));
});
