import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { toolsOf } from '../agent/support.ts';
import { readyHome, talkingHome } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';
import { twoMachines } from '../support/two-machines.ts';

const FILE = 'memory/FACTS.md';
const placesOf = ({ remains }) => remains.map(({ place }) => place);

const found = async (apus) => (await apus.call('memory.search', { query: 'zorvaxin' })).results;

/** Git's objects are compressed, and are looked at through git. */
const filesHolding = ({ state }, word) =>
  readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => ['utf8', 'utf16le'].some((encoding) => readFileSync(file).includes(word, 0, encoding)))
    .map((file) => relative(state, file));

test('a fact goes from files, index, prompt, ledger and receipts, to the last byte', async () => {
  const apus = await talkingHome({ settings: { userTimezone: 'UTC' } });
  const log = `memory/${new Date().toISOString().slice(0, 10)}.md`;
  const { fact } = await apus.call('facts.add', { text: 'Takes zorvaxin daily' });
  await apus.call('facts.add', { text: 'Has a cat' });
  await apus.call('agents.files.set', {
    name: 'MEMORY.md',
    content: '- An older note: took to taking zorvaxin daily\n- Rows\n',
  });
  apus.write(
    'MEMORY.md',
    Buffer.from('\uFEFF- Likes hills. She is taking Zorvaxin daily. Plays chess.\r\n', 'utf16le'),
  );
  apus.write(
    'USER.md',
    '- Be brief.\n<!-- observed: 2026-01-01 | status: active -->\n- Remind me to take zorvaxin daily.\n',
  );
  apus.write(log, '- 09:00 Bought bread\n- 09:05 Said that she now takes her\n  zorvaxin daily\n');
  const turn = await apus.say('Hello');
  expect(await found(apus)).not.toEqual([]);
  expect(filesHolding(apus, 'orvaxin').length).toBeGreaterThan(4);

  const { mentions } = await apus.call('facts.mentions', { what: fact.id });
  expect(mentions.map(({ path }) => path)).toEqual([FILE, 'MEMORY.md', 'USER.md', log, log]);
  expect(placesOf(await apus.call('facts.forget', { what: fact.id }))).toEqual([]);
  expect(filesHolding(apus, 'orvaxin')).toEqual([]);
  expect(readFileSync(apus.path('MEMORY.md'), 'utf16le')).toBe('\uFEFF- Likes hills. Plays chess.\r\n');
  expect(apus.read('USER.md')).toBe('- Be brief.\n');
  const { prompt } = await apus.call('context.ofTurn', { turnId: turn.id });
  expect(prompt).toContain('- [forgotten]\n- Has a cat');
  await apus.say('Hello again');
  expect(apus.model.lastPrompt()).toContain('Bought bread');
  expect(JSON.stringify(apus.model.requests.at(-1))).not.toMatch(/orvaxin|forgotten/);

  const { changes } = await apus.call('history.list', { path: FILE });
  await apus.call('history.undo', { id: changes[0].id });
  expect(apus.read(FILE)).not.toContain('zorvaxin');
});

test('it says where copies remain, and extraction does not bring it back', async () => {
  const apus = await talkingHome();
  apus.model.willReply(toolCall('memory_save', { text: 'Takes zorvaxin daily' }), 'Saved.');
  await apus.say('I take zorvaxin daily.', { sessionKey: 'health' });
  apus.write('projects/plan.md', 'Order zorvaxin\n');
  await apus.call('backup.now', {});
  await toolsOf(apus).use('write', { path: 'TOOLS.md', content: 'The pharmacy has zorvaxin.\n' });
  const result = await apus.call('facts.forget', { what: 'zorvaxin' });
  expect(placesOf(result)).toEqual(['files', 'transcripts', 'records', 'git']);
  expect(result.remains.map(({ message }) => message).join()).toMatch(/projects\/plan\.md.*"health"/);
  expect(await found(apus)).toEqual([]);
  expect(apus.read('projects/plan.md')).toBe('Order zorvaxin\n');
  expect(await apus.call('facts.extract', {})).toEqual({ read: 0, left: 0 });
});

test('a line that was deleted by hand can still be taken out of the records', async () => {
  const apus = await talkingHome();
  apus.write('MEMORY.md', '- Takes zorvaxin\n- Rows\n');
  await apus.say('Hello');
  expect(await found(apus)).toHaveLength(1);
  apus.write('MEMORY.md', '- Rows\n');
  expect((await apus.call('facts.forget', { what: 'zorvaxin' })).removed).toEqual([]);
  expect(filesHolding(apus, 'orvaxin')).toEqual([]);
});

