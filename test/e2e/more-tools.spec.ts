import { resolve } from 'node:path';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('web search and a connected app, from Settings to a chat', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const field = (label) => window.dialog.getByLabel(label, { exact: true });
  const row = (name) => window.main.getByRole('listitem', { name, exact: true });
  async function describeApp(name, command) {
    await window.button('Connect an app').click();
    await field('A short name').fill(name);
    await field('Its address or command').fill(command);
  }

  await window.settings('Tools and apps');
  await window.button('Set up search').click();
  await window.dialog.getByText('Tavily').click();
  await field('Key').fill('fig-word');
  await window.button('Save').click();
  await expect(window.main.getByRole('region', { name: 'Web search' })).toContainText('Change');

  await describeApp('broken', 'no-such-program');
  await window.dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(row('broken')).toContainText('not found');
  await describeApp('notes', `"${process.execPath}" "${resolve('test/support/mcp-server.ts')}"`);
  await window.button('Add a key').click();
  await field('The key’s name').fill('NOTES_KEY');
  await field('Key').fill('date-word');
  await window.dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(row('notes')).toContainText('add_note', { timeout: 30_000 });
  await checkLooks(window.page, 'connected-apps');
  await row('broken').getByRole('button', { name: 'Remove' }).click();
  await checkLooks(window.page, 'remove-app');
  await window.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(row('broken')).toHaveCount(0);

  await window.go('Chat');
  model.willReply(
    toolCall('mcp_call', { server: 'notes', tool: 'add_note', arguments: { text: 'Figs' } }),
    'Saved.',
  );
  await window.chat.send('Note it');
  await window.button('Allow once').click();
  await expect(window.chat.reply).toContainText('Saved.');
  expect(model.requests.at(-1).messages.at(-1).content).toContain('Now 1');
});
