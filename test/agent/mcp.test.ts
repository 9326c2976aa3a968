import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { insideFence } from '../../src-main/agent/tools/untrusted.ts';
import { isAlive } from '../e2e/support/processes.ts';
import { readyHome, talkingHome } from '../support/home.ts';
import { notesServer } from '../support/mcp-server.ts';
import { toolCall } from '../support/mock-model.ts';
import { ownServer, toolsOf } from './support.ts';

const program = { command: process.execPath, args: [resolve('test/support/mcp-server.ts')] };
const withNotes = (more) => ({ mcp: { servers: { notes: { ...program, ...more } } } });
const patiently = { timeout: 20_000 };

const expectEnded = (pids) => expect.poll(() => pids.filter(isAlive), patiently).toEqual([]);
const pidsIn = (file) => vi.waitFor(() => JSON.parse(readFileSync(file, 'utf8')), patiently);

function notesOf(apus, options) {
  const tools = toolsOf(apus, options);
  const call = (tool, input) => tools.use('mcp_call', { server: 'notes', tool, arguments: input });
  const text = async (tool, input) => insideFence((await call(tool, input)).output);
  return { ...tools, call, text, about: async () => JSON.parse(await text('about')) };
}

test('tools are looked up and called, and one that may change things asks', async () => {
  vi.stubEnv('NOTES_KEY', 'a-long-fig-word');
  vi.stubEnv('OTHER_KEY', 'not for the server');
  const apus = await readyHome({ config: withNotes({ env: { KEY: 'is ${NOTES_KEY}' } }) });
  const { use, call, text, about, asked } = notesOf(apus, { answers: ['deny', 'always'] });
  const found = insideFence((await use('mcp_tools', { query: 'saves' })).output);
  expect(JSON.parse(found)).toMatchObject({
    server: 'notes',
    tool: 'add_note',
    arguments: { required: ['text'] },
  });
  expect((await call('add_note', { text: 'no' })).status).toBe('failed');
  await call('add_note', { text: 'figs' });
  await call('add_note', '{"text": "dates"}');
  expect([await text('list_notes'), asked.length]).toEqual(['figs,dates', 2]);
  expect(await call('add_note', {})).toEqual({
    status: 'failed',
    output: expect.stringContaining('"required":["text"]'),
  });
  expect((await call('nothing')).output).toContain('no tool called nothing');
  expect((await call('picture')).attachments).toMatchObject([{ mediaType: 'image/png' }]);
  expect((await call('long', { chars: 100_000 })).output.length).toBeLessThan(31_000);
  const { env, pid } = await about();
  expect([env.KEY, env.OTHER_KEY, env.NOTES_KEY]).toEqual(['is [NOTES_KEY]', undefined, undefined]);
  await apus.host.close();
  await expectEnded([pid]);
});

test('a server comes back after a crash, and follows the config', async () => {
  const apus = await readyHome({ config: withNotes({ trust: true }) });
  const { text, about } = notesOf(apus);
  expect(await text('crash')).toMatch(/ended before it had answered.*out of ink/);
  expect(await text('add_note', { text: 'unasked' })).toBe('Now 1');
  apus.configure(withNotes({ env: { MOOD: 'new' } }));
  const { env, pid } = await about();
  expect(env.MOOD).toBe('new');
  await apus.call('mcp.remove', { name: 'notes' });
  await expectEnded([pid]);
  expect(toolsOf(apus).names).not.toContain('mcp_call');
});

// Windows has a transport of its own, and all of it but its way of ending a program can run anywhere.
const transports = [...new Set([process.platform, 'win32'])];

test.for(transports)(
  'a server that is missing, silent or too wordy gives a plain sentence, as on %s',
  async (system) => {
    const servers = {
      missing: { command: 'no-such-program' },
      silent: { command: process.execPath, args: ['-e', 'process.stdin.resume()'], timeoutSeconds: 0.2 },
      keyless: { ...program, env: { KEY: '${NOT_SET_ANYWHERE}' } },
      notes: program,
    };
    const apus = await readyHome({ config: { mcp: { servers } } });
    const { text } = notesOf(apus);
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue(system);
    onTestFinished(() => platform.mockRestore());
    const check = (name) => expect(apus.call('mcp.check', { name })).rejects;
    await check('missing').toThrow(/no-such-program.*not found/);
    await check('silent').toThrow('did not answer in 0.2 seconds');
    await check('keyless').toThrow('apus secrets set NOT_SET_ANYWHERE');
    expect(await text('long', { chars: 11 * 2 ** 20 })).toContain('larger than 10 MiB');
  },
);

