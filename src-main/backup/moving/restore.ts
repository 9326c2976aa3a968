// Brings an agent back. All of it is made and checked in a hidden folder inside the target, then moved up.
import * as fs from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { settingKey } from '../../config/agents.ts';
import { editConfig } from '../../config/edit.ts';
import { referencedSecret } from '../../config/schema.ts';
import type { SkippedFile } from '../../contract/backup.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { Restored } from '../../contract/moving.ts';
import { explained, statIfPresent, TEMPORARY_PREFIX } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { isInside, realPath, resolveUserPath } from '../../platform/paths.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Database } from '../../platform/sqlite.ts';
import { walk } from '../../workspace/walk.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { backUp } from '../commit.ts';
import { createDetector } from '../leaks/detector.ts';
import { parseAddress } from '../remote/address.ts';
import { cloneInto } from '../remote/clone.ts';
import { updateState } from '../remote/state.ts';
import { adoptRestored } from './adopt.ts';
import { importConversations, readConversations } from './import-conversations.ts';
import { fromArchive, noWorkspaceIn, showsAnAgent } from './from-archive.ts';
import { planSettings } from './settings.ts';
import { holdsOwnFiles, holdsWork, swapIn } from './target.ts';

export interface RestoreOptions {
  source: string;
  to?: string;
  token?: string;
  secrets: Secrets;
  conversations(): Database;
  /** The agent's workspace by the config as it is now. */
  reopen(): Workspace;
}

const workInTheWay = (target: string) =>
  new ApusError(
    'conflict',
    `${target} holds work already, and a restore overwrites nothing. Restore to a new folder instead (--to DIR).`,
  );

function checkNewHome({ agent, foreign: [state = '', , ...others], root }: Workspace, target: string): void {
  const refuse = (why: string) => new ApusError('invalid_input', `${why} Choose another folder.`);
  if (agent.workspace !== agent.configuredWorkspace)
    throw new ApusError(
      'invalid_input',
      'APUS_WORKSPACE_DIR decides where this agent lives. Set it to the new folder instead.',
    );
  if ([root, ...others].some((folder) => isInside(folder, target)))
    throw refuse(`${target} lies in a workspace.`);
  if (['state', 'agents', 'logs', 'skills', 'sandboxes'].some((name) => isInside(join(state, name), target)))
    throw refuse(`${target} belongs to Apus itself.`);
}

type Fetched = { root: string; remote?: string; conversations?: string; config?: string };

async function fetchInto(scratch: string, options: RestoreOptions, leftOut: SkippedFile[]): Promise<Fetched> {
  const local = resolveUserPath(options.source);
  const { kind, url } = fs.existsSync(local) ? { kind: 'folder', url: local } : parseAddress(options.source);
  if (kind === 'folder' && !statIfPresent(url))
    throw new ApusError('not_found', `There is no file or folder at ${url}.`);
  // A workspace is copied, not cloned: git could not push to it, and would miss what is not committed.
  if (kind === 'folder' && (statIfPresent(url)?.isFile() || explained('read', url, () => showsAnAgent(url))))
    return fromArchive(url, scratch, leftOut);
  const root = join(scratch, 'clone');
  const { url: remote } = await cloneInto(kind === 'folder' ? url : options.source, root, options);
  if (!showsAnAgent(root)) throw noWorkspaceIn('That repository');
  return { root, remote };
}

async function restoreInto(scratch: string, before: Workspace, options: RestoreOptions): Promise<Restored> {
  const target = dirname(scratch);
  const leftOut: SkippedFile[] = [];
  const fetched = await fetchInto(scratch, options, leftOut);
  const lines = fetched.conversations ? await readConversations(fetched.conversations) : [];
  const saveSettings =
    fetched.config && (await planSettings(before, fetched.config, createDetector(before), leftOut));
  const history = !!statIfPresent(join(fetched.root, '.git'));
  const paths = await walk({ ...before, root: fetched.root, foreign: [] });
  const moves = target !== before.root;

  const workspace = await withLock(before.paths.lock(`backup-${before.id}`), async () => {
    // Fetching took a while, and the owner may have begun to write meanwhile.
    if ((await holdsWork(target)) || holdsOwnFiles(target)) throw workInTheWay(target);
    const undo = explained('restore', target, () => swapIn(fetched.root, target, join(scratch, 'seeded')));
    try {
      if (moves)
        await editConfig(before.paths, [[settingKey(before.config, before.agent, 'workspace'), target]]);
    } catch (error) {
      undo();
      throw error;
    }
    const after = options.reopen();
    if (fetched.remote) updateState(after, fetched.remote, { tokenName: referencedSecret(options.token) });
    await adoptRestored(after, paths);
    return after;
  });

  // The agent is whole by now, so what fails from here on is told and not fatal.
  const told = (path: string) => (error: unknown) =>
    void leftOut.push({ path, reason: toFailure(error).message });
  const settings = saveSettings ? await saveSettings().catch(told('The settings')) : [];
  const conversations =
    lines.length > 0
      ? await importConversations(options.conversations(), lines).catch(told('Conversations'))
      : 0;
  await backUp(workspace).catch(told('The first backup'));
  return {
    workspace: workspace.agent.workspace,
    earlierWorkspace: moves && statIfPresent(before.root) ? before.agent.workspace : undefined,
    remote: fetched.remote,
    files: paths.length,
    history,
    conversations: conversations ?? 0,
    settings: settings ?? [],
    leftOut,
  };
}

function removeEmptyUpTo(folder: string, top: string): void {
  for (let each = folder; isInside(top, each) && fs.readdirSync(each).length === 0; each = dirname(each))
    fs.rmdirSync(each);
}

export function restoreAgent(workspace: Workspace, options: RestoreOptions): Promise<Restored> {
  const target = options.to ? realPath(resolveUserPath(options.to)) : workspace.root;
  if (target !== workspace.root) checkNewHome(workspace, target);
  return withLock(workspace.paths.lock('restore'), async () => {
    if (await holdsWork(target)) throw workInTheWay(target);
    const made = explained('create', target, () => fs.mkdirSync(target, { recursive: true, mode: 0o700 }));
    // A restore that was killed leaves this folder, and the next one clears it.
    const scratch = join(target, `${TEMPORARY_PREFIX}restore`);
    try {
      await rm(scratch, { recursive: true, force: true });
      explained('restore', target, () => fs.mkdirSync(scratch));
      return await restoreInto(scratch, workspace, options);
    } finally {
      await rm(scratch, { recursive: true, force: true });
      if (made) removeEmptyUpTo(target, made);
    }
  });
}
