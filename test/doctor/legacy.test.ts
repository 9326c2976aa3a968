import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src-main/platform/text.ts';
import { emptyHome, readyHome, writeFile } from '../support/home.ts';
import { troubleOf } from './support.ts';

const AT = '2026-01-02T03:04:05.000Z';
const attestation = `apus-workspace-attestation:v1\n${AT}\ngenerated:AGENTS.md:${sha256('x')}\n`;
const rowsOf = ({ host }) => host.stateDatabase().all('SELECT * FROM legacy_state ORDER BY source');

test('valid files are imported and go, empty hashed ones go, and all others stay and are named', async () => {
  const apus = await readyHome();
  const base = join(apus.home, 'base');
  apus.configure({
    agents: { defaults: { workspace: base }, entries: { main: { workspace: apus.folder } } },
  });
  const hashed = (name) => join(apus.state, 'workspace-attestations', `${sha256(name)}.attested`);
  const going = {
    [apus.path('apus-workspace-state.json')]: `\uFEFF{"version":1,\r\n"onboardingCompletedAt":"${AT}"}`,
    [join(base, 'apus-workspace-state.json.doctor-importing')]: `{"version":1,"bootstrapSeededAt":"${AT}"}`,
    [`${base}.attested`]: attestation.replaceAll('\n', '\r\n'),
    [hashed(apus.folder)]: attestation,
    [hashed('empty')]: '',
  };
  const staying = {
    [join(base, 'apus-workspace-state.json')]: '{"version":2}',
    [`${apus.folder}.attested`]: '',
    [hashed('cut')]: attestation.slice(0, -9),
    [join(base, '.apus', 'workspace-state.json')]: '{"version":1}',
  };
  for (const [path, text] of Object.entries({ ...going, ...staying })) writeFile(path, text);
  fs.utimesSync(hashed(apus.folder), 1e9, 1e9);

  await apus.call('doctor.fix', {});
  expect(Object.keys(going).filter((path) => fs.existsSync(path))).toEqual([]);
  for (const [path, text] of Object.entries(staying)) expect(fs.readFileSync(path, 'utf8')).toBe(text);
  const left = await troubleOf(apus);
  expect(left.map(({ path }) => path).sort()).toEqual(Object.keys(staying).sort());
  expect(left.at(-1).message).toContain('too old');
  expect(rowsOf(apus)).toMatchObject([
    { workspace_path: base, generated: JSON.stringify({ 'AGENTS.md': sha256('x') }) },
    { workspace_path: base, bootstrap_seeded_at: AT },
    { workspace_path: apus.folder, attested_at: new Date(1e12).toISOString() },
    { workspace_path: apus.folder, setup_completed_at: AT },
  ]);

  await apus.call('doctor.undo', {});
  for (const [path, text] of Object.entries(going)) expect(fs.readFileSync(path, 'utf8')).toBe(text);
  expect([rowsOf(apus), fs.statSync(hashed(apus.folder)).mtimeMs]).toEqual([[], 1e12]);
});

test('a source stays if its row does not read back', async () => {
  const apus = await readyHome();
  writeFile(`${apus.folder}.attested`, attestation);
  apus.host
    .stateDatabase()
    .run('CREATE TRIGGER lose AFTER INSERT ON legacy_state BEGIN DELETE FROM legacy_state; END');
  const { fixes } = await apus.call('doctor.fix', { only: { id: 'legacy.state' } });
  expect(fixes).toMatchObject([{ problem: expect.stringContaining('did not read back') }]);
  expect(fs.existsSync(`${apus.folder}.attested`)).toBe(true);
});

test('a workspace that an older release attested, and that has gone, is not seeded anew', async () => {
  const apus = emptyHome();
  writeFile(`${apus.folder}.attested`, attestation);
  await apus.call('doctor.fix', {});
  await expect(apus.call('agents.setup', {})).rejects.toMatchObject({ code: 'workspace_missing' });
});
