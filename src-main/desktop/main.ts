// Electron's main process: it owns the window, the tray, the gateway's life, the watcher and the backup.
import { app } from 'electron';
import { alertOnBlocks } from '../api/block-alerts.ts';
import { createHost, type Host } from '../api/host.ts';
import { logFailure } from '../platform/log.ts';
import { makePrivateFolder } from '../platform/paths.ts';
import { actionsOf } from './actions.ts';
import { serveContract } from './ipc.ts';
import { isOpenedAtLogin } from './login.ts';
import { addContextMenus, setApplicationMenu } from './menu.ts';
import { notify } from './notify.ts';
import { registerPageScheme, servePage } from './page.ts';
import { followPreferences } from './preferences.ts';
import { restrictWebContents } from './security.ts';
import { followSituation } from './situation.ts';
import { superviseGateway, type Supervisor } from './supervisor.ts';
import { createTray } from './tray.ts';
import { showWindow } from './window.ts';

const host: Host & { gateway: Supervisor } = createHost((paths) =>
  superviseGateway(paths, { emit: (event) => host.emit(event), heldSecrets: () => host.secrets.held }),
);

async function run(): Promise<void> {
  await app.whenReady();
  restrictWebContents();
  servePage();
  serveContract(host);
  const actions = actionsOf(host);
  setApplicationMenu(actions, host.paths);
  addContextMenus();
  const open = () => showWindow();
  if (!isOpenedAtLogin()) open();
  const tray = createTray(actions);
  const tell = followPreferences(host);
  const stopFollowing = followSituation(host, { show: tray.show, tell });
  alertOnBlocks(host, (text) => notify(text, { screen: 'context' }));
  void host.gateway.start();
  const keeper = import('../api/keeper.ts').then(({ startKeeper }) => startKeeper(host));

  app.on('second-instance', open).on('activate', open);
  // The agent lives in the tray, so closing its window ends nothing.
  app.on('window-all-closed', () => undefined);
  app.once('will-quit', (event) => {
    event.preventDefault();
    app.off('second-instance', open).off('activate', open);
    stopFollowing();
    tray.destroy();
    void host.gateway
      .close()
      .then(async () => (await keeper)())
      .then(() => host.close())
      .catch((error: unknown) => logFailure('quitting', error))
      .finally(() => app.exit());
  });
}

// The profile holds the lock of the single instance, so there is one app for each state folder.
makePrivateFolder(host.paths.windowProfile);
app.setPath('userData', host.paths.windowProfile);
if (app.requestSingleInstanceLock()) {
  // Windows shows notifications only under the installer's id.
  if (process.platform === 'win32') app.setAppUserModelId('app.apus.desktop');
  registerPageScheme();
  void run();
} else app.quit();
