import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findDate } from '../../src-main/memory/search/dates.ts';
import { startClearing } from '../../src-main/memory/search/store.ts';
import { folded } from '../../src-main/memory/search/terms.ts';
import { connect } from '../../src-main/platform/sqlite.ts';
import { readyHome, setClock, writeFile } from '../support/home.ts';

async function homeWith(files, options) {
  const apus = await readyHome(options);
  for (const [path, content] of Object.entries(files)) apus.write(path, content);
  const find = async (query, limit) => (await apus.call('memory.search', { query, limit })).results;
  const places = async (query) => (await find(query)).map(({ path, line }) => `${path}:${line}`);
  return { ...apus, find, places };
}

test('a question finds its line in any form of the word, script or spelling, and the match is marked', async () => {
  const cases = [
    ['runs', 'Went running by the canal', 'running'],
    ['what did I buy?', 'Bought six eggs', 'Bought'],
    ['my mum', 'Mother is coming over', 'Mother'],
    ['CAFE', 'The cafe\u0301 on the corner', 'café'],
    ['Zoë', "Zoe's recital", "Zoe's"],
    ['strasse', 'Die Straße ist gesperrt', 'Straße'],
    ['Lodz', 'A train to Łódź', 'Łódź'],
    ['калитка', 'Пароль от калитки', 'калитки'],
    ['我的猫叫什么', '家里那只猫名字是小白', '猫'],
    ['北京', '下周要去北京出差', '北京'],
    ['ラーメン', '東京でﾗｰﾒﾝを食べた', 'ﾗｰﾒﾝ'],
    ['병원은', '내일 병원에 갑니다', '병원'],
    ['ข้าวผัด', 'ฉันชอบกินข้าวผัดมาก', 'ข้าวผัด'],
    ['C++', 'Learning C++ slowly', 'C++'],
    ['"ERR-4021" AND (NEAR* -', 'Printer shows ERR-4021', 'ERR'],
    ['🎉', 'Passed the exam 🎉', '🎉'],
    ['The Who', 'Tickets for the Who', 'the Who'],
    [':-%', 'A face :-% here', ':-%'],
    ['orthod', 'Orthodontist at nine', 'Orthodontist'],
    ['ferry', `${'Nothing much. '.repeat(900)}The ferry leaves. ${'Filler. '.repeat(90)}`, 'ferry'],
  ];
  const apus = await homeWith({ 'memory/notes.md': cases.map(([, line]) => `- ${line}`).join('\n') });
  for (const [at, [query, , marked]] of cases.entries()) {
    const [{ line, text = '', marks = [[]] } = {}] = await apus.find(query);
    expect([query, line, text.slice(...marks[0])]).toEqual([query, at + 1, marked]);
    expect(text.length).toBeLessThan(310);
  }
  for (const query of ['"', '*', '\0', '\ud800', 'a:b OR', '南京', "'); --"])
    expect(await apus.find(query), query).toEqual([]);
  await expect(apus.find('  ')).rejects.toThrow('give some words');
  await expect(apus.find('x'.repeat(2001))).rejects.toThrow('at most 2000');
});

test('inflections, question words and names that are stop words do not hide a note', async () => {
  const cases = [
    ['Katzen', 'Meine Katze heißt Mimi', 'Katze'],
    ['Wo ist die Brille?', 'Brille liegt im Auto', 'Brille'],
    ['Muenchen', 'Umzug nach München', 'München'],
    ["Quand est-ce que j'ai mangé ?", 'Manger chez Hélène', 'Manger'],
    ['cheval', 'Deux chevaux', 'chevaux'],
    ['comprar', 'Compré pan', 'Compré'],
    ['купить', 'Купила хлеб', 'Купила'],
    ['كتاب', 'قرأت الكتاب', 'الكتاب'],
    ['狗名字', '小黑是狗', '狗'],
    ['Who is Will?', 'Lunch with Will on Friday', 'Will'],
    ['IT department', 'Ask the department of IT', 'department'],
    ['"the who"?', 'Tickets for the Who', 'the Who'],
    ['quokka', `${'a'.repeat(5995)},quokka,${'b'.repeat(3000)}`, 'quokka'],
  ];
  const apus = await homeWith({
    ...Object.fromEntries(cases.map(([, line], at) => [`memory/${at}.md`, `- ${line}`])),
    'memory/decoys.md': 'Wo ist die Zeit hin\nQuand est-ce que j’ai dit ça\nIt will be the whole department',
  });
  for (const [at, [query, , marked]] of cases.entries()) {
    const [{ path, text = '', marks = [[]] } = {}] = await apus.find(query);
    expect([query, path, text.slice(...marks[0])]).toEqual([query, `memory/${at}.md`, marked]);
  }
  expect(await apus.find('the who')).toHaveLength(1);
});

