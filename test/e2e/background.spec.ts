import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';

test('a heartbeat from its checklist to its cost, and reflection with a forecast', async ({
  apus,
  model,
}) => {
  const window = await apus.launchReady();
  const row = (name) => window.main.getByRole('listitem', { name, exact: true });
  const press = (place, name) => place.getByRole('button', { name, exact: true }).click();
  const heartbeat = row('Heartbeat');

  await window.go('Schedules');
  await expect(heartbeat).toContainText('Nothing to do');
  await press(heartbeat, 'Write HEARTBEAT.md');
  await expect(window.main).toContainText('Checklist');
  await window.page.evaluate(() =>
    globalThis.apus.call('agents.files.set', { name: 'HEARTBEAT.md', content: '- See to the plants.\n' }),
  );

  await window.go('Schedules');
  model.willReply(toolCall('write', { path: 'plants.md', content: 'Fern: dry\n' }), 'The fern needs water.');
  await press(heartbeat, 'Run now');
  await expect(heartbeat).toContainText('plants.md');
  await press(heartbeat, 'Allow once');
  await expect(heartbeat).toContainText('Told you: The fern needs water.');

  await press(row('Reflection'), 'Turn on…');
  await window.dialog.getByText('12 hours').click();
  await expect(window.dialog).toContainText('a day, in 2 runs');
  await window.dialog.getByText('Only in these hours').click();
  await press(window.dialog, 'Turn on');
  await expect(row('Reflection')).toContainText('At most every 12 hours, from 08:00 to 22:00');

  await press(row('Background work'), 'Change…');
  await window.dialog.getByLabel('Tokens a day').fill('1');
  await press(window.dialog, 'Save');
  await expect(row('Background work')).toContainText('Stopped until tomorrow');
  await expect(window.main.getByRole('list', { name: 'By job' })).toContainText('Heartbeat');
});
