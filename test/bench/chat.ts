// The chat in the real app, with 5,000 messages and 5,000 conversations. After `npm run build`:
// `node scripts/test-desktop.ts node test/bench/chat.ts`
import { ensureElectron } from '../../scripts/lib/electron.ts';
import { Apus } from '../e2e/support/apus.ts';
import { storeConversations } from '../support/long-conversation.ts';
import { startMockModel } from '../support/mock-model.ts';
import { median } from './support.ts';

const TURNS = 2500;
ensureElectron();
const model = await startMockModel({ latency: 5, chunkSize: 20 });
const apus = new Apus({ baseUrl: model.baseUrl, apiKey: 'none' });

/** The time between frames while the messages move so far in each, and the page's own work, which a busy machine does not lengthen. */
async function frames(page, stepPx, count = 300) {
  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const workedMs = async () =>
    1000 *
    (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const before = await workedMs();
  const times = await page.getByRole('log').evaluate(
    async ({ parentElement: scroller }, [stepPx, count]) => {
      const stamps = [];
      while (stamps.length <= count) {
        await new Promise(requestAnimationFrame);
        stamps.push(performance.now());
        scroller.scrollBy(0, stepPx);
      }
      return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
    },
    [stepPx, count],
  );
  const workMs = ((await workedMs()) - before) / count;
  await tools.detach();
  const sorted = times.toSorted((a, b) => a - b);
  const round = (ms) => Number(ms.toFixed(1));
  return {
    'median ms': round(median(times)),
    '95th ms': round(sorted[Math.floor(count * 0.95)]),
    'worst ms': round(sorted.at(-1)),
    'CPU ms a frame': round(workMs),
    elements: await page.evaluate(() => document.querySelectorAll('*').length),
  };
}

/** From a click to the frame that shows the text, measured in the page. */
const untilShown = (button, text) =>
  button.evaluate(async (element, text) => {
    const start = performance.now();
    element.click();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('[role=log]')?.textContent.includes(text));
    return Math.round(performance.now() - start);
  }, text);

try {
  const window = await apus.launchReady();
  const { page, chat } = window;
  storeConversations(apus.state, { turns: TURNS, conversations: 5000 });
  await window.go('Skills');
  await page.reload();
  await chat.conversations.nth(1).click();
  await window.go('Skills');
  await page.reload();
  await window.go('Skills');
  const opening = {
    'Chat, with 5,000 conversations': await untilShown(window.link('Chat'), 'Topic 5000'),
    'a conversation of 5,000 messages': await untilShown(chat.conversations.first(), `Message ${TURNS}`),
  };
  const rows = { 'at rest': await frames(page, 0), 'scrolling up as pages load': await frames(page, -60) };

  await page.getByRole('log').evaluate(async (log) => {
    while (log.textContent.includes('Show earlier messages')) {
      log.parentElement.scrollTop = -log.scrollHeight;
      await new Promise(requestAnimationFrame);
    }
  });
  rows['scrolling, all loaded'] = await frames(page, 60);
  rows['scrolling fast, all loaded'] = await frames(page, 300);

  model.willReply('A paragraph of a **long** reply, with a [link](https://example.com).\n\n'.repeat(400));
  await chat.send('Tell me more');
  await chat.reply.getByText('A paragraph').first().waitFor();
  rows['a reply streams, all loaded'] = await frames(page, 0);
  console.table(opening);
  console.table(rows);
} finally {
  await apus.dispose();
  await model.stop();
}
