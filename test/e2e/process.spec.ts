import { expect, test } from './fixtures.ts';
import { familyOf, isAlive, parentOf } from './support/processes.ts';

test('a killed app leaves no gateway, and starts again with the conversation and unsaved text', async ({
  apus,
}) => {
  let window = await apus.launchReady();
  await window.go('Files');
  await window.files.open('SOUL.md');
  await window.files.type('Not saved yet.');
  await window.go('Chat');
  await window.chat.ask('Before the crash');

  const family = familyOf(apus.pid);
  expect(family).toContain(apus.gateway().pid);
  process.kill(apus.pid, 'SIGKILL');
  await expect.poll(() => family.filter(isAlive)).toEqual([]);

  window = await apus.launch();
  await window.chat.ask('After the crash');
  await expect(window.chat.messages).toHaveText(['Before the crash', 'After the crash']);
  expect(parentOf(apus.gateway().pid)).toBe(apus.pid);
  await window.go('Files');
  await expect(window.files.editor).toContainText('Not saved yet.');
  await expect(window.files.saveState).toHaveText('Unsaved');
});

test('a second launch brings the window back and starts nothing new', async ({ apus }) => {
  await apus.launchReady({ withModel: false });
  const { pid } = apus.gateway();
  await apus.closeWindow();

  const window = await apus.windowOpenedBy(async () => expect(await apus.launchSecond()).toBe(0));
  await expect(window.gatewayState).toHaveText('Your agent is ready');
  expect(apus.gateway().pid).toBe(pid);
  expect(apus.cli('gateway', 'status')).toMatchObject({ state: 'running', pid });
});
