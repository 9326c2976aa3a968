import { expect, test } from './fixtures.ts';

test('a page that crashes is loaded again', async ({ apus }) => {
  await apus.launchReady({ withModel: false });
  await apus.electron.evaluate(({ BrowserWindow }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((loaded) => webContents.once('did-finish-load', () => loaded(undefined)));
  });
  // Playwright gives up on a page that has crashed, so Electron is asked.
  const shown = () =>
    apus.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(shown).toContain('Your agent is ready');
});
