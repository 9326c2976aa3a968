import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitIn, type Git } from '../backup/git.ts';
import { findPending } from '../backup/pending.ts';
import { listIncoming } from '../backup/remote/incoming.ts';
import { remoteStatus } from '../backup/remote/status.ts';
import { hasRepository, latestCommits, withRepository, type Repository } from '../backup/repository.ts';
import { counted } from '../contract/counts.ts';
import type { Finding } from '../contract/doctor.ts';
import { DAY_MS } from '../contract/duration.ts';
import { toFailure } from '../contract/error.ts';
import { statIfPresent } from '../platform/files.ts';
import { isDamage } from '../platform/sqlite-file.ts';
import { stageOf } from '../workspace/stage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, remark, type Check } from './check.ts';
import { heldFindings, historyFindings, stateRepositoryFindings, trackedFindings } from './leak-findings.ts';

const daysSince = (time: string) => Math.floor((Date.now() - Date.parse(time)) / DAY_MS);
const ago = (days: number) => `${counted(days, 'day')} ago`;

async function remoteFindings(workspace: Workspace): Promise<Finding[]> {
  const { automatic, remote, problem, conflicts, blocked } = await remoteStatus(workspace);
  const agentId = workspace.agent.id;
  const findings: Finding[] = [];
  const warn = (id: `git.${string}`, message: string, path?: string) =>
    findings.push(finding(id, 'warning', message, { path, agentId }));
  if (!automatic)
    warn('git.not-automatic', 'The automatic backup is switched off, by the setting backup.automatic.');
  if (problem) {
    findings.push(
      finding(
        `git.remote-${problem.kind}`,
        problem.kind === 'offline' ? 'warning' : 'error',
        problem.message,
        { agentId },
      ),
    );
  } else if (!remote) {
    const message = `The backup of agent "${agentId}" has no second copy, so it would be lost with this computer. Add one under Backup, or with "apus backup remote URL".`;
    findings.push(remark('git.no-remote', 'no second copy yet', message, { agentId }));
  } else if (remote.unsent > 0 && (!remote.syncedAt || daysSince(remote.syncedAt) >= 3)) {
    const last = remote.syncedAt
      ? `was last reached ${ago(daysSince(remote.syncedAt))}`
      : 'has not been reached yet';
    warn(
      'git.old-remote',
      `The second copy ${last}, and lacks the newest backups. Sync under Backup, or with "apus backup sync".`,
    );
  }
  for (const { path } of conflicts)
    warn(
      'git.conflict',
      `${path} was changed on two computers. Choose a version under Backup, or see "apus backup conflicts".`,
      path,
    );
  for (const { path, reason } of blocked)
    warn('git.not-synced', `${path} was not brought here. ${reason}`, path);
  return findings;
}

/** On a copy of the backup's index, so that looking writes nothing in the repository. */
async function pendingOf(repository: Repository) {
  const { workspace, git } = repository;
  const own = join(workspace.root, '.git', 'apus-index');
  // While files are on their way in, the repository works on a copy already.
  if (listIncoming(workspace).length > 0) return findPending(repository);
  const folder = mkdtempSync(join(tmpdir(), 'apus-doctor-'));
  const copy = join(folder, 'index');
  const inOwnIndex: Git = (args, options) =>
    git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: copy } });
  try {
    if (existsSync(own)) cpSync(own, copy, { preserveTimestamps: true });
    // The backup makes a damaged index anew.
    return await findPending({ ...repository, inOwnIndex }).catch(
      () => (rmSync(copy, { force: true }), findPending({ ...repository, inOwnIndex })),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const noBackup = (path: string) =>
  finding(
    'git.no-backup',
    'warning',
    'There is no backup yet. Make one under Backup, or with "apus backup now".',
    { path },
  );

function ageFindings(path: string, at: string | undefined, isBehind: boolean): Finding[] {
  if (!at) return [noBackup(path)];
  const days = daysSince(at);
  const last = `The last backup was made ${ago(days)}`;
  if (isBehind && days >= 1)
    return [
      finding(
        'git.old-backup',
        'warning',
        `${last}, and files have changed since. Make one under Backup, or with "apus backup now".`,
        {
          path,
        },
      ),
    ];
  return days >= 7
    ? [remark('git.old-backup', `last backup ${ago(days)}`, `${last}. Nothing has changed since.`, { path })]
    : [];
}

async function localFindings(repository: Repository): Promise<Finding[]> {
  const { workspace, git, head } = repository;
  const { id: agentId, workspace: folder } = workspace.agent;
  const [{ pending, skipped, held }, [last], inHistory, tracked] = await Promise.all([
    pendingOf(repository),
    head ? latestCommits(git, 1) : [],
    historyFindings(repository),
    trackedFindings(git, workspace.root, workspace.paths, head, agentId),
  ]);
  // A file that holds a secret has a finding of its own.
  const left = skipped
    .filter(({ line }) => line === undefined)
    .map(({ path, reason }) =>
      finding('git.skipped', 'warning', `${path} is not backed up. ${reason}`, { path, agentId }),
    );
  return [
    ...ageFindings(folder, last?.at, pending.length > 0),
    ...left,
    ...heldFindings(held, agentId),
    ...inHistory,
    ...tracked,
  ];
}

async function findingsOf(workspace: Workspace): Promise<Finding[]> {
  const path = workspace.agent.workspace;
  if (!hasRepository(workspace)) return [noBackup(path)];
  const local = withRepository(workspace, localFindings).catch((error: unknown) => {
    if (isDamage(error)) throw error;
    return [finding('git.failing', 'error', toFailure(error).message, { path })];
  });
  return (await Promise.all([local, remoteFindings(workspace)])).flat();
}

export const checkGit: Check = async (patient) => {
  try {
    await gitIn(tmpdir())(['version']);
  } catch (error) {
    return {
      summary: 'Backups cannot be made',
      findings: [finding('git.missing', 'warning', toFailure(error).message)],
    };
  }
  const workspaces = patient
    .workspaces()
    .filter((each) => statIfPresent(each.root) && stageOf(each).stage !== 'missing');
  const inState = stateRepositoryFindings(
    patient.paths,
    workspaces.map(({ root }) => root),
  );
  return {
    summary: 'Earlier versions of your agent’s files',
    findings: (await Promise.all([...workspaces.map(findingsOf), inState])).flat(),
  };
};