test('files are searched as people save them, and only those that are memory', async () => {
  const apus = await homeWith({
    'memory.md': '\uFEFF# Memory\r\n\r\nwalrus\r\n',
    'Memory/Deep/Wide.MD': Buffer.from('\uFEFFone\r\nwalrus', 'utf16le'),
    'Memory/damaged.md': Buffer.from('\xff\n\n\nwalrus', 'latin1'),
    'Memory/kitchen-plans.txt': 'Oak worktop',
    'Memory/photo.png': Buffer.from('\0\x01walrus'),
    'Memory/.trash/old.md': 'walrus',
    'notes.md': 'walrus',
  });
  expect((await apus.places('walrus')).sort()).toEqual([
    'Memory/Deep/Wide.MD:2',
    'Memory/damaged.md:4',
    'memory.md:3',
  ]);
  expect(await apus.places('kitchen')).toEqual(['Memory/kitchen-plans.txt:1']);
  expect(await apus.call('memory.index', {})).toMatchObject({ files: 4, skipped: ['Memory/photo.png'] });
});

test.each([
  ['last March', '2025-03-01', '2025-03-31'],
  ['last January', '2026-01-01', '2026-01-31'],
  ['in May last year', '2025-05-01', '2025-05-31'],
  ['on 3 May 2023', '2023-05-03', '2023-05-03'],
  ['May 3rd, 2023', '2023-05-03', '2023-05-03'],
  ['2023-05-03', '2023-05-03', '2023-05-03'],
  ['23/5/2023', '2023-05-23', '2023-05-23'],
  ['2023年5月', '2023-05-01', '2023-05-31'],
  ['5월 3일', '05-03', '05-03'],
  ['in February', '02-01', '02-29'],
  ['in 2024', '2024-01-01', '2024-12-31'],
  ['어제', '2026-03-10', '2026-03-10'],
  ['three days ago', '2026-03-08', '2026-03-08'],
  ['last week', '2026-03-02', '2026-03-08'],
  ['in the last 10 days', '2026-03-01', '2026-03-11'],
  ['last Wednesday', '2026-03-04', '2026-03-04'],
  ['invoice INV-2042, ticket #2019', undefined, undefined],
  ['May I march with Jan?', undefined, undefined],
])('on Wednesday 2026-03-11, "%s" is from %s to %s', (question, from, to) => {
  expect(findDate(folded(question), () => '2026-03-11')?.period).toEqual(from && { from, to });
});

test("a date picks the day, in the user's zone, and age alone buries nothing", async () => {
  const log = (date, note) => [`memory/${date}.md`, `# ${date}\n\n- ${note}\n`];
  const apus = await homeWith(
    Object.fromEntries([
      log('2016-01-04', 'The dentist said the crown is fine'),
      log('2026-03-09', 'Saw the dentist'),
      log('2026-05-08', 'Saw the dentist yesterday, and nothing happened'),
      log('2026-05-09', 'Planted beans'),
    ]),
    { settings: { userTimezone: 'Asia/Tokyo' } },
  );
  setClock('2026-05-09T17:30Z');
  expect((await apus.places('what happened yesterday?'))[0]).toBe('memory/2026-05-09.md:3');
  expect((await apus.places('dentist last March'))[0]).toBe('memory/2026-03-09.md:3');
  expect((await apus.places('dentist crown'))[0]).toBe('memory/2016-01-04.md:3');
});

test('an old note with several words comes before a crowd of new ones with one', async () => {
  const crowd = Array.from({ length: 120 }, (_, at) => [
    `memory/new-${at}.md`,
    at % 2 ? 'Passport photo' : 'Safe bet',
  ]);
  const apus = await homeWith({
    'memory/2012-05-05.md': `- ${'Gardening and cooking. '.repeat(30)}\n- The passport is in the safe upstairs`,
    ...Object.fromEntries([
      ...crowd,
      ...['a', 'b', 'c', 'd', 'e'].map((name) => [`memory/${name}.md`, 'Coffee']),
    ]),
  });
  expect((await apus.places('Is my passport in the safe or the tea tin?'))[0]).toBe('memory/2012-05-05.md:2');
});

