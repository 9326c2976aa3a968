// Takes what is forgotten out of the ledger's old versions of the memory files. The rest of each can still be restored.
import { rewriteColumn } from '../../backup/leaks/purge.ts';
import { encodeLike } from '../../platform/text.ts';
import { isFactsFile, isMemory } from '../../workspace/file-map.ts';
import { resolveName } from '../../workspace/locate.ts';
import { isUnder } from '../../workspace/guarded.ts';
import type { ProposedWrite } from '../../workspace/proposals.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { textIn } from './files.ts';
import { erased, type Erasure } from './subject.ts';

interface Use {
  hash: string;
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
  const isOurs = ({ path, workspaceId }: Omit<Use, 'hash'>) =>
    workspaceId === id && (isMemory(path) || places.some((place) => isUnder(place, path)));
  const uses = Map.groupBy(
    database.all<Use>(
      `SELECT before_hash AS hash, path, workspace_id AS workspaceId FROM changes
       UNION ALL SELECT after_hash, path, workspace_id FROM changes
       UNION ALL SELECT hash, path, workspace_id FROM baselines
       UNION ALL SELECT value ->> 'hash', value ->> 'path', workspace_id FROM proposals, json_each(writes)`,
    ),
    ({ hash }) => hash,
  );
  const wasInVersions = await rewriteColumn<Buffer, string>(
    database,
    { table: 'blobs', column: 'bytes', key: 'hash' },
    (bytes, hash) => {
      // A version that nothing refers to any more may be one of ours.
      const users = uses.get(hash) ?? [];
      if (users.length > 0 && !users.some(isOurs)) return undefined;
      if (database.get('SELECT 1 FROM files WHERE hash = ?', hash)) return undefined;
      const text = textIn(bytes);
      const rest = erased(
        erasure,
        text,
        users.some(({ path }) => isFactsFile(path)),
      );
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
