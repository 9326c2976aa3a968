// The window opens where it was, and as large.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { replaceFile } from '../platform/files.ts';
import { logFailure } from '../platform/log.ts';

const file = () => join(app.getPath('userData'), 'place.json');

/** A screen that has been unplugged must not take the window with it. */
function fitted({ x, y, width, height }: Rectangle): Rectangle {
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height) };
  return {
    ...size,
    x: Math.max(area.x, Math.min(x, area.x + area.width - size.width)),
    y: Math.max(area.y, Math.min(y, area.y + area.height - size.height)),
  };
}

export function lastPlace(): { bounds: Partial<Rectangle>; isMaximized: boolean } {
  try {
    const last = JSON.parse(readFileSync(file(), 'utf8')) as Rectangle & { isMaximized?: unknown };
    // Checked by hand, since the window opens before the schema library is loaded.
    if ([last.x, last.y, last.width, last.height].every(Number.isInteger))
      return { bounds: fitted(last), isMaximized: last.isMaximized === true };
  } catch {
    // There is none yet, or it is damaged.
  }
  return { bounds: { width: 1120, height: 760 }, isMaximized: false };
}

export function rememberPlace(window: BrowserWindow): void {
  try {
    replaceFile(file(), JSON.stringify({ ...window.getNormalBounds(), isMaximized: window.isMaximized() }));
  } catch (error) {
    logFailure('remembering the window', error);
  }
}
