import { rmSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { embedderOf, embeddingProvider } from '../../agent/meaning.ts';
import { indexOf } from '../../agent/search.ts';
import { editConfig, type ConfigEdit } from '../../config/edit.ts';
import type { MeaningStatus } from '../../contract/meaning.ts';
import { LOCAL_ID } from '../../memory/meaning/local-embedder.ts';
import { downloadState, localModel, modelFolder } from '../../memory/meaning/local-model.ts';
import { unloadModel } from '../../memory/meaning/model-runner.ts';
import { catchUp, coverage, dropVectors } from '../../memory/meaning/store.ts';
import { refreshIndex } from '../../memory/search/refresh.ts';
import { explained } from '../../platform/files.ts';
import { isLocked, waitForLock, withLock } from '../../platform/lock.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { present } from '../set-up.ts';

/** Each lane may be a process of some hundreds of megabytes. */
const MAX_LANES = Math.min(4, availableParallelism(), Math.ceil(totalmem() / 2 ** 32));
/** Less than this is read before another process would have loaded the model. */
const PASSAGES_A_LANE = 20;

const settings = (host: Host) => host.config().memory.meaning;
const setting = (name: string, value: unknown): ConfigEdit => [['memory', 'meaning', name], value];
const indexLock = (host: Host, agentId?: string) => host.paths.lock(`meaning-${host.agent(agentId).id}`);
const stoppers = new WeakMap<Host, AbortController>();

function status(host: Host, agentId?: string): MeaningStatus {
  const { enabled, model } = settings(host);
  const { isWhole, ...download } = downloadState(host.paths);
  const passages = coverage(host.agentDatabase(host.agent(agentId).id), model ?? LOCAL_ID);
  function state(): MeaningStatus['state'] {
    if (!model && !isWhole && isLocked(host.paths.lock('meaning-download'))) return 'downloading';
    if (isLocked(indexLock(host, agentId))) return 'indexing';
    if (!enabled) return 'off';
    if (!model && !isWhole) return 'missing';
    return passages.done < passages.total ? 'behind' : 'ready';
  }
  const sentTo = model?.split('/')[0] ?? null;
  return { state: state(), model: model ?? localModel.name, sentTo, download, passages };
}

async function readMemory(host: Host, agentId: string, signal: AbortSignal, isAsked: boolean): Promise<void> {
  const workspace = present(host.workspace(agentId));
  const database = host.agentDatabase(agentId);
  const embedder = await embedderOf(workspace, host.secrets);
  await refreshIndex(indexOf(workspace, database));
  const { done, total } = coverage(database, embedder.id);
  if (done === total) return;
  const { model } = workspace.config.memory.meaning;
  const mostLanes = isAsked ? MAX_LANES : 1;
  await catchUp(database, embedder, {
    signal,
    lanes: Math.min(mostLanes, Math.ceil((total - done) / PASSAGES_A_LANE)),
    // The owner may change their mind in another process, and then nothing more must be sent.
    goesOn: () =>
      Boolean(settings(host).enabled) &&
      settings(host).model === model &&
      (isAsked || !isLocked(indexLock(host, agentId))),
  });
}

/** On one core, and giving way to `meaning.index`. */
export const readInBackground = (host: Host, agentId: string, signal: AbortSignal) =>
  readMemory(host, agentId, signal, false);

async function index(host: Host, agentId: string, signal: AbortSignal): Promise<void> {
  const release = await waitForLock(indexLock(host, agentId), { signal });
  try {
    if (!settings(host).model)
      await (await import('../../memory/meaning/download.ts')).downloadModel(host.paths, signal);
    signal.throwIfAborted();
    if (!settings(host).enabled) await save(host, [setting('enabled', true)]);
    await readMemory(host, agentId, signal, true);
  } finally {
    release();
  }
}

async function save(host: Host, edits: ConfigEdit[]): Promise<void> {
  await editConfig(host.paths, edits);
  host.emit({ type: 'config.changed' });
}

async function switchOff(host: Host, more: ConfigEdit[] = []): Promise<void> {
  stoppers.get(host)?.abort();
  stoppers.delete(host);
  await save(host, [setting('enabled', false), ...more]);
  unloadModel();
}

export const handlers: Handlers<'meaning'> = {
  'meaning.status': ({ agentId }, host) => status(host, agentId),
  async 'meaning.index'({ agentId }, host) {
    const { id } = host.agent(agentId);
    const stopper = stoppers.get(host) ?? new AbortController();
    stoppers.set(host, stopper);
    await index(host, id, stopper.signal).catch((error: unknown) => {
      if (!stopper.signal.aborted) throw error;
    });
    host.emit({ type: 'memory.changed', agentId: id });
    return status(host, id);
  },
  async 'meaning.set'({ enabled, model }, host) {
    if (model) embeddingProvider(host.config(), model);
    const choice = model === undefined ? [] : [setting('model', model ?? undefined)];
    await (enabled ? save(host, [setting('enabled', true), ...choice]) : switchOff(host, choice));
    return {};
  },
  async 'meaning.remove'(_, host) {
    await switchOff(host);
    for (const { id } of host.agents()) dropVectors(host.agentDatabase(id));
    await withLock(host.paths.lock('meaning-download'), () =>
      explained('delete', 'the model', () =>
        rmSync(modelFolder(host.paths), { recursive: true, force: true }),
      ),
    );
    return {};
  },
};
