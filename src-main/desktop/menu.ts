import { app, Menu, shell, type MenuItemConstructorOptions } from 'electron';
import { screenIds, screenLabels, shortcutOf, type Destination } from '../contract/screens.ts';
import type { StatePaths } from '../platform/paths.ts';
import type { Actions } from './actions.ts';
import { showWindow } from './window.ts';

// The page hears these keys itself, so that they work in a browser too.
const going = (label: string, key: string, screen: Destination['screen']): MenuItemConstructorOptions => ({
  label,
  accelerator: `CmdOrCtrl+${key}`,
  registerAccelerator: false,
  click: () => showWindow({ screen }),
});

/** The usual shortcuts (copy, zoom, close, quit) come from this menu. */
export function setApplicationMenu(actions: Actions, paths: StatePaths): void {
  app.setAboutPanelOptions({ applicationName: 'Apus', applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: [
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'togglefullscreen' },
        ],
      },
      {
        label: 'Go',
        submenu: [
          going('Find anything…', 'K', 'palette'),
          { type: 'separator' },
          ...screenIds.map((id) => going(screenLabels[id], shortcutOf(id), id)),
        ],
      },
      {
        label: 'Agent',
        submenu: [
          { label: 'Back up now', click: actions.backUp },
          { type: 'separator' },
          { label: 'Start', click: actions.start },
          { label: 'Stop', click: actions.stop },
          { label: 'Restart', click: actions.restart },
        ],
      },
      { label: 'Window', submenu: [{ role: 'minimize' }, { role: 'close' }] },
      {
        role: 'help',
        submenu: [
          { label: 'Show the log', click: () => shell.showItemInFolder(paths.gatewayLog) },
          { role: 'about' },
        ],
      },
    ]),
  );
}

/** Electron gives text fields no menu of their own. */
export function addContextMenus(): void {
  app.on('web-contents-created', (_, contents) =>
    contents.on('context-menu', (_event, { isEditable, selectionText }) => {
      if (!isEditable && !selectionText) return;
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
    }),
  );
}
