import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { weaver } from '../migrate/fixtures.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('a folder is found, its plan is shown, and it is imported, refreshed and undone', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const source = weaver(join(apus.home, '.weaver'));
  const soul = () => readFileSync(join(apus.workspace, 'SOUL.md'), 'utf8');
  const template = soul();
  await window.settings('Import');
  const flow = window.main;
  await expect(flow).toContainText(source);

  await window.button('See what comes over').click();
  await expect(flow).toContainText('1 daily log, 1 skill, 2 conversations and 3 paused jobs');
  await flow.getByRole('button', { name: /^Skipped/ }).click();
  await expect(flow).toContainText('cut.json It is damaged');
  await checkLooks(window.page, 'import-skipped');
  expect(soul()).toBe(template);

  await window.button('Import').click();
  await expect(flow).toContainText('Imported from Weaver');
  expect(soul()).toBe('Cosy.\n');
  await window.button('Done').click();
  await expect(window.sidebar).toContainText('Wren');

  await window.button('Look for changes').click();
  await expect(flow).toContainText('Nothing new');
  await window.button('Done').click();
  await window.button('Undo the import from Weaver…').click();
  await checkLooks(window.page, 'undo-import');
  await window.button('Undo the import').click();
  await expect(flow).toContainText('Everything is as it was before');
  expect(soul()).toBe(template);
});
