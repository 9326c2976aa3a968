import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { downloadModel } from '../../src-main/memory/meaning/download.ts';
import { downloadState, modelFolder } from '../../src-main/memory/meaning/local-model.ts';
import { emptyHome, readyHome } from '../support/home.ts';
import { startHub } from '../support/model-hub.ts';

const weights = randomBytes(50_000);
const sha256 = createHash('sha256').update(weights).digest('hex');
const model = {
  name: 'some/model',
  revision: 'abc',
  files: [{ path: 'onnx/weights', bytes: 50_000, sha256 }],
};

async function hubOf(files) {
  const hub = await startHub(files);
  onTestFinished(hub.stop);
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  for (const name of ['http_proxy', 'HTTP_PROXY', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  return hub;
}

async function setUp() {
  const { paths } = emptyHome().host;
  return {
    hub: await hubOf({ weights }),
    folder: modelFolder(paths, model),
    download: () => downloadModel(paths, undefined, model),
    state: () => downloadState(paths, model),
  };
}

test('a download that breaks off is not taken for whole, and goes on from where it stopped', async () => {
  const { hub, folder, download, state } = await setUp();
  let cut;
  hub.misbehave = (_, response) => {
    response.writeHead(200, { 'content-length': weights.length }).write(weights.subarray(0, 20_000));
    cut = () => response.destroy();
  };
  const failed = expect(download()).rejects.toThrow('Check your connection');
  await expect.poll(() => state().done, { timeout: 20_000 }).toBe(20_000);
  cut();
  await failed;
  expect(state()).toEqual({ isWhole: false, done: 20_000, total: 50_000 });

  await download();
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, 'bytes=20000-']);
  expect(readFileSync(join(folder, 'weights')).equals(weights)).toBe(true);
});

test.each([
  ['other bytes', 200, randomBytes(50_000), 'is not the model'],
  ['a sign-in page', 200, '<h1>Sign in</h1>', 'is not the model'],
  ['too much', 200, Buffer.concat([weights, weights]), 'is not the model'],
  ['a refusal', 403, 'No', 'error 403'],
])('%s from the hub leaves nothing behind', async (_, status, body, message) => {
  const { hub, folder, download, state } = await setUp();
  hub.misbehave = (_, response) => response.writeHead(status).end(body);
  await expect(download()).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
  await download();
  expect(state().isWhole).toBe(true);
});

test('a whole model is fetched once, and a damaged one again', async () => {
  const { hub, folder, download } = await setUp();
  await Promise.all([download(), download()]);
  expect(hub.requests).toHaveLength(1);
  writeFileSync(join(folder, 'weights'), Buffer.alloc(50_000));
  await download();
  expect(readFileSync(join(folder, 'weights')).equals(weights)).toBe(true);
});

test('a proxy in the environment is used', async () => {
  const { hub, download, state } = await setUp();
  const proxy = await startHub({});
  onTestFinished(proxy.stop);
  const asked = [];
  proxy.server.removeAllListeners('request');
  proxy.server.on('request', ({ url }, response) => (asked.push(url), response.end(weights)));
  proxy.server.on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(hub.server.address().port, '127.0.0.1');
    socket
      .on('error', () => onward.destroy())
      .pipe(onward.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  vi.stubEnv('HTTP_PROXY', proxy.url);
  await download();
  expect(asked[0]).toContain(new URL(hub.url).host);
  expect(state().isWhole).toBe(true);
});

test('switching off stops a download, and leaves it off', async () => {
  const { call } = await readyHome();
  const hub = await hubOf({});
  hub.misbehave = (_, response) => response.writeHead(200).write('{');
  const indexing = call('meaning.index', {});
  await expect
    .poll(() => call('meaning.status', {}), { timeout: 20_000 })
    .toMatchObject({ state: 'downloading', download: { done: 1 } });
  await call('meaning.set', { enabled: false });
  expect((await indexing).state).toBe('off');
});

test('with no hub, "memory index" still succeeds, unless meaning is insisted on', async () => {
  const { run } = await readyHome();
  const hub = await hubOf({});
  const env = { HF_ENDPOINT: hub.url };
  hub.misbehave = (_, response) => response.destroy();
  const plain = await run(['memory', 'index', '--json'], { env });
  expect(plain.code).toBe(0);
  expect(JSON.parse(plain.stdout).meaning).toMatchObject({
    state: 'off',
    problem: expect.stringContaining('Could not download'),
  });
  expect(plain.stderr).toContain('Keyword search works without it');
  hub.misbehave = (_, response) => response.writeHead(503).end();
  expect(await run(['memory', 'index', '--meaning'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('error 503'),
  });
});
