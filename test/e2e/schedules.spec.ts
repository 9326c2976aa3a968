import { expect, test } from './fixtures.ts';

test('a job is built in plain words, run, paused and turned on again', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const row = window.main.getByRole('listitem', { name: 'Bins', exact: true });
  const preview = window.dialog.getByRole('region', { name: 'Preview' });
  const confirm = (name) => window.dialog.getByRole('button', { name, exact: true }).click();

  await window.go('Schedules');
  await expect(window.main).toContainText('No jobs yet');
  await window.button('New job').click();
  await window.dialog.getByLabel('Name').fill('Bins');
  await window.dialog.getByLabel('What should your agent do?').fill('Tell me which bin goes out today.');
  for (const day of ['Sat', 'Sun']) await window.dialog.getByText(day, { exact: true }).click();
  await window.dialog.getByLabel('Time', { exact: true }).fill('07:30');
  await expect(preview).toContainText(/Every weekday at 07:30.*Next.*07:30.*Cost.*About/s);
  await confirm('Turn on');
  await expect(row).toContainText('next on');

  model.willReply('The **green** bin.');
  await window.button('Run now').click();
  await window.main.getByRole('list', { name: 'Runs' }).getByRole('button', { name: /green/ }).click();
  await expect(window.main.getByText('green', { exact: true })).toBeVisible();

  await row.getByRole('button', { name: 'Edit' }).click();
  await window.dialog.getByText('Every so often').click();
  await window.dialog.getByRole('button', { name: 'Missed runs' }).click();
  await window.dialog.getByLabel('If the computer was asleep').selectOption('grace');
  await expect(preview).toContainText('in 24 runs');
  await confirm('Save');
  await expect(row).toContainText('Every hour');
  await row.getByRole('button', { name: 'Pause' }).click();
  await row.getByRole('button', { name: 'Turn on' }).click();
  await expect(preview).toContainText('Cost');
  await confirm('Turn on');
  await expect(row).toContainText('next on');
  await window.button('See what it did').click();
  await expect(window.main).toContainText('Tell me which bin goes out today.');
  await expect(window.chat.reply).toContainText('The green bin.');
});
