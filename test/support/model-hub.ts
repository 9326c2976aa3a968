// A model hub on loopback, and the real search model, which is downloaded by name once and then kept.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join, resolve } from 'node:path';
import { downloadModel } from '../../src-main/memory/meaning/download.ts';
import { localModel, modelFolder } from '../../src-main/memory/meaning/local-model.ts';

const root = resolve('node_modules/.cache/apus');

/** Gives the folder that holds it. */
export async function realModel() {
  const paths = { root, lock: (name) => join(root, `${name}.lock`) };
  await downloadModel(paths);
  return modelFolder(paths);
}

export async function realModelFiles() {
  const folder = await realModel();
  return Object.fromEntries(
    localModel.files.map(({ path }) => [basename(path), readFileSync(join(folder, basename(path)))]),
  );
}

/** Like the real one, it redirects to where the bytes are. `hub.misbehave` may answer in its place, once. */
export async function startHub(files) {
  const server = createServer((request, response) => {
    const name = basename(request.url);
    if (request.url.includes('/resolve/'))
      return response.writeHead(302, { location: `/bytes/${name}` }).end();
    const { range } = request.headers;
    hub.requests.push({ name, range });
    const { misbehave } = hub;
    if (misbehave && misbehave(name, response) !== false) return (hub.misbehave = undefined);
    response.writeHead(range ? 206 : 200).end(files[name].subarray(Number(/\d+/.exec(range ?? '0')[0])));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub = {
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    stop: () => void server.close().closeAllConnections(),
  };
  return hub;
}
