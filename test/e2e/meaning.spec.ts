import { realModelFiles, startHub } from '../support/model-hub.ts';
import { expect, test } from './fixtures.ts';

test('the switch downloads the model, and a note is then found in other words', async ({ apus }) => {
  test.slow();
  const files = await realModelFiles();
  const hub = await startHub(files);
  apus.env.HF_ENDPOINT = hub.url;
  try {
    const window = await apus.launchReady({ withModel: false });
    const card = window.main.getByRole('group', { name: 'Search by meaning' });
    const toggle = card.getByRole('switch');
    apus.write('memory/2024-02-11.md', '- Our beagle Max chewed through a slipper.\n');
    await window.go('Memory');
    await window.main.getByText('Search', { exact: true }).click();
    await expect(card).toContainText('24 MB');

    hub.misbehave = (_, response) => response.writeHead(503).end();
    await toggle.click();
    await expect(card.getByRole('alert')).toContainText('error 503');
    await expect(toggle).not.toBeChecked();

    let finish;
    hub.misbehave = (name, response) => {
      if (!name.endsWith('.onnx')) return false;
      response.write(files[name].subarray(0, 10e6));
      finish = () => response.end(files[name].subarray(10e6));
    };
    await window.button('Try again').click();
    await expect(card).toContainText('Downloading: 11 MB of 24 MB', { timeout: 30_000 });
    finish();
    await expect(card).toContainText('Ready', { timeout: 60_000 });
    await window.button('Read again').click();
    await expect(card).toContainText('Reading your notes');
    await expect(card).toContainText('Ready', { timeout: 60_000 });

    await window.main.getByRole('searchbox').fill('dog');
    await expect(window.main).toContainText('beagle', { timeout: 30_000 });
    await toggle.click();
    await window.button('Free 24 MB').click();
    await expect(card).toContainText('needs one download');
  } finally {
    hub.stop();
  }
});
