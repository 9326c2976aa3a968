import { BrowserWindow, nativeTheme } from 'electron';
import { GO_CHANNEL } from '../contract/bridge.ts';
import type { Destination } from '../contract/screens.ts';
import { logFailure } from '../platform/log.ts';
import { packagePath } from '../platform/paths.ts';
import { PAGE_ROOT } from './page.ts';
import { lastPlace, rememberPlace } from './window-place.ts';

const STEADY_MS = 10_000;

/** Electron leaves a window blank when its page has crashed. One that crashes again at once is closed. */
function reviveAfterCrash(window: BrowserWindow): void {
  let crashedAt = -Infinity;
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit') return;
    logFailure('showing the window', `its page has ended (${reason})`);
    const isAgain = performance.now() - crashedAt < STEADY_MS;
    crashedAt = performance.now();
    // Not within the event, in which Chromium is still clearing the old page away.
    setImmediate(() => {
      if (window.isDestroyed()) return;
      if (isAgain) window.destroy();
      else window.reload();
    });
  });
}

/** Closing destroys the window, so that the tray alone costs no renderer. This makes it again. */
export function showWindow(destination?: Destination): void {
  const [open] = BrowserWindow.getAllWindows();
  if (open) {
    if (open.isMinimized()) open.restore();
    if (destination) open.webContents.send(GO_CHANNEL, destination);
    return open.show();
  }
  const { bounds, isMaximized } = lastPlace();
  const window = new BrowserWindow({
    title: 'Apus',
    ...bounds,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    icon: packagePath('resources', 'icons', 'window.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17171a' : '#ffffff',
    webPreferences: {
      preload: packagePath('dist', 'preload', 'main.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  reviveAfterCrash(window);
  if (isMaximized) window.maximize();
  window.on('close', () => rememberPlace(window));
  const query = destination ? `?go=${encodeURIComponent(JSON.stringify(destination))}` : '';
  void window.loadURL(`${PAGE_ROOT}index.html${query}`);
}
