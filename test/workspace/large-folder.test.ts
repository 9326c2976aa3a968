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
