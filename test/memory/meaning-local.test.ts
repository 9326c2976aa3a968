// With the real model.
import { cpSync, existsSync, writeFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { modelFolder } from '../../src-main/memory/meaning/local-model.ts';
import {
  IDLE_MS,
  modelProcessIds,
  readLocally,
  unloadModel,
} from '../../src-main/memory/meaning/model-runner.ts';
import { isAlive } from '../e2e/support/processes.ts';
import { readyHome } from '../support/home.ts';
import { realModel, realModelFiles, startHub } from '../support/model-hub.ts';

const logs = {
  '2024-01-05': '- Paid the electricity bill.\n- Took the Toyota in for new brake pads.',
  '2024-02-11': '- Our beagle Max chewed through a slipper.',
  '2024-03-02': '- The dentist says that a molar needs a filling.\n- Sent invoice INV-2041.',
  '2024-04-09':
    '- Booked flights to Osaka.\n- Sent invoice INV-2042. Last March was far busier, in 2024 too.',
  '2024-05-20': '- 今天在 Kubernetes 上部署了新的数据库，Kubernetes 很稳定。\n- 東京で寿司を食べた。',
  '2024-06-01': '- Read a long article on gardening, cooking, Kubernetes, football and opera.',
};

let cached;
beforeAll(async () => void (cached = await realModel()), 600_000);

async function home({ hasModel = true } = {}) {
  const apus = await readyHome();
  onTestFinished(unloadModel);
  for (const [day, text] of Object.entries(logs)) apus.write(`memory/${day}.md`, `# ${day}\n\n${text}\n`);
  const models = modelFolder(apus.host.paths);
  if (hasModel) cpSync(cached, models, { recursive: true });
  const search = (query) => apus.call('memory.search', { query });
  return { ...apus, models, search, first: async (query) => (await search(query)).results[0] };
}

test('notes are found in other words, and nothing that keywords found is found worse', async () => {
  const { call, search, first, append, models } = await home();
  const byKeywords = [
    '数据库',
    '寿司を食べた',
    'Kubernetes 部署',
    'Kubernetes',
    'INV-2041',
    'INV-2042',
    'March 2024',
  ];
  const places = () => Promise.all(byKeywords.map(async (query) => (await first(query)).path));
  const before = await places();
  expect((await search('dog')).results).toEqual([]);

  expect((await call('meaning.index', {})).state).toBe('ready');
  expect(await places()).toEqual(before);
  expect(await first('dog')).toMatchObject({ path: 'memory/2024-02-11.md', line: 3 });
  expect(await first('When was the car repaired?')).toMatchObject({ path: 'memory/2024-01-05.md', line: 4 });
  expect(await first('toothache')).toMatchObject({ path: 'memory/2024-03-02.md' });
  expect(await search('quantum chromodynamics')).toEqual({ results: [], method: 'keywords+meaning' });
  expect(await search('数据库')).toMatchObject({
    method: 'keywords',
    note: expect.stringContaining('language'),
  });

  append('memory/2024-06-01.md', '- Practised the cello for an hour.\n');
  expect(await first('musical instrument')).toMatchObject({ path: 'memory/2024-06-01.md', line: 4 });

  await call('meaning.remove', {});
  expect(existsSync(models)).toBe(false);
  expect(await call('meaning.status', {})).toMatchObject({ state: 'off', passages: { done: 0 } });
});

test('if the model is missing or damaged, keywords answer and say so', async () => {
  const { call, search, models } = await home({ hasModel: false });
  const fallback = (why) => ({
    method: 'keywords',
    results: [{ line: 3 }],
    note: expect.stringContaining(why),
  });
  await call('meaning.set', { enabled: true });
  expect((await call('meaning.status', {})).state).toBe('missing');
  expect(await search('beagle')).toMatchObject(fallback('not downloaded'));

  cpSync(cached, models, { recursive: true });
  const weights = join(models, 'model_quantized.onnx');
  writeFileSync(weights, Buffer.alloc(statSync(weights).size));
  expect(await search('beagle')).toMatchObject(fallback('model failed'));
});

test('its process ends when idle, and comes back after it has died', async () => {
  onTestFinished(unloadModel);
  const dying = expect(readLocally(cached, 'A dog')).rejects.toThrow('model failed');
  process.kill(modelProcessIds()[0]);
  await dying;

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  expect((await readLocally(cached, "The neighbour's dog barked.")).words).toHaveLength(3);
  const [pid] = modelProcessIds();
  vi.advanceTimersByTime(IDLE_MS - 1);
  expect(modelProcessIds()).toEqual([pid]);
  vi.advanceTimersByTime(1);
  vi.useRealTimers();
  await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
});

test('"apus memory index" downloads the model, and the next search uses it', async () => {
  const { run, json } = await home({ hasModel: false });
  const hub = await startHub(await realModelFiles());
  onTestFinished(hub.stop);
  const { stdout, stderr } = await run(['memory', 'index'], { env: { HF_ENDPOINT: hub.url } });
  expect(stdout, stderr).toContain('Search by meaning is on');
  expect((await json('memory', 'search', 'dog')).results[0].text).toContain('beagle');
}, 60_000);
