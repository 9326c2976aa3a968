import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from './fixtures.ts';

test('a wrong key is explained and not kept, and onboarding resumes where it was left', async ({ apus }) => {
  let window = await apus.launch();
  await window.onboarding.connect({ ...apus.connection, apiKey: 'sk-wrong' });
  await expect(window.page.getByRole('alert')).toContainText(/\bkey\b/);
  expect(readFileSync(apus.config, 'utf8')).not.toContain('mock-model');

  await window.onboarding.field('API key').fill(apus.connection.apiKey);
  await window.button('List models').click();
  const offered = window.page.getByRole('group', { name: 'Available models' }).getByRole('button').first();
  await offered.click();
  const name = await offered.textContent();
  await window.button('Test and connect').click();
  await expect(window.main).toContainText(`Connected to local/${name}`);
  await window.button('Continue').click();
  await expect(window.main).toContainText('The first backup is made');
  await window.button('Continue').click();
  await window.onboarding.field('Agent’s name').fill('Wren');
  await apus.closeWindow();

  window = await apus.windowOpenedBy(() => apus.launchSecond());
  await expect(window.onboarding.field('Agent’s name')).toHaveValue('Wren');
});

test('with no model and no gateway, the editor, history, doctor and backup work', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  await expect(window.main).toContainText('Your agent needs a model');
  await window.chat.draft.fill('Keep this for later');
  await expect(window.chat.sendButton).toBeDisabled();
  await window.button('Stop gateway').click();
  await expect(window.gatewayState).toHaveText('Gateway stopped');

  await window.go('Files');
  await window.button('New file').click();
  await window.dialog.getByLabel('Name').fill('notes/ideas');
  await window.button('Create').click();
  await window.files.open('notes/ideas.md');
  await window.files.type('Learn to sail.');
  await window.button('Save').click();
  await expect(window.files.saveState).toHaveText('Saved');

  await window.go('Backup');
  await window.button('Back up now').click();
  await expect(window.main).toContainText('The backup is up to date');
  expect(apus.git('show', 'HEAD:notes/ideas.md')).toBe('Learn to sail.');

  await window.go('Files');
  await window.button('Delete file').click();
  await window.button('Delete').click();
  await expect(window.files.entry('notes/ideas.md')).toBeHidden();
  await window.go('Activity');
  const deletion = window.main.getByRole('listitem').filter({ hasText: 'You deleted notes/ideas.md' });
  await deletion.getByRole('button', { name: 'Undo' }).click();
  await window.button('Undo change').click();
  await expect(window.dialog).toBeHidden();
  expect(apus.read('notes/ideas.md')).toBe('Learn to sail.');

  await window.go('Context');
  const profile = window.main.getByRole('listitem').filter({ has: window.button('USER.md') });
  await expect(profile).toContainText('Sent');
  await window.page.getByRole('radio', { name: 'In a group' }).check();
  await expect(profile).toContainText('Not sent');

  await window.go('Doctor');
  await expect(window.main.getByRole('heading', { level: 2 })).toHaveText([
    'Settings',
    'Workspace',
    'Backup',
    'Keychain',
    'Model',
    'Gateway',
    'Storage',
    'Older versions',
  ]);

  apus.write('USER.md', '- A preference that takes up a line.\n'.repeat(200));
  await window.button('Check again').click();
  const finding = window.main.getByRole('button', { name: /^Open USER.md, line \d+$/ });
  const [line] = /\d+/.exec(await finding.textContent());
  await finding.click();
  await expect(window.files.editor.getByRole('textbox', { name: 'Text of USER.md' })).toBeFocused();
  await window.page.keyboard.type('Here');
  await window.files.save();
  expect(apus.read('USER.md').split('\n')[line - 1]).toMatch(/^Here/);

  await window.go('Settings');
  await window.onboarding.connect(apus.connection);
  await expect(window.main).toContainText('Connected to local/mock-model');
  await window.go('Chat');
  await expect(window.chat.draft).toHaveValue('Keep this for later');
  await window.button('Start it').click();
  await window.chat.sendButton.click();
  await expect(window.chat.reply).toContainText('Noted.');
});

test('a broken config and a missing workspace each offer a way out', async ({ apus }) => {
  await apus.launchReady({ withModel: false });
  await apus.electron.close();
  const config = readFileSync(apus.config, 'utf8');
  writeFileSync(apus.config, '{ gateway: ');
  const window = await apus.launch();
  await expect(window.page.getByRole('alert')).toContainText('apus.json');
  await window.button('Open Doctor').click();
  await expect(window.main.getByRole('listitem', { name: 'Settings' })).toContainText('Problem');

  renameSync(apus.workspace, `${apus.workspace}-moved`);
  writeFileSync(apus.config, config);
  await window.page.reload();
  await expect(window.page.getByRole('heading', { level: 1 })).toHaveText(
    'Your agent’s workspace is missing',
  );
  await window.button('Start a new workspace here').click();
  await window.button('Start new').click();
  await expect(window.onboarding.identityCard).toBeVisible();
  expect(apus.read('SOUL.md')).toContain('# Soul');
});
