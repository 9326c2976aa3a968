// Opening at login, in the tray alone.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { replaceFile } from '../platform/files.ts';
import { configHome, instanceName, type StatePaths } from '../platform/paths.ts';

const IN_TRAY = '--in-tray';

export const isOpenedAtLogin = () =>
  process.argv.includes(IN_TRAY) ||
  (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);

// A desktop entry unescapes twice: as a string, and then as a command.
const quoted = (word: string) =>
  `"${word
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')}"`;

export function setOpenAtLogin(paths: StatePaths, openAtLogin: boolean): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), IN_TRAY];
  if (process.platform !== 'linux') {
    // The system has one item for the app, which another state folder must not change.
    if (paths.isUsual) app.setLoginItemSettings({ openAtLogin, args });
    return;
  }
  const file = join(configHome(), 'autostart', `${instanceName(paths)}.desktop`);
  if (!openAtLogin) return rmSync(file, { force: true });
  // An AppImage runs from a folder that goes when it ends.
  const command = ['env', `APUS_STATE_DIR=${paths.root}`, process.env.APPIMAGE ?? process.execPath, ...args];
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(
    file,
    `[Desktop Entry]\nType=Application\nName=Apus\nIcon=apus\nExec=${command.map(quoted).join(' ')}\n`,
  );
}
