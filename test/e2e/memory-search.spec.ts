import { mkdirSync } from 'node:fs';
import { expect, test } from './fixtures.ts';

test('a search of memory opens the note or the conversation that it found', async ({ apus, model }) => {
  const window = await apus.launchReady();
  mkdirSync(apus.path('memory'), { recursive: true });
  apus.write(
    'memory/2025-03-04.md',
    '# 2025-03-04\n\n- Fed the cat\n- The <b>dentists</b> on Elm Road moved the check-up to Friday\n',
  );
  model.willReply('Good luck there.');
  await window.chat.ask('I am off to the dentist');
  const box = window.page.getByRole('searchbox', { name: 'Search memory' });
  const results = window.page.getByRole('list', { name: 'Search results' });
  async function search(query) {
    await window.go('Memory');
    await window.main.getByRole('radiogroup').getByText('Search').click();
    await box.fill(query);
  }

  await search('zeppelin');
  await expect(window.main).toContainText('Nothing found');
  await box.fill('dentist');
  await expect(results.locator('mark')).toHaveCount(2);
  await results.getByRole('button', { name: 'memory/2025-03-04.md, line 4 - The <b>dentists</b>' }).click();
  await expect(window.files.editor).toContainText('Fed the cat');

  await search('dentist');
  await results.getByRole('button', { name: 'I am off' }).click();
  await expect(window.main).toContainText('Good luck there.');
});
