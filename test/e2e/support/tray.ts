// Real pointer clicks on the real tray icon, which the test desktop puts at the top left of its screen.
import { execFileSync, spawnSync } from 'node:child_process';
import { expect } from '@playwright/test';

const ICON = ['12', '12'];
const SEPARATOR = undefined;
const rows = ['state', 'gateway', 'restart', SEPARATOR, 'backedUp', 'backup', SEPARATOR, 'open', 'quit'];
/** A separator's height, as a part of an item's. */
const SEPARATOR_HEIGHT = 0.5;

const xdotool = (...words) => execFileSync('xdotool', words, { encoding: 'utf8' });

/** The menu has no name: it is the one menu-sized window that hangs from the icon. */
function findMenu() {
  const { stdout } = spawnSync(
    'xdotool',
    ['search', '--onlyvisible', '--maxdepth', '1', '--name', '', 'getwindowgeometry', '%@'],
    { encoding: 'utf8' },
  );
  return [...stdout.matchAll(/Position: (-?\d+),(-?\d+).*\s+Geometry: (\d+)x(\d+)/g)]
    .map((match) => match.slice(1).map(Number))
    .map(([x, y, width, height]) => ({ x, y, width, height }))
    .find(({ x, y, width, height }) => x < 40 && y < 40 && width < 500 && height > 100 && height < 400);
}

export async function chooseFromTray(item) {
  let menu;
  xdotool('mousemove', ...ICON, 'click', '3');
  await expect.poll(() => (menu = findMenu()), { message: 'the tray menu opens' }).toBeDefined();
  const heightOf = (some) => some.reduce((sum, row) => sum + (row === SEPARATOR ? SEPARATOR_HEIGHT : 1), 0);
  const share = (heightOf(rows.slice(0, rows.indexOf(item))) + 0.5) / heightOf(rows);
  const point = [menu.x + menu.width / 2, menu.y + menu.height * share].map((value) =>
    String(Math.round(value)),
  );
  xdotool('mousemove', '--sync', ...point, 'click', '1');
  await expect.poll(findMenu, { message: 'the tray menu closes' }).toBeUndefined();
}
