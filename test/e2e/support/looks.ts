import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';

const sizes = { smallest: { width: 900, height: 600 }, usual: { width: 1120, height: 760 } };
const MAX_TABS = 80;
/** Not as a part of a file's name or of a setting's. */
const JARGON = /(?<![\w./-])(git|json5?|remote|repository|commit|gateway|config)(?![\w/-]|\.\w)|"apus /i;

/** All that the page says, but for what it quotes of files and logs. */
function ownWords() {
  const page = document.body.cloneNode(true);
  for (const quoted of page.querySelectorAll('code, pre, .diff, .monaco-editor, style')) quoted.remove();
  return page.textContent;
}

async function show(page, colorScheme, size) {
  await page.setViewportSize(sizes[size]);
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
}

async function keepPictures(page, name) {
  for (const size in sizes)
    for (const colorScheme of ['light', 'dark']) {
      await show(page, colorScheme, size);
      await page.screenshot({ path: test.info().outputPath(`${name}-${size}-${colorScheme}.png`) });
    }
}

/** Runs all of axe's rules on the screen as it is, light at the smallest size and dark at the usual one. */
export async function checkLooks(page, name, { isLoading = false } = {}) {
  if (!isLoading)
    await expect(page.getByRole('status').getByText(/^(Loading|Checking|Opening|Looking).*…$/)).toHaveCount(
      0,
    );
  if (page.url().startsWith('apus:')) expect.soft(await page.evaluate(ownWords), name).not.toMatch(JARGON);
  if (process.env.APUS_TEST_PICTURES) await keepPictures(page, name);
  for (const [colorScheme, size] of [
    ['light', 'smallest'],
    ['dark', 'usual'],
  ]) {
    await show(page, colorScheme, size);
    // Loading axe takes longer than running it.
    const axeSource = (await page.evaluate(() => 'axe' in globalThis)) ? ';' : undefined;
    // Electron cannot open the blank page that axe otherwise works in.
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await axe.analyze();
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
