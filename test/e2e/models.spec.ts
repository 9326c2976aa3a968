import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import JSON5 from 'json5';
import { expect, test } from './fixtures.ts';

test('a provider is added, tested and removed, and an agent added by hand meanwhile stays', async ({
  apus,
  model,
  apiKey,
}) => {
  const window = await apus.launchReady({ withModel: false });
  const config = () => JSON5.parse(readFileSync(apus.config, 'utf8'));
  await window.go('Settings');
  await window.button('Connect a model').click();
  model.willReply('Hello.', '<tool_call>{"name": "save_note"}</tool_call>');
  await window.onboarding.connect(apus.connection);
  await expect(window.main).toContainText('local/mock-model cannot use tools');

  await window.button('Choose a model').click();
  await window.dialog.getByLabel('Model', { exact: true }).fill('local/better');
  await window.button('Test and use').click();
  await expect(window.main).toContainText('Connected to local/better');
  await window.onboarding.field('Stand-in').fill('local/second');
  await window.button('Add stand-in').click();
  await expect(window.main).toContainText('1. local/second');
  expect(config().agents.defaults.model).toEqual({ primary: 'local/better', fallbacks: ['local/second'] });
  await window.button('Remove local/second').click();
  await expect(window.main).not.toContainText('1. local/second');

  const row = window.main.getByRole('listitem', { name: 'OpenAI-compatible' });
  await window.button('Replace key').click();
  await window.dialog.getByLabel('New key').fill('sk-wrong');
  await window.button('Test and save').click();
  await expect(window.dialog).toContainText('did not accept the key');
  await window.button('Cancel').click();
  await window.button('Test').click();
  await expect(row).toContainText('Connected to local/better');
  expect(await window.page.content()).not.toContain(apiKey);

  await row.getByRole('button', { name: 'Remove' }).click();
  const byHand = config();
  byHand.agents.entries = { main: { workspace: apus.workspace }, b: { workspace: `${apus.workspace}-b` } };
  writeFileSync(apus.config, `// Mine\n${JSON5.stringify(byHand, null, 2)}`);
  await window.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(window.main).toContainText('No model is connected yet');
  expect(config().agents.entries).toEqual(byHand.agents.entries);
  expect(config().models.providers).toEqual({});
  expect(readFileSync(apus.config, 'utf8')).toContain('// Mine');
});

test('each section of Settings is accessible; time zone, log and settings file work', async ({
  apus,
  apiKey,
}) => {
  const window = await apus.launchReady();
  appendFileSync(join(apus.state, 'logs', 'gateway.log'), `A server refused ${apiKey}\n`);
  const sections = {
    Agent: 'Just its own character',
    'Models and keys': 'Your key is in this computer’s keychain',
    Safety: 'Chosen folders',
    Telegram: 'Set up Telegram',
    'Tools and apps': 'None yet',
    'This computer': 'Notify me',
    Import: 'was found in its usual place',
    Log: 'A server refused [hidden key',
  };
  for (const [section, text] of Object.entries(sections)) {
    await window.settings(section);
    await expect(window.main).toContainText(text);
  }

  await window.settings('Agent');
  await window.button('Change time zone').click();
  await window.dialog.getByLabel('Your time zone').selectOption('Asia/Tokyo');
  await window.button('Save').click();
  await expect(window.main.getByRole('region', { name: 'Time zone' })).toContainText('Asia/Tokyo');
  await window.settings('This computer');
  await window.button('Open the settings file').click();
  await expect(window.dialog).toContainText('local/mock-model');
});
