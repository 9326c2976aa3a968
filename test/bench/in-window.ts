// Measures taken in the running app.
import { screenLabels } from '../../src-main/contract/screens.ts';

/** From the click to the frame that shows the screen with nothing left loading. */
export const timeToOpen = (window, id) =>
  window.link(screenLabels[id]).evaluate(async (link, isEditor) => {
    const frame = () => new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(done)));
    const main = document.querySelector('main');
    const isLoading = () =>
      main.querySelector('.spin') ||
      main.textContent.includes('Looking…') ||
      (isEditor && !main.querySelector('.view-line'));
    const clickedAt = performance.now();
    link.click();
    do await frame();
    while (isLoading());
    return performance.now() - clickedAt;
  }, id === 'files');

/**
 * Gives what `work` gives as `ms`, with the longest times for which the main process and the page could not answer.
 * With BENCH_CPU set, for a busy machine, the first counts only the time that the thread itself ran.
 */
export async function withStalls(apus, work) {
  await apus.inMain((_, isCpu) => {
    globalThis.endWatch?.();
    const cpuMs = ({ user, system } = process.threadCpuUsage()) => (user + system) / 1000;
    const now = isCpu ? cpuMs : () => performance.now();
    let [last, longest] = [now(), 0];
    const tick = () => (longest = Math.max(longest, -last + (last = now())));
    const timer = setInterval(tick, 2);
    let result;
    globalThis.endWatch = () => (clearInterval(timer), (result ??= tick()));
  }, Boolean(process.env.BENCH_CPU));
  await apus.page.evaluate(() => {
    let longest = 0;
    const note = (tasks) => (longest = Math.max(longest, ...tasks.map(({ duration }) => duration)));
    const observer = new PerformanceObserver((list) => note(list.getEntries()));
    observer.observe({ type: 'longtask' });
    globalThis.endWatch = () => (note(observer.takeRecords()), observer.disconnect(), longest);
  });
  const ms = await work();
  const endWatch = () => globalThis.endWatch();
  return { ms, mainMs: await apus.inMain(endWatch), pageMs: await apus.page.evaluate(endWatch) };
}
