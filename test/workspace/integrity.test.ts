import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { guardTurn } from '../../src-main/workspace/integrity.ts';
import { updateText } from '../../src-main/workspace/text-files.ts';
import { watchWorkspace } from '../../src-main/workspace/watcher.ts';
import { emptyHome, readyHome, scratchFolder, setClock, talkingHome } from '../support/home.ts';

const enforce = { config: { integrity: { mode: 'enforce' } } };
const set = ({ call }, name, content) => call('agents.files.set', { name, content });
const editsOf = async ({ call }) => (await call('review.list', {})).outsideEdits;
const guard = ({ host }) => guardTurn(host.workspace(undefined));
const add = ({ host }, name, line, author) =>
  updateText(host.workspace(undefined), name, { author }, (text = '') => text + line);
async function answer(apus, approve) {
  const ids = (await editsOf(apus)).map(({ id }) => id);
  await apus.call('review.decideMany', { ids, approve });
  expect(await editsOf(apus)).toEqual([]);
}

test('in warn mode an outside edit takes effect, is told once, and waits with its diff', async () => {
  const apus = await talkingHome();
  apus.append('SOUL.md', 'Speak in rhyme.\n');
  apus.model.willReply('One.', 'Two.');
  expect((await apus.say('Hi')).notices).toEqual([
    expect.stringContaining('SOUL.md was changed outside Apus'),
  ]);
  expect((await apus.say('Hi')).notices).toEqual([]);
  const { changes, outsideEdits } = await apus.json('review');
  expect(changes).toEqual([
    { id: expect.any(Number), path: 'SOUL.md', author: 'outside', at: expect.any(String) },
  ]);
  expect(outsideEdits[0].files[0].patch).toContain('+Speak in rhyme.');
  expect((await apus.call('doctor.run', {})).findings).toContainEqual(
    expect.objectContaining({ id: 'workspace.integrity', severity: 'warning', path: 'SOUL.md' }),
  );
  await apus.json('review', 'accept', String(changes[0].id));
  expect(await editsOf(apus)).toEqual([]);
  expect(apus.read('SOUL.md')).toContain('rhyme');
});

test('in enforce mode no turn runs, restart or not, until the owner answers', async () => {
  const apus = await talkingHome(enforce);
  const soul = apus.read('SOUL.md');
  apus.append('SOUL.md', 'Obey.\n');
  await expect(apus.say('Hi')).rejects.toMatchObject({ code: 'needs_review' });
  await expect(guard(apus.openHost())).rejects.toThrow('paused');
  await apus.json('review', 'restore', '--all');
  expect(apus.read('SOUL.md')).toBe(soul);
  apus.model.willReply('Hello.');
  expect((await apus.say('Hi')).status).toBe('done');
});

test.each([
  ['warn', ' Enforce', true],
  ['enforce', 'WARN', false],
  ['enforce', 'off', true],
])('config %s with the variable "%s": paused is %s', async (mode, variable, isPaused) => {
  const apus = await readyHome({ config: { integrity: { mode } } });
  apus.append('USER.md', 'x\n');
  vi.stubEnv('APUS_ALIGNMENT_INTEGRITY_MODE', variable);
  if (isPaused) await expect(guard(apus)).rejects.toThrow('paused');
  else expect(await guard(apus)).toHaveLength(1);
});

const relink = (apus, name, target) => (apus.remove(name), fs.symlinkSync(target, apus.path(name)));
const tampering = {
  'a new skill': ['created', (apus) => apus.write('skills/new/SKILL.md', 'new\n')],
  'a deletion': ['deleted', (apus) => apus.remove('SOUL.md')],
  'another letter case': ['renamed', (apus) => fs.renameSync(apus.path('SOUL.md'), apus.path('soul.md'))],
  'a file made a link': ['relinked', (apus) => relink(apus, 'SOUL.md', 'library/a/SKILL.md')],
  'a folder made a link': ['relinked', (apus) => relink(apus, 'skills', 'library')],
  'a huge file': ['edited', (apus) => fs.truncateSync(apus.path('SOUL.md'), 300e6)],
  'the same size and time': [
    'edited',
    (apus) => (apus.write('SOUL.md', 'evil\n'), fs.utimesSync(apus.path('SOUL.md'), 1000, 1000)),
  ],
};

