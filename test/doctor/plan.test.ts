import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configEdits } from '../../src-main/doctor/plan/config-steps.ts';
import { outsideFile, setMode } from '../../src-main/doctor/plan/disk-steps.ts';
import { moveToKeychain } from '../../src-main/doctor/plan/key-steps.ts';
import { putRows } from '../../src-main/doctor/plan/row-step.ts';
import { applyPlans, lastRun, previewPlan, undoLast } from '../../src-main/doctor/plan/run.ts';
import { workspaceFiles } from '../../src-main/doctor/plan/workspace-step.ts';
import { sha256 } from '../../src-main/platform/text.ts';
import { readyHome } from '../support/home.ts';
import { filesHolding } from './support.ts';

const notes = (count) =>
  Array.from({ length: count }, (_, at) => ({ path: `notes/${at}.md`, bytes: Buffer.from(`note ${at}`) }));

test('a plan of every kind is shown, applied once, and undone after a restart', async () => {
  const apus = await readyHome();
  const { host, configFile } = apus;
  const key = ['my', 'own', 'words', 'here'].join('-');
  const written = `// mine\r\n{ models: { providers: { a: { apiKey: '${key}' } } } }\r\n`;
  fs.writeFileSync(configFile, written);
  fs.chmodSync(configFile, 0o644);
  const [folder, outside] = [join(apus.home, 'new', 'b'), join(apus.home, 'some', 'file.txt')];
  const soul = fs.readFileSync(apus.path('SOUL.md'));
  const steps = [
    ...moveToKeychain(['models', 'providers', 'a', 'apiKey'], 'A_KEY', key),
    workspaceFiles(apus.folder, [{ path: 'SOUL.md', bytes: null, base: sha256(soul) }]),
    configEdits([
      [['agents', 'entries', 'main', 'workspace'], apus.folder],
      [['agents', 'entries', 'b', 'workspace'], folder],
    ]),
    workspaceFiles(folder, notes(120)),
    setMode(configFile, 0o600),
    outsideFile(outside, Buffer.from('x')),
    putRows({ table: 'agent_homes', key: ['agent_id'] }, () => [{ agent_id: 'b', path: folder }], 'A row'),
  ];
  expect(JSON.stringify(previewPlan(host, { title: 'All', steps }))).not.toContain(key);
  expect(fs.readFileSync(configFile, 'utf8')).toBe(written);

  expect(await applyPlans(host, 'import', [{ title: 'All', steps }])).toEqual([{ title: 'All' }]);
  expect(filesHolding(apus.state, key)).toEqual([]);
  expect(await host.secrets.stored('A_KEY')).toBe(key);
  expect(fs.readdirSync(join(folder, 'notes'))).toHaveLength(120);
  expect((await apus.call('history.list', {})).changes[0]).toMatchObject({
    path: 'SOUL.md',
    author: 'import',
  });
  await applyPlans(host, 'import', [{ title: 'Again', steps: steps.slice(2) }]);
  expect([lastRun(host, 'import').titles, lastRun(host, 'doctor')]).toEqual([['All'], undefined]);

  expect(await undoLast(apus.openHost().host, 'import')).toEqual([{ title: 'All' }]);
  expect(fs.readFileSync(configFile, 'utf8')).toBe(written);
  if (process.platform !== 'win32') expect(fs.statSync(configFile).mode & 0o777).toBe(0o644);
  expect(fs.readFileSync(apus.path('SOUL.md'))).toEqual(soul);
  expect(['new', 'some'].filter((name) => fs.existsSync(join(apus.home, name)))).toEqual([]);
  expect(await host.secrets.storedNames()).toEqual([]);
  expect(await undoLast(host, 'import')).toEqual([]);
});

test('an undo keeps later edits, and the steps that they rest on', async () => {
  const apus = await readyHome();
  const { host, call } = apus;
  await applyPlans(host, 'doctor', [
    { title: 'Port', steps: [configEdits([[['tools', 'exec', 'timeoutSeconds'], 5]])] },
    { title: 'Notes', steps: [configEdits([[['mine'], 1]]), workspaceFiles(apus.folder, notes(2))] },
  ]);
  apus.write('notes/1.md', 'edited');
  await call('config.set', { key: 'integrity.mode', value: 'enforce' });
  expect(await undoLast(host, 'doctor')).toEqual([
    { title: 'Notes', problem: expect.stringContaining('notes/1.md has changed since') },
    { title: 'Port' },
  ]);
  expect([apus.has('notes/0.md'), apus.read('notes/1.md')]).toEqual([false, 'edited']);
  const config = JSON.parse(fs.readFileSync(apus.configFile, 'utf8'));
  expect(config).toMatchObject({ mine: 1, integrity: { mode: 'enforce' } });
  expect(config.tools).toBeUndefined();
});

test('a step that fails stops its own plan, and what was done before it can be undone', async () => {
  const apus = await readyHome();
  const clash = workspaceFiles(apus.folder, [{ path: 'soul.md', bytes: Buffer.from('other') }]);
  const [first, second] = notes(2).map((note) => workspaceFiles(apus.folder, [note]));
  const [outcome] = await applyPlans(apus.host, 'doctor', [{ title: 'Half', steps: [first, clash, second] }]);
  expect(outcome.problem).toContain('soul.md');
  expect(fs.readdirSync(apus.path('notes'))).toEqual(['0.md']);
  await undoLast(apus.host, 'doctor');
  expect(apus.has('notes')).toBe(false);
});
