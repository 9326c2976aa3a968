// Adding, removing and moving agents. None of these ever moves another agent off its files.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { settingKey } from '../config/agents.ts';
import { editConfig, type ConfigEdit } from '../config/edit.ts';
import { asWritten, entryKey, pins } from '../config/pins.ts';
import { ApusError } from '../contract/error.ts';
import { statIfPresent } from '../platform/files.ts';
import { withLock } from '../platform/lock.ts';
import { isInside, pathFromVariable, realPath, resolveUserPath } from '../platform/paths.ts';
import { foldName } from '../workspace/file-map.ts';
import { stateFolders } from '../workspace/workspace.ts';
import type { Host } from './host.ts';
import { setUp } from './set-up.ts';

function checkFolder(host: Host, id: string, folder: string): void {
  const real = realPath(folder);
  const refuse = (why: string) => new ApusError('invalid_input', `${folder} cannot be the workspace: ${why}`);
  const other = host
    .agents()
    .find((each) => each.id !== id && foldName(realPath(each.workspace)) === foldName(real));
  if (other) throw refuse(`it is already agent "${other.id}"'s.`);
  if (statIfPresent(real)?.isDirectory() === false) throw refuse('it is a file.');
  if (isInside(real, realPath(homedir())))
    throw refuse('the agent would get all of your files. Choose a folder of its own.');
  if (real === realPath(host.paths.root) || stateFolders(host.paths).some((own) => isInside(own, real))) {
    throw refuse('Apus keeps its own files there.');
  }
}

/** Each reads the agents and then edits the config, so two at once could undo each other's pins. */
const alone = <Result>(host: Host, work: () => Promise<Result>) => withLock(host.paths.lock('agents'), work);

export function addAgent(host: Host, id: string, given: { workspace?: string; model?: string }) {
  return alone(host, async () => {
    const agents = host.agents();
    if (agents.some((agent) => agent.id === id))
      throw new ApusError('conflict', `There is already an agent "${id}".`);
    const folder = given.workspace
      ? resolveUserPath(given.workspace)
      : join(host.paths.root, `workspace-${id}`);
    checkFolder(host, id, folder);
    const { id: defaultId } = host.agent(undefined);
    await editConfig(host.paths, [
      ...pins(agents),
      [entryKey(id), { workspace: asWritten(folder), ...(given.model && { model: given.model }) }],
      ...(defaultId === 'main' ? [] : [[['agents', 'default'], defaultId] satisfies ConfigEdit]),
    ]);
    return setUp(host.workspace(id), true);
  });
}

export function removeAgent(host: Host, id: string) {
  return alone(host, async () => {
    const { agent, database } = host.workspace(id);
    const others = host.agents().filter((each) => each.id !== agent.id);
    if (others.length === 0)
      throw new ApusError('invalid_input', `"${agent.id}" is the only agent, so it cannot be removed.`);
    await editConfig(host.paths, [
      // An agent that is left alone would otherwise move to the base folder.
      ...(others.length === 1 ? pins(others) : []),
      [entryKey(agent.id), undefined],
      ...(agent.isDefault ? [[['agents', 'default'], undefined] satisfies ConfigEdit] : []),
    ]);
    database.run('DELETE FROM agent_homes WHERE agent_id = ?', agent.id);
    return { id: agent.id, workspace: agent.workspace };
  });
}

/** Points an agent at another folder. No file is moved or deleted. */
export function chooseWorkspace(host: Host, id: string | undefined, typed: string) {
  return alone(host, async () => {
    const agent = host.agent(id);
    const folder = resolveUserPath(typed);
    if (folder === agent.workspace) return setUp(host.workspace(agent.id));
    checkFolder(host, agent.id, folder);
    const key = settingKey(host.config(), agent, 'workspace');
    if (key[1] === 'defaults' && pathFromVariable('APUS_WORKSPACE_DIR')) {
      throw new ApusError(
        'invalid_input',
        'APUS_WORKSPACE_DIR is set, and would override this. Unset it first.',
      );
    }
    await editConfig(host.paths, [[key, asWritten(folder)]]);
    return setUp(host.workspace(agent.id), true);
  });
}
