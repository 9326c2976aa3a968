// Tells the ledger of a workspace that a restore has just put in place.
import { statIfPresent } from '../../platform/files.ts';
import { inBatches, pace, pacedFlatMap } from '../../platform/pace.ts';
import { whileRebuilding } from '../../platform/rebuilding.ts';
import { isWatchedName } from '../../workspace/baselines.ts';
import { locateIfAllowed } from '../../workspace/locate-if-allowed.ts';
import { record } from '../../workspace/record-change.ts';
import { isAdopted, knownFile, lastChangeId } from '../../workspace/records.ts';
import { seedWorkspace } from '../../workspace/seed.ts';
import { takeSnapshot } from '../../workspace/snapshot.ts';
import { endRitual } from '../../workspace/stage.ts';
import { adoptBaselines } from '../../workspace/watched.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { dropAllIncoming } from '../remote/incoming.ts';

const FILES_AT_ONCE = 25;

function recordImport(workspace: Workspace, path: string): void {
  const location = locateIfAllowed(workspace, path);
  if (!location || location.ledgerPath !== path || statIfPresent(location.real)?.isDirectory()) return;
  const now = takeSnapshot(location);
  if (now?.hash !== knownFile(workspace, path)?.hash) record(workspace, path, now, { author: 'import' });
}

/** `paths` are the restored files. */
export async function adoptRestored(workspace: Workspace, paths: string[]): Promise<void> {
  const { database, id, agent } = workspace;
  const mark = lastChangeId(database);
  // The watcher and turns wait meanwhile, so that neither takes the standing instructions for an outside edit.
  await whileRebuilding(workspace.paths, async () => {
    const known = database.all<{ path: string }>('SELECT path FROM files WHERE workspace_id = ?', id);
    const all = known.map((row) => row.path).concat(paths);
    const watched = new Set(await pacedFlatMap(all, (path) => (isWatchedName(path) ? path : [])));
    for await (const some of inBatches([...watched], FILES_AT_ONCE))
      database.transaction(() => some.forEach((path) => recordImport(workspace, path)));
    await pace();
    database.transaction(() => {
      // Links have baselines too, which no record of a file sets.
      if (isAdopted(workspace)) adoptBaselines(workspace);
      dropAllIncoming(workspace);
      endRitual(workspace);
    });
  });
  // It is complete as it is: what its owner deleted stays deleted.
  const settings = { ...agent.settings, skipBootstrap: true };
  await seedWorkspace({ ...workspace, agent: { ...agent, settings } }, { anew: true });
  database.run(
    "UPDATE changes SET author = 'import' WHERE workspace_id = ? AND id > ? AND author = 'outside'",
    id,
    mark,
  );
}
