// The editor in the real app: typing in 2 MiB, and a workspace of 13,650 files.
// Linux only. Build first, then: node scripts/test-desktop.ts node test/bench/editor.ts
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureElectron } from '../../scripts/lib/electron.ts';
import { Apus } from '../e2e/support/apus.ts';
import { withStalls } from './in-window.ts';
import { median, timed } from './support.ts';

const SETTLE_MS = 4000;
const LINE = '- A line of notes about **nothing much**, with a [link](https://example.org) in it.\n';
const figures = {};
const note = (name, value) => (figures[name] = Math.round(value * 100) / 100);

const watchingMain = async (name, work) =>
  note(`${name}: longest stall of the main process, ms`, (await withStalls(apus, work)).mainMs);

/** A key's latency runs from its press to the end of the next frame. Pauses let the draft be examined. */
async function type(name, path, text) {
  apus.write(path, text);
  await window.files.search.fill(path);
  await window.page.getByRole('button', { name: path, exact: true }).click();
  await window.files.editor.getByText('nothing').first().waitFor();
  await sleep(SETTLE_MS);
  await window.files.search.fill('');
  await window.files.editor.click();
  await window.page.evaluate(() => {
    globalThis.latencies = [];
    globalThis.measure ??= ({ timeStamp }) =>
      globalThis.requestAnimationFrame(() =>
        setTimeout(() => globalThis.latencies.push(performance.now() - timeStamp)),
      );
    globalThis.addEventListener('keydown', globalThis.measure, true);
  });
  await watchingMain(name, async () => {
    for (const pauseMs of [1300, 1500, 2500]) {
      await window.page.keyboard.type('The quick brown fox jumps over the lazy dog. ', { delay: 70 });
      await sleep(pauseMs);
    }
  });
  const latencies = (await window.page.evaluate(() => globalThis.latencies)).sort((a, b) => a - b);
  note(`${name}: median key, ms`, median(latencies));
  note(`${name}: 95th percentile key, ms`, latencies[Math.floor(latencies.length * 0.95)]);
  note(`${name}: slowest key, ms`, latencies.at(-1));
}

ensureElectron();
const apus = new Apus({});
let window;
try {
  window = await apus.launchReady({ withModel: false });
  await window.go('Files');
  await window.files.editor.waitFor();

  const large = LINE.repeat((2 ** 21 - 1000) / LINE.length);
  await type('2 KiB', 'small.md', LINE.repeat(24));
  await type('2 MiB', 'large.md', large);
  await type('2 MiB in the prompt', 'MEMORY.md', large);

  for (let at = 0; at < 10_000; at++) apus.write(`notes/${at}.md`, `${LINE.repeat(10)}Number ${at}.\n`);
  for (let at = 0; at < 3650; at++)
    apus.write(
      `memory/${new Date(Date.UTC(2015, 0, 1 + at)).toISOString().slice(0, 10)}.md`,
      LINE.repeat(10),
    );
  await watchingMain('13,650 files arrive', async () => {
    const listed = () => window.files.entry('memory').getByText('3,650').waitFor({ timeout: 300_000 });
    note('13,650 files arrive: until the tree has them, ms', await timed(listed));
    await sleep(4 * SETTLE_MS);
  });
  const openFolder = (path) =>
    window.files.entry(path).evaluate(async (row) => {
      const start = performance.now();
      row.click();
      await new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(done)));
      return performance.now() - start;
    });
  note('opening a folder of 10,000, ms', await openFolder('notes'));
  note('opening a folder of 3,650 logs, ms', await openFolder('memory'));
  await watchingMain('search', async () => {
    const search = async () => {
      await window.files.search.fill('Number 9999.');
      await window.page.getByText('1 line in 1 file').waitFor();
    };
    note('search of 13,650 files, ms', await timed(search));
  });
} finally {
  console.table(figures);
  await apus.dispose();
}
