import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';

const MAX_TABS = 80;

/** Runs axe on the screen as it is, light at the smallest size and dark at the usual one, and keeps a picture of each. */
export async function checkLooks(page, name) {
  await expect(page.getByRole('status').getByText(/^Loading/)).toHaveCount(0);
  for (const [colorScheme, width, height] of [
    ['light', 900, 600],
    ['dark', 1120, 760],
  ]) {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) });
    // Electron cannot open the blank page that axe otherwise works in.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    // The page is the same in the dark but for its colours.
    const { violations } = await (
      colorScheme === 'dark' ? axe.withRules(['color-contrast', 'link-in-text-block']) : axe
    ).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}

/** A ring may be drawn by the box around a control, as it is for the message field. */
function focusOf(element) {
  if (element !== document.activeElement) return 'elsewhere';
  const boxes = [element, element.parentElement, element.parentElement.parentElement];
  return boxes.some((box) => getComputedStyle(box).outlineStyle !== 'none') ? 'shown' : 'not shown';
}

/** Goes to a control with the Tab key alone, and checks that its focus can be seen. */
export async function tabTo(control) {
  await control.waitFor();
  // A control that has the focus already must be reachable too.
  await control.page().keyboard.press('Shift+Tab');
  let focus;
  for (let tabs = 0; tabs < MAX_TABS && (focus = await control.evaluate(focusOf)) === 'elsewhere'; tabs++)
    await control.page().keyboard.press('Tab');
  expect(focus, `the focus of ${control}`).toBe('shown');
}
