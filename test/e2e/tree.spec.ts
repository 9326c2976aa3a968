import { existsSync } from 'node:fs';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('files and folders are moved by dragging, with their unsaved text', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const { files, dialog } = window;
  for (const path of ['plan.md', 'trips/porto.md', 'old/plan.md']) apus.write(path, `Of ${path}\n`);
  const move = () => dialog.getByRole('button', { name: 'Move' }).click();
  await window.go('Files');
  await files.open('plan.md');
  await files.type('Not saved.');

  await test.step('a name that is taken is refused', async () => {
    await files.entry('plan.md').dragTo(files.entry('old'));
    await move();
    await expect(dialog.getByRole('alert')).toContainText('old/plan.md');
    await window.button('Cancel').click();
    expect(apus.read('old/plan.md')).toBe('Of old/plan.md\n');
  });

  await test.step('into a folder', async () => {
    await files.entry('plan.md').dragTo(files.entry('trips'));
    await move();
    await expect(files.entry('trips/plan.md')).toHaveAttribute('title', /Unsaved/);
    await files.save();
    expect(apus.read('trips/plan.md')).toBe('Of plan.md\nNot saved.');
    expect(existsSync(apus.path('plan.md'))).toBe(false);
  });

  await test.step('a folder goes into another but not into itself, and can be undone', async () => {
    await files.entry('trips').dragTo(files.entry('trips/porto.md'));
    await expect(dialog).toBeHidden();
    await files.entry('trips').dragTo(files.entry('old'));
    await move();
    await expect(window.main).toContainText('Moved to old/trips');
    expect(apus.read('old/trips/porto.md')).toBe('Of trips/porto.md\n');
    await window.button('Undo').click();
    await expect.poll(() => existsSync(apus.path('trips/porto.md'))).toBe(true);
  });

  await test.step('out to the top', async () => {
    await files.entry('trips/porto.md').dragTo(files.entry('.gitignore'));
    await move();
    await expect(files.entry('porto.md')).toBeVisible();
  });
});

test('a picture is shown and follows its file, and one that is damaged says so', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const { page, files } = window;
  const pictureOf = (width) => page.screenshot({ clip: { x: 0, y: 0, width, height: 300 } });
  apus.write('map.png', await pictureOf(800));
  apus.write('cut.png', (await pictureOf(800)).subarray(0, 40));
  apus.write('words.png', 'No picture at all');
  apus.write('sound.mp3', Buffer.from([0xff, 0xfb, 0, 0, 0, 1, 0, 0]));
  await window.go('Files');
  await files.entry('map.png').click();
  const picture = page.getByRole('img', { name: 'map.png' });
  await expect(picture).toHaveJSProperty('naturalWidth', 800);
  await checkLooks(page, 'picture');
  await expect(picture).toBeInViewport({ ratio: 1 });
  apus.write('map.png', await pictureOf(120));
  await expect(picture).toHaveJSProperty('naturalWidth', 120);

  for (const name of ['cut.png', 'words.png']) {
    await files.entry(name).click();
    await expect(page.getByRole('tabpanel', { name })).toContainText('This picture cannot be shown');
  }
  await checkLooks(page, 'damaged-picture');
  await files.entry('sound.mp3').click();
  await expect(window.main).toContainText('This file cannot be opened here');
  await checkLooks(page, 'unopenable');
});
