import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editConfig } from '../../src-main/config/edit.ts';
import { emptyHome } from '../support/home.ts';

const commented = `// my settings
{
  myNotes: {a: 1}, /* keep */
  agents: { defaults: { model: "local/old" } }, // the model
  models: { providers: { local: { baseUrl: "http://127.0.0.1:1/v1", apiKey: "\${DEMO_KEY}" } } },
}
`;

test.each([
  ['LF', (text) => Buffer.from(text)],
  ['CRLF with a BOM', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['mixed line ends', (text) => Buffer.from(text.replace('model\n', 'model\r\n'))],
  ['Latin-1', (text) => Buffer.from(text.replace('my ', 'Zoë ').replace('the model', 'modèle'), 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])("an edit changes only that value's bytes (%s)", async (_, save) => {
  const { call, configFile } = emptyHome();
  writeFileSync(configFile, save(commented));
  await call('config.set', { key: 'agents.defaults.model', value: 'local/new' });
  expect(readFileSync(configFile)).toEqual(save(commented.replace('local/old', 'local/new')));
});

test('a wrong value or a plain key is refused, and the file stays', async () => {
  const { call, configFile } = emptyHome();
  writeFileSync(configFile, commented);
  await expect(call('config.set', { key: 'gateway.port', value: 'high' })).rejects.toThrow('gateway.port');
  await expect(call('config.set', { key: 'gateway.bind', value: 'lan' })).rejects.toThrow('loopback');
  await expect(call('config.set', { key: 'models.providers.x', value: { apiKey: 'plain' } })).rejects.toThrow(
    'never writes a key',
  );
  expect(readFileSync(configFile, 'utf8')).toBe(commented);
});

test('a wrong value in the file can be mended with an edit', async () => {
  const { call, configure } = emptyHome();
  configure({ gateway: { port: 'high' } });
  await expect(call('agents.list', {})).rejects.toThrow('gateway.port');
  await call('config.set', { key: 'gateway.port', value: 0 });
  expect((await call('agents.list', {})).agents).toHaveLength(1);
});

test('when the file breaks, the last good config stays in force, and a new start names the line', async () => {
  const { call, configFile, openHost } = emptyHome({ settings: { bootstrapMaxChars: 123 } });
  const limit = async () => (await call('config.get', { key: 'agents.defaults.bootstrapMaxChars' })).value;
  expect(await limit()).toBe(123);
  writeFileSync(configFile, '{\n  agents: {\n    oops\n}');
  expect(await limit()).toBe(123);
  expect((await call('agents.status', {})).configProblem).toContain('line 4');
  await expect(openHost().call('agents.list', {})).rejects.toThrow('line 4');
});

test('defaults are readable, and a plain key never is', async () => {
  const { call } = emptyHome({
    config: { gateway: {}, models: { providers: { x: { apiKey: 'plain-key' } } } },
  });
  expect(await call('config.get', { key: 'gateway.port' })).toEqual({ value: 18820 });
  expect(JSON.stringify(await call('config.get', { key: 'models' }))).not.toContain('plain-key');
  expect(await call('config.get', { key: 'models.providers.x.apiKey' })).toEqual({ value: '********' });
});

test("an agent's own sandbox key leaves the other as the defaults have it", () => {
  const entries = { main: { sandbox: { mode: 'non-main' } } };
  const { host } = emptyHome({
    settings: { sandbox: { workspaceAccess: 'none' } },
    config: { agents: { entries } },
  });
  expect(host.agent().settings.sandbox).toEqual({ mode: 'non-main', workspaceAccess: 'none' });
});

test.each([
  ['{s:{a:1,b:2}}', '{s:{b:2}}'],
  ['{s:{b:2,"a":{x:[1]}}}', '{s:{b:2}}'],
  [
    '{\n  // Zoë 🪶\n  s: {\n    a: "é",\n    b: 2, // two\n  },\n}\n',
    '{\n  // Zoë 🪶\n  s: {\n    b: 2, // two\n  },\n}\n',
  ],
  ['{s:{a:1 /* one */ ,b:2}}', '{s:{ /* one */ b:2}}'],
])('removing a key from %j takes nothing else', async (before, after) => {
  const { host, configFile } = emptyHome();
  writeFileSync(configFile, before);
  await editConfig(host.paths, [[['s', 'a'], undefined]]);
  expect(readFileSync(configFile, 'utf8')).toBe(after);
});
