// Takes what is forgotten out of the ledger's old versions of the memory files. The rest of each can still be restored.
import { rewriteColumn, visitColumn } from '../../backup/leaks/purge.ts';
import { encodeLike } from '../../platform/text.ts';
import { isFactsFile, isMemory } from '../../workspace/file-map.ts';
import { resolveName } from '../../workspace/locate.ts';
import { isUnder } from '../../workspace/guarded.ts';
import type { ProposedWrite } from '../../workspace/proposals.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { textIn } from './files.ts';
import { erased, type Erasure } from './subject.ts';

interface Place {
  path: string;
  workspaceId: number;
}

/** The memory files' names in the ledger, which knows a linked file by where it lies. */
export function memoryPlaces(workspace: Workspace): string[] {
  return ['USER.md', 'MEMORY.md', 'memory'].map((name) => resolveName(workspace, name).ledgerPath);
}

/** Says whether the ledger held it. */
export async function eraseFromLedger(workspace: Workspace, erasure: Erasure): Promise<boolean> {
  const { database, id } = workspace;
  const places = memoryPlaces(workspace);
  const isOurs = ({ path, workspaceId }: Place) =>
    workspaceId === id && (isMemory(path) || places.some((place) => isUnder(place, path)));
  const [others, ours, facts] = [new Set<string>(), new Set<string>(), new Set<string>()];
  function noteUse(hash: string, place: Place): void {
    (isOurs(place) ? ours : others).add(hash);
    if (isFactsFile(place.path)) facts.add(hash);
  }
  const changes = {
    table: 'changes',
    column: 'path',
    key: 'json_array(workspace_id, before_hash, after_hash)',
  };
  await visitColumn<string, string>(database, changes, (path, key) => {
    const [workspaceId, ...hashes] = JSON.parse(key) as [number, ...string[]];
    for (const hash of hashes) noteUse(hash, { path, workspaceId });
  });
  for (const use of database.all<Place & { hash: string }>(
    `SELECT hash, path, workspace_id AS workspaceId FROM baselines
     UNION ALL SELECT value ->> 'hash', value ->> 'path', workspace_id FROM proposals, json_each(writes)`,
  ))
    noteUse(use.hash, use);
  const wasInVersions = await rewriteColumn<Buffer, string>(
    database,
    { table: 'blobs', column: 'bytes', key: 'hash' },
    (bytes, hash) => {
      // A version that nothing refers to any more may be one of ours.
      if (others.has(hash) && !ours.has(hash)) return undefined;
      if (database.get('SELECT 1 FROM files WHERE hash = ?', hash)) return undefined;
      const text = textIn(bytes);
      const rest = erased(erasure, text, facts.has(hash));
      return rest === text ? undefined : encodeLike(bytes, rest);
    },
  );
  const proposals = { table: 'proposals', column: 'writes', key: 'workspace_id' };
  const wasProposed = await rewriteColumn<string, number>(database, proposals, (json, workspaceId) => {
    const writes = JSON.parse(json) as ProposedWrite[];
    for (const write of writes) {
      const { path, content } = write;
      if (content && isOurs({ path, workspaceId }))
        write.content = erased(erasure, content, isFactsFile(path));
    }
    const rest = JSON.stringify(writes);
    return rest === json ? undefined : rest;
  });
  return wasInVersions || wasProposed;
}
