// Puts the `desktop` settings into effect, now and whenever they change.
import { BrowserWindow } from 'electron';
import type { Host } from '../api/host.ts';
import type { Config } from '../config/schema.ts';
import type { Destination } from '../contract/screens.ts';
import { logFailure } from '../platform/log.ts';
import { setOpenAtLogin } from './login.ts';
import { notify } from './notify.ts';
import { watchReleases } from './releases.ts';

/** Gives the function that notifies an owner who wants it and is not looking at the window. */
export function followPreferences(host: Host) {
  let applied: Config['desktop'] | undefined;
  let stopWatching: (() => void) | undefined;
  function apply(): void {
    const before = applied;
    try {
      const { openAtLogin, releaseFeed } = (applied = host.config().desktop);
      if (releaseFeed !== before?.releaseFeed) {
        stopWatching?.();
        stopWatching = releaseFeed ? watchReleases(releaseFeed) : undefined;
      }
      if (openAtLogin !== before?.openAtLogin) setOpenAtLogin(host.paths, openAtLogin);
    } catch (error) {
      logFailure('applying the desktop settings', error);
    }
  }
  apply();
  host.onEvent(({ type }) => type === 'config.changed' && apply());
  return (text: string, where: Destination) => {
    if (applied?.notifications !== false && !BrowserWindow.getFocusedWindow()) notify(text, where);
  };
}