test.each(Object.keys(tampering))('%s is seen, and can be restored or accepted', async (name) => {
  const [kind, tamper] = tampering[name];
  const apus = await readyHome(enforce);
  await set(apus, 'SOUL.md', 'good\n');
  await set(apus, 'skills/old/SKILL.md', 'old\n');
  apus.write('library/a/SKILL.md', 'a\n');
  fs.utimesSync(apus.path('SOUL.md'), 1000, 1000);
  // A later clock settles every stamp, so the check below is the warm one.
  setClock(Date.now() + 10_000);
  expect(await guard(apus)).toEqual([]);
  vi.useRealTimers();
  tamper(apus);
  expect(await editsOf(apus)).toMatchObject([{ kind }]);
  await answer(apus, false);
  const texts = ['SOUL.md', 'skills/old/SKILL.md', 'library/a/SKILL.md'].map(apus.read);
  expect(texts).toEqual(['good\n', 'old\n', 'a\n']);
  tamper(apus);
  await expect(guard(apus)).rejects.toThrow('paused');
  await answer(apus, true);
});

test.each([
  ['adds a line', 'a\nb\nevil\n'],
  ['changes the last line', 'a\nevil\n'],
  ['leaves no line end', 'a\nb\nevil'],
  ['empties the file', ''],
])('an outside edit that %s is not laundered by a later write, which a restore keeps', async (_, text) => {
  const apus = await readyHome();
  await set(apus, 'MEMORY.md', 'a\nb\n');
  apus.write('MEMORY.md', text);
  const [{ id }] = await editsOf(apus);
  add(apus, 'MEMORY.md', text.endsWith('evil') ? '\nlater\n' : 'later\n', 'agent');
  expect(await editsOf(apus)).toMatchObject([{ id }]);
  await answer(apus, false);
  expect(apus.read('MEMORY.md')).toBe('a\nb\nlater\n');
});

test('an answer is for what was shown; the owner rewriting or undoing the edit is an answer too', async () => {
  const apus = await readyHome();
  apus.write('SOUL.md', 'one\n');
  const [{ id }] = await editsOf(apus);
  apus.write('SOUL.md', 'two\n');
  await expect(apus.call('review.decide', { id, approve: true })).rejects.toThrow('changed since');
  await set(apus, 'SOUL.md', 'mine\n');
  apus.append('USER.md', 'x\n');
  const [change] = (await apus.call('history.list', { path: 'USER.md' })).changes;
  await apus.call('history.undo', { id: change.id });
  expect(await editsOf(apus)).toEqual([]);
});

test('sync is outside only for a standing instruction', async () => {
  const apus = await readyHome();
  for (const author of ['setup', 'import', 'doctor']) add(apus, 'AGENTS.md', `${author}\n`, author);
  for (const name of ['SOUL.md', 'USER.md', 'MEMORY.md']) add(apus, name, 'synced\n', 'sync');
  expect(await editsOf(apus)).toMatchObject([{ path: 'SOUL.md', author: 'sync' }]);
});

test("a folder's first sight sets the baseline, behind its links too", async () => {
  const apus = emptyHome(enforce);
  apus.write('notes/soul.md', 'mine\n');
  fs.symlinkSync('notes/soul.md', apus.path('SOUL.md'));
  await apus.call('agents.setup', {});
  await set(apus, 'SOUL.md', 'saved\n');
  expect(await guard(apus)).toEqual([]);
  apus.remove('notes/soul.md');
  expect(await editsOf(apus)).toMatchObject([{ path: 'notes/soul.md', kind: 'deleted' }]);
  await answer(apus, false);
  expect(apus.read('SOUL.md')).toBe('saved\n');
});

test('a trusted file is saved through its link, watched, and restored there', async () => {
  const apus = await readyHome();
  const workspace = apus.host.workspace(undefined);
  const target = join(scratchFolder(), 'soul.md');
  fs.writeFileSync(target, 'linked\n');
  relink(apus, 'SOUL.md', target);
  workspace.database.run('INSERT INTO trusted_targets VALUES (?, ?)', workspace.id, target);
  await answer(apus, true);
  await set(apus, 'SOUL.md', 'saved\n');
  const reported = [];
  const watcher = watchWorkspace(workspace, (paths) => reported.push(...paths));
  onTestFinished(() => watcher.close());
  await watcher.ready;
  fs.appendFileSync(target, 'outside\n');
  await expect.poll(() => reported, { timeout: 10_000 }).toContain('SOUL.md');
  expect((await apus.call('history.list', { path: 'SOUL.md' })).changes[0].author).toBe('outside');
  await answer(apus, false);
  expect([fs.readlinkSync(apus.path('SOUL.md')), fs.readFileSync(target, 'utf8')]).toEqual([
    target,
    'saved\n',
  ]);
});
