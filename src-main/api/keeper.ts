// The keeper watches the workspaces and backs them up. A lock gives each state folder exactly one; any
// other host stands by, and takes over when that one ends.
import { isInOrder } from '../backup/remote/state.ts';
import { backupSchedule, syncSchedule } from '../backup/schedule.ts';
import { statIfPresent } from '../platform/files.ts';
import { waitForLock } from '../platform/lock.ts';
import { logFailure } from '../platform/log.ts';
import { isSetUp } from '../workspace/stage.ts';
import { sweep, sweepPaths } from '../workspace/sweep.ts';
import { trustedTargets } from '../workspace/trust.ts';
import { watchFile, watchWorkspace } from '../workspace/watcher.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Host } from './host.ts';

const STANDBY_MS = 2000;
// A watcher hears nothing when a disk is mounted or a parent folder is swapped, so the folders are looked at too.
const LOOK_AGAIN_MS = 10 * 60_000;
const LOOK_FOR_MISSING_MS = 2000;

type Close = () => Promise<void>;

/** It runs apart from the backup, so that a dead network holds up no commit. */
function keepInSync(host: Host, workspace: Workspace): Close {
  const agentId = workspace.agent.id;
  const schedule = syncSchedule(async (cause, signal) => {
    try {
      if (!isSetUp(workspace)) return true;
      const { syncInBackground } = await import('../backup/remote/sync.ts');
      if (await syncInBackground(workspace, cause, { secrets: host.secrets, signal }))
        host.emit({ type: 'backup.changed', agentId });
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      logFailure(`syncing ${agentId}`, error);
      host.emit({ type: 'backup.changed', agentId });
      return false;
    }
  }, workspace.config.backup.syncEverySeconds * 1000);
  const stopListening = host.onEvent((event) => {
    if (event.type !== 'backup.changed' || event.agentId !== agentId) return;
    if (isInOrder(workspace)) schedule.recovered();
    schedule.committed();
  });
  return () => {
    stopListening();
    return schedule.close();
  };
}

function keep(host: Host, workspace: Workspace): Close {
  const agentId = workspace.agent.id;
  const { automatic } = workspace.config.backup;
  const stopSyncing = automatic ? keepInSync(host, workspace) : undefined;
  const backup = backupSchedule(async () => {
    try {
      if (automatic && isSetUp(workspace)) await (await import('../backup/commit.ts')).backUp(workspace);
      return true;
    } catch (error) {
      logFailure(`backing up ${agentId}`, error);
      return false;
    } finally {
      host.emit({ type: 'backup.changed', agentId });
    }
  });
  let recording = Promise.resolve();
  const record = (look: () => Promise<void>, then: () => void) => {
    recording = recording
      .then(() => (isSetUp(workspace) ? look() : undefined))
      .catch((error: unknown) => logFailure(`recording changes of ${agentId}`, error))
      .then(then);
  };
  const changed = (paths: string[]) => {
    host.emit({ type: 'files.changed', agentId, paths });
    backup.changed();
  };
  const watcher = watchWorkspace(workspace, (paths) =>
    record(
      () => sweepPaths(workspace, paths),
      () => changed(paths),
    ),
  );
  // What changed while no one was watching.
  record(
    () => watcher.ready.then(() => sweep(workspace)),
    () => changed([]),
  );
  const linked = trustedTargets(workspace).map((target) =>
    watchFile(target, () =>
      record(
        () => sweep(workspace),
        () => changed([]),
      ),
    ),
  );
  return async () => {
    await Promise.all([stopSyncing?.(), ...[watcher, ...linked].map((each) => each.close())]);
    await recording;
    await backup.close();
  };
}

/** It changes whenever the workspace must be watched anew. */
function watchKey(workspace: Workspace): string {
  const { agent, root, foreign, config } = workspace;
  const { dev, ino, birthtimeNs } = statIfPresent(root) ?? {};
  return JSON.stringify([
    agent,
    root,
    `${dev} ${ino} ${birthtimeNs}`,
    foreign,
    config.backup,
    trustedTargets(workspace),
  ]);
}

function keepAll(host: Host): Close {
  const kept = new Map<string, Close>();
  let closing: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  const follow = () => {
    let isAnyMissing = false;
    try {
      const wanted = new Map(host.workspaces().map((each) => [watchKey(each), each]));
      isAnyMissing = [...wanted.values()].some((each) => !isSetUp(each));
      for (const [key, close] of kept)
        if (!wanted.has(key) && kept.delete(key)) closing = Promise.all([closing, close()]);
      for (const [key, workspace] of wanted) if (!kept.has(key)) kept.set(key, keep(host, workspace));
    } catch (error) {
      logFailure('watching the workspaces', error);
    }
    clearTimeout(timer);
    timer = setTimeout(follow, isAnyMissing ? LOOK_FOR_MISSING_MS : LOOK_AGAIN_MS);
  };
  // Any sign of life is a reason to look soon.
  const planned = new Map<number, NodeJS.Timeout>();
  const stopListening = host.onEvent(({ type }) => {
    const delayMs = type === 'config.changed' ? 0 : LOOK_FOR_MISSING_MS;
    if (!planned.has(delayMs))
      planned.set(
        delayMs,
        setTimeout(() => (planned.delete(delayMs), follow()), delayMs),
      );
  });
  follow();
  return async () => {
    stopListening();
    for (const each of [timer, ...planned.values()]) clearTimeout(each);
    await Promise.all([closing, ...[...kept.values()].map((close) => close())]);
  };
}

/** Returns the function that stops it, after backing up what is still waiting. */
export function startKeeper(host: Host): Close {
  const standby = new AbortController();
  const started = waitForLock(host.paths.lock('keeper'), {
    signal: standby.signal,
    everyMs: STANDBY_MS,
  }).then(
    (release) => ({ release, close: keepAll(host) }),
    (error: unknown) => void (standby.signal.aborted || logFailure('starting the watcher', error)),
  );
  return async () => {
    standby.abort();
    const keeper = await started;
    await keeper?.close();
    keeper?.release();
  };
}
