import { isAbsolute } from 'node:path';
import { buildContext } from '../context/gather.ts';
import { SKILLS_ROW } from '../context/skills.ts';
import type { ReceiptFile } from '../contract/context.ts';
import { statIfPresent } from '../platform/files.ts';
import { firstDamagedLine } from '../platform/text.ts';
import { baselineOf } from '../workspace/baselines.ts';
import { RITUAL_FILE, standardFile } from '../workspace/file-map.ts';
import { listingOf } from '../workspace/listing.ts';
import { exists, resolveName } from '../workspace/locate.ts';
import { keptBytes } from '../workspace/records.ts';
import { templateOf } from '../workspace/seed.ts';
import { stageOf, withWaysOut } from '../workspace/stage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, type Check, type Diagnosis } from './check.ts';
import { snapshotAt, workspaceFiles } from './plan/workspace-step.ts';

function archiving(workspace: Workspace, path: string): Pick<Diagnosis, 'fix' | 'steps'> {
  let target = `archive/${path}`;
  const { bytes, hash: base } = snapshotAt(workspace, path) ?? {};
  if (!bytes) return {};
  // A copy that a crash left there serves as it is.
  for (let copy = 2; exists(workspace, target) && snapshotAt(workspace, target)?.hash !== base; copy++)
    target = `archive/${copy}-${path}`;
  const steps = [
    { path: target, bytes },
    { path, bytes: null, base },
  ].map((change) => workspaceFiles(workspace.agent.workspace, [change]));
  return { fix: `Archive it as ${target}`, steps };
}

/** Undoing this very fix removes the file, and its baseline with it. */
function undoneVersion({ database, id }: Workspace, path: string) {
  const last = database.get<{ author: string; hash: string | null }>(
    'SELECT author, before_hash AS hash FROM changes WHERE workspace_id = ? AND path = ? ORDER BY id DESC LIMIT 1',
    ...[id, path],
  );
  return last?.author === 'doctor' ? last.hash : undefined;
}

/** What the owner had written is worth more than the template. */
function restoring(workspace: Workspace, path: string): Pick<Diagnosis, 'fix' | 'steps'> {
  if (!standardFile(path)?.required || workspace.agent.settings.skipBootstrap) return {};
  const kept = baselineOf(workspace, path)?.hash ?? undoneVersion(workspace, path);
  const old = kept ? keptBytes(workspace, kept) : undefined;
  const steps = [
    workspaceFiles(workspace.agent.workspace, [{ path, bytes: old ?? Buffer.from(templateOf(path)) }]),
  ];
  return { fix: old ? `Bring back ${path} as it last was` : `Make a new ${path} from the template`, steps };
}

function fileFindings(workspace: Workspace, file: ReceiptFile): Diagnosis[] {
  const { path, status, reason, leftOut, flags, linkTarget } = file;
  const at = path === SKILLS_ROW ? {} : { path, agentId: isAbsolute(path) ? undefined : workspace.agent.id };
  if (status === 'missing') {
    return [
      {
        ...finding('workspace.missing-file', 'warning', `${path}: ${reason}`, at),
        ...restoring(workspace, path),
      },
    ];
  }
  if (status === 'blocked') {
    const id = linkTarget ? 'workspace.untrusted-link' : flags ? 'workspace.blocked' : 'workspace.unreadable';
    const command = linkTarget ? 'trust' : flags && 'allow';
    const wayOut = command
      ? ` If it is harmless, say so on the Context screen, or run "apus ${command} ${path}".`
      : '';
    return [finding(id, 'error', reason + wayOut, { ...at, line: flags?.[0]?.line })];
  }
  if (status === 'withheld') {
    if (standardFile(path)?.path !== RITUAL_FILE) return [];
    const message = `${path} is left over from the first meeting, and is not used.`;
    return [
      { ...finding('workspace.leftover-ritual', 'warning', message, at), ...archiving(workspace, path) },
    ];
  }
  const findings = [];
  if (status === 'truncated') {
    const longest = leftOut.toSorted((a, b) => b.to - b.from - (a.to - a.from))[0];
    findings.push(
      finding('workspace.truncated', 'warning', `${path}: ${reason}`, { ...at, line: longest?.from }),
    );
  }
  const bytes = at.path ? snapshotAt(workspace, path)?.bytes : undefined;
  const line = bytes && firstDamagedLine(bytes);
  if (line) {
    const message = `Line ${line} of ${path} has a character that cannot be read. Type it again, or save the file as UTF-8.`;
    findings.push(finding('workspace.undecodable', 'warning', message, { ...at, line }));
  }
  return findings;
}

/** Linux lets two names differ only in letter case. Apus loads one of them. */
function twinFindings(workspace: Workspace): Diagnosis[] {
  return (listingOf(workspace.root)?.entries ?? []).flatMap(({ name: path }) => {
    const standard = standardFile(path);
    const used = standard && resolveName(workspace, standard.path).path;
    if (!used || used === path) return [];
    const message = `${path} is not sent, because ${used} is there too. Move its text into that file.`;
    return finding('workspace.twin', 'warning', message, { path, agentId: workspace.agent.id });
  });
}

async function findingsOf(workspace: Workspace): Promise<Diagnosis[]> {
  const { stage, problem } = stageOf(workspace);
  const { id, workspace: path } = workspace.agent;
  if (stage === 'missing') return [finding('workspace.vanished', 'error', withWaysOut(problem), { path })];
  if (!statIfPresent(workspace.root)) {
    return [
      finding('workspace.not-set-up', 'warning', `Agent "${id}" has no workspace yet. Run "apus setup".`, {
        path,
      }),
    ];
  }
  const shared = workspace.sharedWith
    .filter((other) => id < other.id)
    .map((other) =>
      finding(
        'workspace.shared',
        'warning',
        `Agents "${id}" and "${other.id}" have one folder, and so one memory.`,
        { path },
      ),
    );
  return [
    ...shared,
    ...twinFindings(workspace),
    ...(await buildContext(workspace, { audience: 'main' })).files.flatMap((file) =>
      fileFindings(workspace, file),
    ),
  ];
}

export const checkWorkspaces: Check = async (patient) => {
  const workspaces = patient.workspaces();
  return {
    summary: workspaces.map(({ agent }) => agent.workspace).join(', '),
    findings: (await Promise.all(workspaces.map(findingsOf))).flat(),
  };
};