test('results cover many files, and a long file gives each of its good lines', async () => {
  const days = Array.from({ length: 28 }, (_, at) => `memory/2025-02-${String(at + 1).padStart(2, '0')}.md`);
  const apus = await homeWith({
    ...Object.fromEntries(days.map((path) => [path, '- Swam\n'.repeat(30)])),
    'MEMORY.md': `- Allergy: nuts\n- Allergy: cats\n${'- Filler line\n'.repeat(9000)}- Allergy: dust\n`,
  });
  expect(new Set((await apus.find('swim', 20)).map(({ path }) => path)).size).toBe(20);
  expect((await apus.places('allergies')).sort()).toEqual(['MEMORY.md:1', 'MEMORY.md:2', 'MEMORY.md:9003']);
});

test('an edit is seen at once, even one that keeps the size and the time', async () => {
  const apus = await homeWith({ 'MEMORY.md': 'otter', 'memory/a/b.md': 'heron', 'memory/c.md': 'stoat' });
  const elsewhere = join(apus.home, 'other name.md');
  fs.linkSync(apus.path('memory/c.md'), elsewhere);
  const edits = [
    [apus.path('memory/a/b.md'), 'heron', 'crane'],
    [apus.path('MEMORY.md'), 'otter', 'bison'],
    [elsewhere, 'stoat', 'tapir'],
  ];
  for (const [file, before, after] of edits) {
    fs.utimesSync(file, 1e9, 1e9);
    await expect.poll(async () => (await apus.call('memory.index', {})).read).toBe(0);
    expect(await apus.find(before)).toHaveLength(1);
    fs.writeFileSync(file, after);
    fs.utimesSync(file, 1e9, 1e9);
    expect([(await apus.find(after)).length, await apus.find(before)]).toEqual([1, []]);
  }
  fs.renameSync(apus.path('memory/a'), apus.path('memory/z'));
  expect(await apus.places('crane')).toEqual(['memory/z/b.md:1']);
  apus.remove('memory');
  expect(await apus.places('crane')).toEqual([]);
  apus.write('memory/new.md', '\ncrane');
  expect(await Promise.all([apus.places('crane'), apus.places('crane')])).toEqual([
    ['memory/new.md:2'],
    ['memory/new.md:2'],
  ]);
});

test('a link is followed only while it is trusted', async () => {
  const apus = await homeWith({ 'memory/a.md': 'heron' });
  writeFile(join(apus.home, 'vault', 'b.md'), 'otter');
  fs.symlinkSync(join(apus.home, 'vault'), apus.path('memory/vault'));
  fs.symlinkSync(apus.path('memory'), apus.path('memory/circle'));
  expect(await apus.places('otter heron')).toEqual(['memory/a.md:1']);
  await apus.call('context.trustLink', { path: 'memory/vault' });
  expect(await apus.places('otter')).toEqual(['memory/vault/b.md:1']);
  writeFile(join(apus.home, 'vault', 'b.md'), 'bison');
  expect(await apus.places('bison')).toEqual(['memory/vault/b.md:1']);
  apus.host.workspace().database.run('DELETE FROM trusted_targets');
  expect(await apus.places('bison')).toEqual([]);
});

test('an index that is damaged, half cleared or deleted while open fills itself again', async () => {
  const apus = await homeWith({ 'memory/a.md': 'heron' });
  const database = apus.host.agentDatabase('main');
  const file = apus.host.paths.agentDatabase('main');
  function damage() {
    const raw = connect(file, 1000).unsafeMode();
    raw.exec('DELETE FROM search_terms_data WHERE id > 10');
    raw.close();
  }
  const remove = () => (fs.rmSync(file), database.transaction(() => undefined));
  for (const mishap of [
    damage,
    () => startClearing({ workspace: apus.host.workspace(), database }),
    remove,
  ]) {
    await expect.poll(async () => (await apus.call('memory.index', {})).read).toBe(0);
    await mishap();
    expect(await apus.places('heron')).toEqual(['memory/a.md:1']);
  }
});

test('the command line searches, rebuilds, and starts again when the database is deleted', async () => {
  const apus = await homeWith({ 'memory/2025-02-01.md': '# 2025-02-01\n\n- Fed the heron\n' });
  expect(await apus.places('heron')).toHaveLength(1);
  expect(await apus.json('memory', 'index', '--rebuild', '--no-meaning')).toMatchObject({
    files: 1,
    read: 1,
  });
  expect(await apus.places('heron')).toHaveLength(1);
  await apus.host.close();
  fs.rmSync(dirname(apus.host.paths.agentDatabase('main')), { recursive: true });
  expect((await apus.run(['memory', 'search', '-feeding', 'herons'])).stdout).toBe(
    'memory/2025-02-01.md:3\n  - Fed the heron\n',
  );
});
