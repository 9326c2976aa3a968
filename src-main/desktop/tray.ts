import { app, Menu, Tray } from 'electron';
import { gatewayLines } from '../contract/gateway-words.ts';
import { packagePath } from '../platform/paths.ts';
import type { Actions } from './actions.ts';
import { trayState, whereNeeded, type Situation, type TrayState } from './situation.ts';
import { showWindow } from './window.ts';

const stateLines: Record<TrayState, string> = {
  ...gatewayLines,
  working: 'Your agent is working…',
  'needs-you': 'Your agent needs you…',
};

const iconOf = (state: TrayState) => packagePath('resources', 'icons', `tray-${state}.png`);

// Not "2 minutes ago": Linux does not say when the menu opens, so that would go stale.
const backupLine = (at: string | undefined) =>
  at
    ? `Last backup: ${new Date(at).toLocaleString(app.getLocale(), { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' })}`
    : 'Not backed up yet';

export function createTray(actions: Actions) {
  const tray = new Tray(iconOf('stopped'));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => showWindow());
  let shown = '';

  function show(situation: Situation): void {
    const { gateway, backedUpAt } = situation;
    const state = trayState(situation);
    // Replacing the menu closes it under the pointer.
    const picture = JSON.stringify([state, gateway, backupLine(backedUpAt)]);
    if (picture === shown || tray.isDestroyed()) return;
    shown = picture;
    const isOff = gateway.state === 'stopped' || gateway.state === 'failed';
    const isOurs = !isOff && !gateway.attached;
    tray.setImage(iconOf(state));
    tray.setToolTip(`Apus: ${stateLines[state]}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        {
          label: stateLines[state],
          enabled: state === 'needs-you',
          click: () => showWindow(isOff ? { screen: 'doctor' } : whereNeeded(situation)),
        },
        isOff
          ? { label: 'Start', click: actions.start }
          : { label: 'Stop', enabled: isOurs, click: actions.stop },
        { label: 'Restart', enabled: isOurs, click: actions.restart },
        { type: 'separator' },
        { label: backupLine(backedUpAt), enabled: false },
        { label: 'Back up now', click: actions.backUp },
        { type: 'separator' },
        { label: 'Open Apus', click: () => showWindow() },
        { label: 'Quit Apus', click: () => app.quit() },
      ]),
    );
  }
  return { show, destroy: () => tray.destroy() };
}
