// Fetches a model from the hub. A download that broke off goes on from where it stopped.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, renameSync, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, fetch, type Dispatcher } from 'undici';
import { webAddress } from '../../contract/models.ts';
import { ApusError } from '../../contract/error.ts';
import { explained } from '../../platform/files.ts';
import { waitForLock } from '../../platform/lock.ts';
import { makePrivateFolder, type StatePaths } from '../../platform/paths.ts';
import { localModel, modelFolder, placesOf, sizeOf, type HubModel } from './local-model.ts';

type HubFile = HubModel['files'][number];
const PATIENCE_MS = 60_000;

function hubAddress(): string {
  const address = process.env.HF_ENDPOINT?.trim() || 'https://huggingface.co';
  if (webAddress.safeParse(address).success) return address.replace(/\/+$/, '');
  throw new ApusError(
    'invalid_input',
    'HF_ENDPOINT must be an address that starts with http:// or https://.',
  );
}

async function holds(file: string, { bytes, sha256 }: HubFile): Promise<boolean> {
  if (sizeOf(file) !== bytes) return false;
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex') === sha256;
}

async function fetchRest(
  url: URL,
  partial: string,
  bytes: number,
  dispatcher: Dispatcher,
  signal?: AbortSignal,
) {
  const had = sizeOf(partial);
  // A range counts bytes as they are sent, so they must not be compressed.
  const headers = { 'accept-encoding': 'identity', ...(had > 0 && { range: `bytes=${had}-` }) };
  const { ok, status, body } = await fetch(url, { dispatcher, signal, headers });
  if (!ok || !body) {
    const advice = 'Try again later, or set HF_ENDPOINT to a mirror.';
    throw new ApusError('remote_failed', `${url.host} would not give the model (error ${status}). ${advice}`);
  }
  const resumes = status === 206;
  async function* upToItsSize(chunks: AsyncIterable<Uint8Array>) {
    let size = resumes ? had : 0;
    for await (const chunk of chunks) {
      yield chunk;
      if ((size += chunk.length) > bytes) return;
    }
  }
  const file = createWriteStream(partial, { flags: resumes ? 'a' : 'w', mode: 0o600, flush: true });
  await pipeline(upToItsSize(body), file);
}

function explain(error: unknown, { host }: URL): never {
  explained('save', 'the model', () => {
    // The network's failures come as a TypeError, with the reason as its cause.
    if (!(error instanceof TypeError)) throw error;
  });
  throw new ApusError(
    'remote_failed',
    `Could not download the model from ${host}. Check your connection and try again.`,
  );
}

/** Also mends a model that was damaged on the disk. */
export async function downloadModel(
  paths: StatePaths,
  signal?: AbortSignal,
  model = localModel,
): Promise<void> {
  const folder = modelFolder(paths, model);
  const release = await waitForLock(paths.lock('meaning-download'), { signal });
  let dispatcher: Dispatcher | undefined;
  try {
    for (const file of model.files) {
      const { whole, partial } = placesOf(folder, file.path);
      if (await holds(whole, file)) continue;
      const url = new URL(`${hubAddress()}/${model.name}/resolve/${model.revision}/${file.path}`);
      explained('save', 'the model', () => {
        makePrivateFolder(folder);
        rmSync(whole, { force: true });
      });
      dispatcher ??= new EnvHttpProxyAgent({ headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS });
      if (sizeOf(partial) < file.bytes)
        await fetchRest(url, partial, file.bytes, dispatcher, signal).catch((error) => explain(error, url));
      if (!(await holds(partial, file))) {
        rmSync(partial, { force: true });
        const advice = 'If this network asks you to sign in, do that first. Then try again.';
        throw new ApusError(
          'remote_failed',
          `What ${url.host} sent is not the model, and was thrown away. ${advice}`,
        );
      }
      renameSync(partial, whole);
    }
  } finally {
    release();
    void dispatcher?.destroy();
  }
}
