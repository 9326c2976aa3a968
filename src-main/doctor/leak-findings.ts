import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, records, type Git } from '../backup/git.ts';
import { leaksInFiles, leaksInHistory } from '../backup/leaks/report.ts';
import type { HeldFile } from '../backup/pending.ts';
import type { Repository } from '../backup/repository.ts';
import type { Finding } from '../contract/doctor.ts';
import { PUSHED_ADVICE } from '../contract/leaks.ts';
import { pacedFlatMap } from '../platform/pace.ts';
import { realPath, type StatePaths } from '../platform/paths.ts';
import { finding } from './check.ts';

export const heldFindings = (held: HeldFile[], agentId: string): Finding[] =>
  leaksInFiles(held).map(({ path, line, kind }) =>
    finding(
      'git.secret',
      'warning',
      `${path} holds a secret (${kind}), so it is not backed up. Remove it under Backup, or with "apus backup secrets".`,
      { path, line: line || undefined, agentId },
    ),
  );

export const historyFindings = async (repository: Repository): Promise<Finding[]> =>
  (await leaksInHistory(repository)).map(({ commit, path, line, kind, pushed }) =>
    finding(
      'git.secret-in-history',
      'error',
      `An earlier backup (${commit.slice(0, 7)}) holds a secret (${kind}) in ${path}, line ${line}. ` +
        (pushed
          ? PUSHED_ADVICE
          : 'It will not leave this computer. Start a fresh history under Backup, or with "apus backup fresh-history".'),
      { path: repository.workspace.agent.workspace },
    ),
  );

const STATE_FILE =
  /(^|\/)(apus\.json5?(\.[^/]+)?|gateway\.token)$|\.(sqlite3?|db)(-wal|-shm|-journal|\.damaged-[^/]+)?$/i;

export async function trackedFindings(
  git: Git,
  folder: string,
  paths: StatePaths,
  head?: string,
  agentId?: string,
): Promise<Finding[]> {
  const config = realPath(paths.config);
  const tracked = records(await git(['ls-files', '-z', ...(head ? [`--with-tree=${head}`] : [])]));
  const isState = (path: string) => STATE_FILE.test(path) || join(folder, path) === config;
  return [...new Set(await pacedFlatMap(tracked, (path) => (isState(path) ? path : [])))].map((path) =>
    finding(
      'git.state-tracked',
      'warning',
      `${path} is tracked in git, though settings and databases can hold keys and conversations. Add it to .gitignore, take it out with "git rm --cached", and commit.`,
      agentId ? { path, agentId } : { path: join(folder, path) },
    ),
  );
}

/** Some people make a repository of the whole state folder. */
export async function stateRepositoryFindings(
  paths: StatePaths,
  workspaceRoots: string[],
): Promise<Finding[]> {
  const root = realPath(paths.root);
  if (workspaceRoots.includes(root) || !existsSync(join(root, '.git'))) return [];
  return trackedFindings(gitIn(root), root, paths);
}
