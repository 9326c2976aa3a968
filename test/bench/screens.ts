// The window on a new, a heavy and a tenfold home, and the first run from launch to the first reply. Build, then:
//   node scripts/test-desktop.ts node test/bench/screens.ts FOLDER [first-run] [new] [heavy] [tenfold]
// The homes are kept in FOLDER for the next run. The page reports no stall below 50 ms.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureElectron } from '../../scripts/lib/electron.ts';
import { screenIds, screenLabels } from '../../src-main/contract/screens.ts';
import { Apus } from '../e2e/support/apus.ts';
import { startMockModel, toolCall } from '../support/mock-model.ts';
import { timeToOpen, withStalls } from './in-window.ts';
import { scratch, timed } from './support.ts';
import { prepareHome } from './wide/home.ts';

const SCALES = { new: 0, heavy: 1, tenfold: 10 };
const [cache = scratch(), ...named] = process.argv.slice(2);

async function firstRun(apus) {
  model.willReply('Hello.', toolCall('save_note', { text: 'hello' }), 'OK', 'What shall I call you?');
  const ms = await timed(async () => {
    const window = await apus.launch();
    await window.button('Create a new agent').click();
    await window.onboarding.connect(apus.connection);
    await window.chat.reply.getByText('What shall I call you?').waitFor();
  });
  console.log(`From the first launch to the first reply: ${Math.round(ms)} ms`);
}

function tasksIn({ page, main, chat, files }) {
  const { keyboard } = page;
  const part = async (name) => (await main.getByRole('radio', { name }).check(), settled());
  const settled = () => page.waitForFunction(() => !document.querySelector('.spin'));
  // At each frame: Playwright's other waits look less and less often.
  const shows = (pattern) =>
    page.waitForFunction((wanted) => wanted.test(document.body.textContent), pattern);
  async function search(box) {
    await box.fill('zzyzx');
    await shows(/No message has|Nothing found|No such change|No file has/);
  }
  return {
    chat: {
      'a search': () => search(main.getByRole('searchbox')),
      'a reply': async () => {
        const reply = `Reply ${Date.now()}`;
        model.willReply(reply);
        await chat.draft.fill('Hello');
        await chat.sendButton.click();
        await shows(RegExp(reply));
      },
      'the palette': async () => {
        await keyboard.press('Control+k');
        await keyboard.type('diary');
        await shows(/notes\/diary.md/);
        await keyboard.press('Escape');
      },
    },
    files: {
      'a save': async () => (await files.type('.'), files.save()),
      'a search': () => search(files.search),
    },
    memory: {
      'daily notes': () => part('Daily notes'),
      'a search': async () => (await part('Search'), search(main.getByRole('searchbox'))),
    },
    activity: { 'a search': () => search(main.getByRole('searchbox')) },
  };
}

async function walk(apus, size) {
  Object.assign(apus.env, await prepareHome(join(cache, size), SCALES[size], model.baseUrl));
  const table = {};
  async function measure(name, work) {
    const { ms, mainMs, pageMs } = await withStalls(apus, work);
    const figures = { ms, 'main stall': mainMs, 'page stall': pageMs };
    table[name] = Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Math.round(value)]));
  }
  const window = await apus.launch();
  window.page.setDefaultTimeout(120_000);
  try {
    await window.chat.draft.waitFor();
    const isReady = () => window.sidebar.getByText(/is ready/).waitFor();
    const isChecked = () => window.sidebar.getByText(/^Back(ed up|up needs)/).waitFor();
    await measure('from Chat until the agent is ready', () =>
      timed(() => Promise.all([isReady(), isChecked()])),
    );
    await measure('the next 5 s', () => timed(() => sleep(5000)));
    const tasks = tasksIn(window);
    for (const id of [...screenIds.slice(1), 'chat']) {
      await measure(screenLabels[id], () => timeToOpen(window, id));
      for (const [name, task] of Object.entries(tasks[id] ?? {}))
        await measure(`${screenLabels[id]}: ${name}`, () => timed(task));
    }
  } finally {
    console.log(size);
    console.table(table);
  }
}

ensureElectron();
const model = await startMockModel();
for (const size of named.length > 0 ? named : ['first-run', 'new', 'heavy']) {
  const apus = new Apus({ baseUrl: model.baseUrl, apiKey: 'none' });
  await (size === 'first-run' ? firstRun(apus) : walk(apus, size)).finally(() => apus.dispose());
}
await model.stop();
