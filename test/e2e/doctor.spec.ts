import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from './fixtures.ts';

test('a finding is shown as a diff, fixed and undone, and a broken setting is mended on its line', async ({
  apus,
}) => {
  const window = await apus.launchReady();
  const key = ['correct', 'horse', 'battery'].join('-');
  const config = () => readFileSync(apus.config, 'utf8');
  const written = config().replace(/}\s*$/, `,\n  tools: { web: { search: { apiKey: "${key}" } } },\n}\n`);
  writeFileSync(apus.config, written);
  apus.write('BOOTSTRAP.md', 'Left over');
  await window.go('Doctor');
  await expect(window.main).toContainText('has a key in plain text');
  await window.button('Review 2 safe fixes').click();
  await expect(window.dialog).toContainText(/\[hidden key[^]*\$\{WEB_SEARCH_API_KEY\}/);
  await window.button('Apply').click();
  await expect(window.main).not.toContainText('has a key in plain text');
  expect(config()).not.toContain(key);

  await window.button('Test the model').click();
  await expect(window.main.getByRole('listitem', { name: 'Model' })).toContainText('answered');
  await window.button('Undo').click();
  await expect.poll(config).toBe(written);
  await expect(window.main).toContainText('has a key in plain text');
  await window.button('Copy report').click();
  await expect
    .poll(() => apus.inMain(({ clipboard }) => clipboard.readText()))
    .toContain('`config.plain-key`');

  writeFileSync(apus.config, `@${written}`);
  await window.button('Open the settings file, line 1').click();
  await expect(window.dialog).toContainText(/\[hidden.key/);
  expect(await window.page.content()).not.toContain(key);
  await window.page.keyboard.press('Delete');
  await window.button('Save').click();
  await expect.poll(config).toBe(written);
  await expect(window.main).not.toContainText('There is a mistake');
});
