import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';

/** Notes each tray icon and notification on its way to the system. */
function overhear(apus) {
  return apus.inMain(({ Notification, Tray }) => {
    if (globalThis.icons) return;
    const { setImage } = Tray.prototype;
    Object.assign(globalThis, { icons: [], notifications: [] });
    Tray.prototype.setImage = function (file) {
      globalThis.icons.push(/tray-(.*)\.png/.exec(file)[1]);
      setImage.call(this, file);
    };
    // The test desktop has no server to show them.
    Notification.prototype.show = function () {
      globalThis.notifications.push(this);
    };
  });
}
const notifications = (apus) => apus.inMain(() => globalThis.notifications.map(({ body }) => body));
const icons = (apus) => apus.inMain(() => globalThis.icons);

test('with the window closed, work goes on, the tray follows it, and a notification leads back', async ({
  apus,
  model,
}) => {
  await apus.launchReady();
  await overhear(apus);
  const bounds = { x: 40, y: 60, width: 1000, height: 640 };
  await apus.inMain(({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0].setBounds(place), bounds);
  await apus.closeWindow();
  await expect
    .poll(() => apus.inMain(({ app }) => app.getAppMetrics().map(({ type }) => type)))
    .not.toContain('Tab');

  model.willReply(toolCall('write', { path: 'WORKFLOWS.md', content: 'Rhyme.' }), 'Proposed.');
  await apus.call('chat.send', { text: 'Add a routine' });
  await expect.poll(() => icons(apus)).toEqual(expect.arrayContaining(['working', 'needs-you']));
  expect(await notifications(apus)).toEqual([expect.stringContaining('waits for you')]);

  const { page } = await apus.windowOpenedBy(() =>
    apus.inMain(() => globalThis.notifications[0].emit('click')),
  );
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(async () => (await icons(apus)).at(-1)).toBe('running');
  expect(await apus.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toEqual(
    bounds,
  );
});

test('a release feed and opening at login take effect at once', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  await overhear(apus);
  const feed = createServer((_, response) =>
    response.end(JSON.stringify({ tag_name: 'v10.0.0', html_url: 'https://example.com/release' })),
  );
  await once(feed.listen(0, '127.0.0.1'), 'listening');
  await apus.call('config.set', {
    key: 'desktop.releaseFeed',
    value: `http://127.0.0.1:${feed.address().port}/`,
  });
  await expect.poll(() => notifications(apus)).toEqual([expect.stringContaining('Apus 10.0.0 is out')]);
  feed.close();

  test.skip(process.platform !== 'linux', 'Elsewhere the login item is the real one.');
  const entry = join(apus.home, '.config', 'autostart', 'apus.desktop');
  await window.settings('This computer');
  const atLogin = window.page.getByRole('switch', { name: 'Open Apus when I log in' });
  await atLogin.check();
  await expect.poll(() => existsSync(entry) && readFileSync(entry, 'utf8')).toContain('"--in-tray"');
  await atLogin.uncheck();
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('apus dashboard opens the same interface in a browser, signed in', async ({ apus }) => {
  await apus.launchReady();
  const browser = await apus.openDashboard();
  const { page } = browser;
  await browser.chat.ask('From a browser');
  expect(page.url()).not.toContain('sign-in');
  await page.reload();
  await expect(browser.chat.messages).toHaveText(['From a browser']);
  await browser.go('Files');
  await browser.files.open('SOUL.md');
  await browser.files.type('Typed in a browser.');
  await page.keyboard.press('Control+s');
  await expect.poll(() => apus.read('SOUL.md')).toContain('Typed in a browser.');
  await expect(browser.button('Stop your agent')).toBeHidden();
});

test('the command palette opens a file by its purpose, from the keyboard', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const { page } = window;
  await page.keyboard.press('Control+k');
  await page.keyboard.type('tone values');
  await expect(page.getByRole('option')).toHaveText([/SOUL\.md/]);
  await page.keyboard.press('Enter');
  await expect(window.files.editor).toContainText('Soul');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('a failure in the app’s own process is in the log', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const feed = createServer((_, response) => response.end('not a release'));
  await once(feed.listen(0, '127.0.0.1'), 'listening');
  try {
    await apus.call('config.set', {
      key: 'desktop.releaseFeed',
      value: `http://127.0.0.1:${feed.address().port}`,
    });
    await expect.poll(() => apus.cli('logs').lines.join()).toContain('asking for the latest release');
    await window.page.keyboard.press('Control+k');
    await window.page.keyboard.type('settings: log\n');
    await expect(window.main.getByRole('log')).toContainText('asking for the latest release');
  } finally {
    feed.close().closeAllConnections();
  }
});
