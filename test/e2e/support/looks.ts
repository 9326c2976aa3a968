import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';

/** Runs axe on the screen as it is, light at the smallest size and dark at a usual one, and keeps a picture of each. */
export async function checkLooks(page, name) {
  for (const [colorScheme, width, height] of [
    ['light', 900, 600],
    ['dark', 1200, 760],
  ]) {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) });
    // Electron cannot open the blank page that axe otherwise works in.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}
