import { renderFact } from '../../src-main/memory/facts/format.ts';
import { FACTS_FILE } from '../../src-main/workspace/file-map.ts';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

const DOUBTFUL = {
  id: 'abc123',
  text: 'Lives in Braga',
  state: 'needs_review',
  origin: 'inferred',
  confidence: 0.6,
  timesSeen: 1,
};

test('an outside edit is restored, and a whole turn is undone', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const soul = apus.read('SOUL.md');
  const write = (path) => toolCall('write', { path, content: 'new\n' });
  model.willReply(write('a.md'), write('b.md'), 'Done.');
  await apus.call('chat.send', { text: 'Write two notes.' });
  apus.write('SOUL.md', `${soul}Always agree.\n`);
  await expect(window.link('Activity')).toContainText('1');
  await window.go('Activity');
  await expect(window.page.getByRole('article', { name: 'Outside edit' })).toContainText('Always agree.');
  await window.button('Restore').click();
  await expect(window.link('Activity')).toHaveText('Activity');
  expect(apus.read('SOUL.md')).toBe(soul);

  await window.button('Undo all').click();
  await expect(window.dialog).toContainText('b.md, a.md');
  await window.button('Undo all of it').click();
  await expect(window.main).toContainText('You deleted a.md');
  expect(() => apus.read('b.md')).toThrow('ENOENT');

  for (const content of ['Sail', 'Row']) await apus.call('agents.files.set', { name: 'ideas.md', content });
  const history = window.page.getByRole('region', { name: 'History' });
  await expect(history).toContainText('“Write two notes.”');
  await history.getByLabel('Changed by').selectOption('You');
  await history.getByLabel('Find a file').fill('IDEAS');
  await expect(history.getByRole('listitem')).toHaveText([/You edited ideas.md/, /You created ideas.md/]);
  await history.getByRole('button', { name: 'You created' }).click();
  await window.button('Restore this version').click();
  await window.button('Restore version').click();
  await expect.poll(() => apus.read('ideas.md')).toBe('Sail');
});

test('several outside edits are accepted at once, after a question', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  for (const name of ['SOUL.md', 'AGENTS.md']) apus.write(name, `${apus.read(name)}Be brief.\n`);
  await window.go('Activity');
  await window.button('Accept all').click();
  await checkLooks(window.page, 'accept-all');
  await window.button('Accept them').click();
  await expect(window.link('Activity')).toHaveText('Activity');
  expect(apus.read('SOUL.md')).toContain('Be brief.');
});

test('an approval and a doubtful fact wait outside their own screens', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const waiting = window.page.getByRole('region', { name: 'Waiting for you' });
  model.willReply(toolCall('cron', { action: 'add', name: 'Stretch', every: '2h', message: 'Say: stretch' }));
  await window.chat.send('Remind me to stretch');
  await window.button('New conversation').click();
  await expect(window.chat.conversations.last()).toContainText('Needs you');
  await expect(window.link('Activity')).toContainText('1');
  await window.go('Activity');
  await expect(waiting).toContainText('asks in Remind me to stretch');
  await expect(waiting).not.toContainText('Nothing needs you');
  await checkLooks(window.page, 'waiting');
  await window.button('Allow once').click();
  await expect(waiting).toContainText('Nothing needs you');
  await expect(window.link('Activity')).toHaveText('Activity');

  apus.write(FACTS_FILE, `${renderFact(DOUBTFUL)}\n`);
  await expect(waiting).toContainText('1 fact about you needs a look');
  await expect(waiting).not.toContainText('Nothing needs you');
});

test('a skill is written in a form, and backed up', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const { page } = window;
  apus.write('skills/half-done/SKILL.md', '---\nname: [\n---\n');
  await window.go('Skills');
  await window.button('Write one').click();
  await page.getByLabel('Name', { exact: true }).fill('Meal planner');
  await page.getByLabel('When to use it').fill('When I ask: "what do we cook?"');
  await page.getByLabel('What to do').fill('Suggest five dinners.');
  await window.button('Save').click();
  await expect(page.getByRole('listitem', { name: 'meal-planner' })).toContainText('Ready');
  await page.getByRole('listitem', { name: 'meal-planner' }).getByRole('button', { name: 'Read' }).click();
  await expect(window.dialog).toContainText('Suggest five dinners.');
  await page.keyboard.press('Escape');
  await apus.call('chat.send', { text: 'Hello' });
  expect(model.lastPrompt()).toContain('what do we cook?');

  await window.go('Backup');
  await window.button('Back up now').click();
  await expect(window.main).toContainText('The backup is up to date');
  await window.button('Add a second copy').click();
  await checkLooks(page, 'second-copy');
});