test('an extraction that was under way does not bring it back', async () => {
  const apus = await talkingHome();
  await apus.call('facts.add', { text: 'Takes zorvaxin' });
  await apus.say('I take zorvaxin.');
  apus.model.willReply(async () => {
    await apus.call('facts.forget', { what: 'zorvaxin' });
    return JSON.stringify({ text: 'Takes zorvaxin', quote: 'I take zorvaxin', stated: true });
  });
  await apus.call('facts.extract', {});
  expect((await apus.call('facts.list', {})).facts).toEqual([]);
});

test('it goes from the other computer’s facts, and the remote is named', async () => {
  const { a, b, syncBoth } = await twoMachines({ [FILE]: '- Takes zorvaxin\n- Has a cat\n' });
  await b.call('facts.add', { text: 'Takes zorvaxin' });
  const result = await a.call('facts.forget', { what: 'zorvaxin' });
  expect(result.remains.at(-1).message).toContain('history of the second copy');
  await syncBoth();
  expect(b.read(FILE)).toBe('- Has a cat\n');
});

test('other facts, and lines that the owner keeps, stay', async () => {
  const apus = await readyHome();
  const { fact } = await apus.call('facts.add', { text: 'Lives in Lisbon' });
  await apus.call('facts.add', { text: 'Sister lives in Lisbon' });
  apus.write('MEMORY.md', '- Her sister lives in Lisbon\n- Loves living in Lisbon\n- 她住在北京。喜欢猫。\n');
  const { mentions } = await apus.call('facts.mentions', { what: fact.id });
  const stating = mentions.filter(({ states }) => states);
  expect(stating.map(({ text }) => text)).toEqual(['Lives in Lisbon', 'Loves living in Lisbon']);
  const { remains } = await apus.call('facts.forget', { what: fact.id, only: stating.slice(0, 1) });
  expect(remains[0].message).toContain('still written in MEMORY.md');
  await apus.call('facts.forget', { what: '北京' });
  expect(apus.read('MEMORY.md')).toBe('- Her sister lives in Lisbon\n- Loves living in Lisbon\n- 喜欢猫。\n');
  await expect(apus.call('facts.forget', { what: 'Atlantis' })).rejects.toMatchObject({ code: 'not_found' });
  await expect(apus.call('facts.forget', { what: 'the' })).rejects.toMatchObject({ code: 'invalid_input' });
});

test('it takes the forms of a word and the rest of a wrapped sentence, and no word that only looks alike', async () => {
  const apus = await readyHome();
  const others = '- Cares about Tony\n- The plane was late\n';
  apus.write(
    'MEMORY.md',
    `- Sold both cars\n  to a neighbour\n- Planning a party\n- Живу в Москве\n- Plays chess\n${others}`,
  );
  for (const what of ['car', 'plans', 'Москва', 'play']) await apus.call('facts.forget', { what });
  await expect(apus.call('facts.forget', { what: 'ton' })).rejects.toMatchObject({ code: 'not_found' });
  expect(apus.read('MEMORY.md')).toBe(others);
});

test('whatever search can still find is named', async () => {
  const apus = await readyHome();
  apus.write('memory/health.org', 'Takes zorvaxin\nWalks daily\n');
  apus.write('memory/doses.csv', 'zorvaxin,2\n');
  apus.write('memory/zorvaxin.md', 'Twice a day\n');
  const { remains } = await apus.call('facts.forget', { what: 'zorvaxin' });
  expect(apus.read('memory/health.org')).toBe('Walks daily\n');
  const paths = (await found(apus)).map(({ path }) => path).sort();
  expect(paths).toEqual(['memory/doses.csv', 'memory/zorvaxin.md']);
  expect(remains[0].message).toContain(paths.join(', '));
});

test('forgetting neither accepts an outside edit nor looks like one', async () => {
  const apus = await talkingHome();
  await apus.call('agents.files.set', { name: 'USER.md', content: '- Takes zorvaxin\r\n- Be brief\r\n' });
  apus.write('MEMORY.md', '- Takes zorvaxin. Trusts Acme.\n');
  await apus.call('facts.forget', { what: 'zorvaxin' });
  expect((await apus.say('Hello')).notices).toEqual([
    expect.stringMatching(/^MEMORY.md was \w+ outside Apus. This/),
  ]);
  expect(filesHolding(apus, 'orvaxin')).toEqual([]);
});

test('the CLI removes several facts only when told to', async () => {
  const apus = await readyHome();
  apus.write(FILE, '- Likes green tea\n- Grows tea\n- Has a cat\n');
  expect(await apus.run(['memory', 'forget', 'tea'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect((await apus.json('memory', 'forget', 'tea', '--yes')).removed).toHaveLength(2);
  expect((await apus.json('memory', 'list')).results).toMatchObject([
    { path: FILE, line: 1, text: 'Has a cat', score: 1 },
  ]);
});
