// Electron's main process. It opens the window first, and loads the rest of Apus while the page is starting.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { app, Menu } from 'electron';
import { makePrivateFolder, statePaths } from '../platform/paths.ts';
import { serveContract } from './ipc.ts';
import { isOpenedAtLogin } from './login.ts';
import { addContextMenus } from './menu.ts';
import { registerPageScheme, servePage } from './page.ts';
import { restrictWebContents } from './security.ts';
import { showWindow } from './window.ts';

/** A window that fails to load must not keep the agent from starting. */
const PATIENCE_MS = 5000;

async function run(): Promise<void> {
  await app.whenReady();
  restrictWebContents();
  addContextMenus();
  const pageServed: PromiseWithResolvers<void> = Promise.withResolvers();
  const pageSettled: PromiseWithResolvers<void> = Promise.withResolvers();
  const proceed = () => [pageServed, pageSettled].forEach(({ resolve }) => resolve());
  servePage(pageServed.resolve);
  const services = pageServed.promise.then(async () =>
    (await import('./services.ts')).startServices(pageSettled.promise),
  );
  // Node writes its cache as it exits, which Electron does not let it do.
  void pageSettled.promise.then(flushCompileCache);
  serveContract(services, pageSettled.resolve);

  const open = () => showWindow();
  if (isOpenedAtLogin()) proceed();
  else open();
  setTimeout(proceed, PATIENCE_MS);
  app.on('second-instance', open).on('activate', open);
  // The agent lives in the tray, so closing its window ends nothing.
  app.on('window-all-closed', () => undefined);
  app.once('will-quit', (event) => {
    event.preventDefault();
    app.off('second-instance', open).off('activate', open);
    proceed();
    void services.then(({ close }) => close()).finally(() => app.exit());
  });
}

// The profile holds the lock of the single instance, so there is one app for each state folder.
const { windowProfile } = statePaths();
makePrivateFolder(windowProfile);
app.setPath('userData', windowProfile);
if (app.requestSingleInstanceLock()) {
  enableCompileCache();
  // The page never uses the network, so a process for that would only cost time and memory.
  app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2');
  // V8 grows its young heaps for the burst of the start, and then keeps them. The first line is for the page.
  app.commandLine.appendSwitch('js-flags', '--max-semi-space-size=2');
  setFlagsFromString('--semi-space-growth-factor=1');
  // Electron would build a menu of its own, only for it to be replaced.
  Menu.setApplicationMenu(null);
  // Windows shows notifications only under the installer's id.
  if (process.platform === 'win32') app.setAppUserModelId('app.apus.desktop');
  registerPageScheme();
  void run();
} else app.quit();
