import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockModel, toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('a wrong key is explained, a model without tools leads to the form, and the first run resumes', async ({
  apus,
  model,
}) => {
  let window = await apus.launch();
  await window.button('Create a new agent').press('Enter');
  await window.onboarding.field('API key').fill(['sk', 'or', 'abc'].join('-'));
  await expect(window.page.getByRole('radio', { name: 'OpenRouter' })).toBeChecked();
  await window.onboarding.connect({ ...apus.connection, apiKey: 'sk-wrong' });
  await expect(window.page.getByRole('alert')).toContainText(/\bkey\b/);
  expect(readFileSync(apus.config, 'utf8')).not.toContain('mock-model');

  model.willReply('Hello.', '<tool_call>{"name": "save_note"}</tool_call>');
  await window.onboarding.connect(apus.connection);
  await expect(window.main).toContainText('local/mock-model cannot use tools');
  await window.button('Continue').click();
  await window.onboarding.field('Agent’s name').fill('Wren');
  await apus.closeWindow();

  window = await apus.windowOpenedBy(() => apus.launchSecond());
  await expect(window.onboarding.field('Agent’s name')).toHaveValue('Wren');
  await window.button('Playful').click();
  await window.onboarding.field('Your time zone').selectOption('Asia/Tokyo');
  await window.onboarding.field('Your name').fill('Zoë');
  await window.onboarding.field('Your name').press('Enter');
  await expect(window.button('Start chatting')).toBeFocused();
  await expect(window.page.getByRole('switch')).toHaveCount(2);
  await window.page.keyboard.press('Enter');
  await expect(window.sidebar).toContainText('Wren');
  expect(apus.read('USER.md')).toMatch(/Zoë[^]*Asia\/Tokyo/);
});

test('the first run finds out that a model holds only 4,096 tokens, and says so', async ({ apus, model }) => {
  const window = await apus.launch();
  await window.button('Create a new agent').click();
  const error = { message: "This model's maximum context length is 4096 tokens." };
  model.willReply('Hello.', toolCall('save_note', { text: 'hello' }), { status: 400, error });
  await window.onboarding.connect(apus.connection);
  await expect(window.main).toContainText('holds only 4,096 tokens');
  expect(readFileSync(apus.config, 'utf8')).toMatch(/contextWindow"?: 4096/);
});

test('a running LM Studio is one click from a reply, and a failure keeps the answers', async ({ apus }) => {
  const studio = await startMockModel();
  try {
    apus.env.LMSTUDIO_HOST = studio.baseUrl;
    const window = await apus.launch();
    await window.button('Create a new agent').click();
    await window.button('Use LM Studio').waitFor();
    await checkLooks(window.page, 'model');
    studio.willReply('Hello.', toolCall('save_note', { text: 'hello' }), 'OK', 'Who are you?');
    await window.button('Use LM Studio').click();
    await expect(window.chat.reply).toContainText('Who are you?');

    studio.willReply(toolCall('note_answers', { userName: 'Zoë' }), {
      status: 400,
      error: { message: 'It broke' },
    });
    await window.chat.ask('Zoë');
    await expect(window.chat.reply).toContainText('It broke');
    await window.page.reload();
    await window.button('Fill in the form').click();
    await expect(window.onboarding.field('Your name')).toHaveValue('Zoë');
    await window.button('Skip introductions').click();
    await window.button('Start chatting').click();
    await expect(window.chat.conversations).toContainText(['First meeting']);
  } finally {
    await studio.stop();
  }
});

test('another product’s agent is offered at once, and its import’s result stays up', async ({ apus }) => {
  const source = join(apus.home, '.openclaw');
  mkdirSync(join(source, 'workspace'), { recursive: true });
  writeFileSync(join(source, 'openclaw.json'), '{}');
  writeFileSync(join(source, 'workspace', 'IDENTITY.md'), '- Name: Pinch\n');
  const window = await apus.launch();
  await window.button('Import from OpenClaw').waitFor();
  await window.button('Import from OpenClaw').click();
  await window.button('See what comes over').click();
  await window.button('Import').click();
  await expect(window.main).toContainText('Imported from OpenClaw');
  await checkLooks(window.page, 'imported');
  await window.button('Done').click();
  await window.button('Start chatting').click();
  await expect(window.sidebar).toContainText('Pinch');
});

test('with no model and no gateway, the editor, history, doctor and backup work', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  await expect(window.main).toContainText('Your agent needs a model');
  await window.chat.draft.fill('Keep this for later');
  await expect(window.chat.sendButton).toBeDisabled();
  await window.button('Stop your agent').click();
  await expect(window.gatewayState).toHaveText('Your agent is stopped');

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
    'Your agent',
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
  await window.button('Connect a model').click();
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
  await window.button('Create a new agent').click();
  await window.button('Skip for now').click();
  await expect(window.onboarding.identityCard).toBeVisible();
  expect(apus.read('SOUL.md')).toContain('# Soul');
});

test('the first run and Settings work in a browser, without what only the app has', async ({
  apus,
  model,
}) => {
  await apus.launch();
  await expect.poll(() => apus.gateway()).toBeDefined();
  const browser = await apus.openDashboard();
  await browser.button('Create a new agent').click();
  model.willReply('Hello.', toolCall('save_note', { text: 'hello' }), 'OK', 'Who are you?');
  await browser.onboarding.connect(apus.connection);
  await expect(browser.chat.reply).toContainText('Who are you?');
  await browser.button('Skip introductions').click();
  await expect(browser.page.getByRole('switch')).toHaveAccessibleName('Search by meaning');
  await browser.button('Start chatting').click();
  await browser.settings('Settings file');
  await browser.button('Open the settings file').click();
  await expect(browser.dialog).toContainText('APUS_KEY_LOCAL');
});