test('a server of a kind that Apus does not speak is named as that', async () => {
  const error = { code: -32022, message: 'No.', data: { supported: ['2026-07-28'] } };
  const { host } = await ownServer(undefined, ({ url }, response) =>
    url === '/sse' ? response.writeHead(405).end() : response.writeHead(400).end(JSON.stringify({ error })),
  );
  const servers = { older: { url: `http://${host}/sse` }, newer: { url: `http://${host}/mcp` } };
  const { call } = await readyHome({ config: { mcp: { servers } } });
  await expect(call('mcp.check', { name: 'older' })).rejects.toThrow('usually ends in /mcp');
  await expect(call('mcp.check', { name: 'newer' })).rejects.toThrow('only a newer MCP');
});

test('Stop ends a busy server, and what it started', async () => {
  const apus = await readyHome({ config: withNotes() });
  const { call, stop } = notesOf(apus);
  const pidFile = join(apus.home, 'pids');
  const hanging = call('hang', { pidFile });
  const pids = await pidsIn(pidFile);
  stop();
  expect((await hanging).output).toContain('Stopped');
  await expectEnded(pids);
});

test('schemas stay out of the request, and a killed gateway leaves no server', async () => {
  const apus = await talkingHome({
    config: { ...withNotes(), tools: { web: { search: { service: 'provider' } } } },
  });
  const gateway = await apus.startGateway();
  const pidFile = join(apus.home, 'pids');
  apus.model.willReply(
    toolCall('mcp_tools', {}),
    toolCall('mcp_call', { server: 'notes', tool: 'hang', arguments: { pidFile } }),
  );
  const saying = apus.say('Go on.').catch(() => undefined);
  const pids = await pidsIn(pidFile);
  const [first, second] = apus.model.requests;
  expect(JSON.stringify(first)).not.toContain('add_note');
  expect(Buffer.byteLength(JSON.stringify([first.messages, first.tools]))).toBeLessThan(9000);
  expect(second.tools).toEqual(first.tools);
  await gateway.stop('SIGKILL');
  await Promise.all([saying, expectEnded(pids)]);
});

test('an HTTP server, added by the CLI, gets its key from the keychain and may restart', async () => {
  const sessions = new Map();
  const { host } = await ownServer(undefined, async (request, response) => {
    if (request.headers.authorization !== 'Bearer fig-word') return response.writeHead(401).end();
    const id = request.headers['mcp-session-id'];
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
      onsessionclosed: (ended) => void sessions.delete(ended),
    });
    await notesServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  const apus = await readyHome();
  const url = `http://${host}/mcp`;
  await apus.run(['mcp', 'add', 'notes', url, '--header', 'Authorization'], { input: 'Bearer fig-word\n' });
  expect(readFileSync(apus.configFile, 'utf8')).not.toContain('fig-word');
  expect(await apus.json('mcp', 'list')).toEqual({
    servers: [{ name: 'notes', target: url, trust: false, enabled: true }],
  });
  expect((await apus.json('mcp', 'check', 'notes')).tools[0]).toEqual({ name: 'add_note', asks: true });
  await expect.poll(() => sessions.size, patiently).toBe(0);
  const { text } = notesOf(apus);
  expect(await text('list_notes')).toBe('None');
  sessions.clear();
  expect(await text('list_notes')).toBe('None');
  expect(await text('long', { chars: 11 * 2 ** 20 })).toContain('larger than 10 MiB');
  const [name] = await apus.host.secrets.storedNames();
  await apus.host.secrets.store(name, 'Bearer wrong');
  expect(await text('list_notes')).toContain('refused the key');
  await apus.call('mcp.remove', { name: 'notes' });
  expect(await apus.host.secrets.storedNames()).toEqual([]);
});

test('plain secrets in the new settings are masked when read, and never written', async () => {
  const servers = {
    one: {
      command: 'notes',
      args: ['--api-key', 'SECRET', '--token=SECRET', 'db://me:SECRET@db', 'plain'],
      env: { ANY: 'SECRET', REF: '${REF}' },
    },
    two: { url: 'https://notes.example/mcp?key=SECRET', headers: { 'X-Any': 'SECRET' } },
  };
  const apus = await readyHome({
    config: { mcp: { servers }, tools: { web: { search: { apiKey: 'SECRET' } } } },
  });
  const keys = ['mcp', 'tools', 'mcp.servers.one.env.ANY', 'mcp.servers.one.args.1'];
  const shown = await Promise.all([
    ...keys.map((key) => apus.call('config.get', { key })),
    apus.call('mcp.list', {}),
  ]);
  expect(JSON.stringify(shown)).not.toContain('SECRET');
  expect(JSON.stringify(shown)).toMatch(/plain.*\$\{REF\}/);
  await expect(
    apus.call('config.set', { key: 'mcp.servers.one.env.MY_TOKEN', value: 'word' }),
  ).rejects.toThrow('never writes a key');
  apus.configure({});
  for (const [name, server] of Object.entries(servers)) await apus.call('mcp.add', { name, server });
  expect(readFileSync(apus.configFile, 'utf8')).not.toContain('SECRET');
  await expect(apus.call('mcp.add', { name: 'one', server: program })).rejects.toThrow('already');
});
