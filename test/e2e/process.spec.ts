import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from './fixtures.ts';
import { tabTo } from './support/looks.ts';
import { familyOf, parentOf } from './support/processes.ts';
import { walker } from './support/walk.ts';

test('a killed app leaves no gateway, and starts again with the conversation and unsaved text', async ({
  apus,
}) => {
  let window = await apus.launchReady();
  await window.go('Files');
  await window.files.open('SOUL.md');
  await window.files.type('Not saved yet.');
  await window.go('Chat');
  await window.chat.ask('Before the crash');

  expect(familyOf(apus.pid)).toContain(apus.gateway().pid);
  await apus.crash();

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

test('a taken port is told of once, and Doctor moves to a free one', async ({ apus }) => {
  await apus.launchReady();
  await apus.electron.close();
  const other = createServer().listen(0, '127.0.0.1').unref();
  await once(other, 'listening');
  const { port } = other.address();
  apus.cli('config', 'set', 'gateway.port', String(port));

  const { window, main, press, look } = walker(await apus.launch());
  await look('port-taken', `Another program is using port ${port}.`);
  await press('Open Doctor');
  await tabTo(main.getByRole('button', { name: /^Use port/ }));
  await look('port-taken-doctor');
  await press(main.getByRole('button', { name: /^Use port/ }));
  await press('Apply');
  await expect(window.gatewayState).toHaveText('Your agent is ready');
  other.close();
});

test('a message sent during a restart is answered, and a gateway that keeps crashing stops', async ({
  apus,
}) => {
  const { window, press, look } = walker(await apus.launchReady());
  const { chat, gatewayState } = window;
  let killed;
  async function kill() {
    await expect.poll(() => apus.gateway()?.pid ?? killed).not.toBe(killed);
    await expect(gatewayState).toHaveText('Your agent is ready');
    process.kill((killed = apus.gateway().pid), 'SIGKILL');
  }
  await chat.draft.fill('Are you there?');
  // By the third, the wait before a restart is long enough to be seen.
  for (let crashes = 0; crashes < 3; crashes++) await kill();
  await expect(gatewayState).toContainText('starting');
  await chat.draft.press('Enter');
  await expect(chat.reply).toContainText('Noted.');

  await expect(async () => {
    if ((await gatewayState.innerText()).includes('ready')) await kill();
    await expect(gatewayState).toHaveText('Your agent cannot run', { timeout: 500 });
  }).toPass();
  await look('crashing', 'keeps crashing');
  await press('Start it again');
  await expect(gatewayState).toHaveText('Your agent is ready');
});

test('a job finishes though the window is closed in the middle of it', async ({ apus, model }) => {
  let window = await apus.launchReady();
  const schedule = { kind: 'cron', expr: '0 9 1 1 *' };
  await apus.call('jobs.add', { name: 'Brief', schedule, message: 'What is on?' });
  const closed = Promise.withResolvers();
  model.willReply(() => closed.promise.then(() => 'Only the dentist.'));
  await window.go('Schedules');
  await window.button('Run now').click();
  await expect(window.button('Stop')).toBeVisible();
  await apus.closeWindow();
  closed.resolve();

  window = await apus.windowOpenedBy(() => apus.launchSecond());
  await window.go('Schedules');
  await expect(window.main.getByRole('list', { name: 'Runs' })).toContainText(/Only the dentist\.\s*Done/);
});
