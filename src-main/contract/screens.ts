/** In the order of the sidebar, the Go menu and their shortcuts. */
export const screenLabels = {
  chat: 'Chat',
  files: 'Files',
  memory: 'Memory',
  schedules: 'Schedules',
  skills: 'Skills',
  context: 'Context',
  activity: 'Activity',
  backup: 'Backup',
  doctor: 'Doctor',
  settings: 'Settings',
};
export type ScreenId = keyof typeof screenLabels;
export const screenIds = Object.keys(screenLabels) as ScreenId[];

/** Ctrl or Cmd with this key opens it. */
export const shortcutOf = (screen: ScreenId) =>
  screen === 'settings' ? ',' : String(screenIds.indexOf(screen) + 1);

/** Where a menu item or a notification takes the window. */
export interface Destination {
  screen: ScreenId | 'palette';
  agentId?: string;
  sessionKey?: string;
}
