import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { filesHolding } from '../support/scratch-home.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

async function openSettingsFile(window) {
  await window.go('Files');
  await window.button('Open the settings file').click();
  const editor = window.dialog.getByRole('region', { name: 'Editor' });
  await expect(editor.getByRole('textbox')).toBeFocused();
  return editor;
}

test('unsaved settings survive a crash and a quit, and a key typed into them reaches no file', async ({
  apus,
}) => {
  const key = `pw${randomBytes(5).toString('hex')}`;
  const settings = (first) => `// ${first}\n{\n  gateway: { port: 0 },\n}\n`;
  let window = await apus.launchReady({ withModel: false });
  writeFileSync(apus.config, settings('Mine'));
  await openSettingsFile(window);
  const { keyboard } = window.page;
  for (const place of ['Control+End', 'ArrowUp', 'ArrowUp', 'End']) await keyboard.press(place);
  await keyboard.insertText(' notes: { apiKey: "", topic: "bees" },');
  for (let left = '", topic: "bees" },'.length; left > 0; left--) await keyboard.press('ArrowLeft');
  await keyboard.type(key);
  await expect(window.dialog).toContainText(`"${key}"`);
  await expect(window.dialog).toContainText(/Line \d/);
  await apus.crash();
  expect(filesHolding(apus.home, key.slice(0, 8))).toEqual([]);

  writeFileSync(apus.config, settings('Changed meanwhile'));
  window = await apus.launch();
  let editor = await openSettingsFile(window);
  await expect(editor).toContainText(/Changed\smeanwhile.*apiKey:\s"",\stopic:\s"bees"/);
  await expect(window.dialog).toContainText('What looked like a key was not kept.');
  await checkLooks(window.page, 'unsaved-settings');
  await window.page.keyboard.press('Control+End');
  await window.page.keyboard.insertText('// Typed just before quitting');
  await apus.electron.close();

  window = await apus.launch();
  editor = await openSettingsFile(window);
  await window.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(editor).toBeHidden();
  expect(readFileSync(apus.config, 'utf8')).toMatch(/meanwhile.*"bees".*just before quitting$/s);

  await openSettingsFile(window);
  await expect(window.dialog).not.toContainText('unsaved');
  await window.page.keyboard.insertText('// Not wanted\n');
  await window.dialog.getByRole('button', { name: 'Discard changes' }).click();
  await expect(await openSettingsFile(window)).not.toContainText('wanted');
});
