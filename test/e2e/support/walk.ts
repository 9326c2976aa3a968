// Goes through the window by keyboard, and checks the looks of each stop.
import { expect, test } from '@playwright/test';
import { checkLooks, tabTo } from './looks.ts';

/** Each stop brings its own time, so that the limit grows with the walk. */
const STOP_MS = 20_000;

export function walker(window) {
  const { page, dialog } = window;
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  async function press(control) {
    await tabTo(typeof control === 'string' ? window.button(control).first() : control);
    await keys('Enter');
  }
  async function look(name, text, options) {
    test.setTimeout(test.info().timeout + STOP_MS);
    if (text) await expect(page.locator('body')).toContainText(text);
    await test.step(name, () => checkLooks(page, name, options));
  }
  async function lookInto(control, name, text) {
    await press(control);
    await dialog.waitFor();
    await look(name, text);
    await keys('Escape');
    await expect(dialog).toBeHidden();
  }
  return { keys, press, look, lookInto, window, page, main: window.main };
}
