import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { skillCatalogue } from '../../context/skill-catalogue.ts';
import { ApusError } from '../../contract/error.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { installSkills, removeSkill } from '../../skills/install.ts';
import { readSkill } from '../../skills/read-skill.ts';
import { foldName } from '../../workspace/file-map.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { ensureSetUp, present } from '../set-up.ts';

const isAddress = (source: string) => /^[a-z][a-z+]+:\/\/|^[\w.-]+@[\w.-]+:/i.test(source);
const isBareRepository = (folder: string) =>
  ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)));

async function inFolderOf<Result>(
  host: Host,
  source: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const path = isAddress(source) ? undefined : resolveUserPath(source);
  if (path && !existsSync(path)) throw new ApusError('not_found', `There is no folder ${path}.`);
  if (path && !isBareRepository(path)) return use(/[\\/]skill\.md$/i.test(path) ? dirname(path) : path);
  const scratch = await mkdtemp(join(tmpdir(), 'apus-skill-'));
  try {
    // A skill with no name of its own takes its folder's, which here is the repository's.
    const folder = join(scratch, /(\w[\w.-]*?)(\.git)?[\\/]*$/.exec(source)?.[1] ?? 'skill');
    const { cloneInto } = await import('../../backup/remote/clone.ts');
    await cloneInto(path ?? source, folder, { secrets: host.secrets });
    return await use(folder);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function findSkill(workspace: Workspace, name: string) {
  const skill = (await skillCatalogue(workspace)).find(
    (each) => foldName(each.name) === foldName(name) || each.path === name,
  );
  if (!skill) throw new ApusError('not_found', `There is no skill "${name}".`);
  return skill;
}

export const handlers: Handlers<'skills'> = {
  'skills.list': async ({ agentId }, host) => ({
    skills: await skillCatalogue(host.workspace(agentId)),
  }),
  async 'skills.read'({ agentId, name }, host) {
    const { file, description, reason } = await findSkill(host.workspace(agentId), name);
    // With none, it could not be read, or lies behind a link that must not be followed.
    if (!description) throw new ApusError('forbidden', reason);
    return { text: readSkill(file).text };
  },
  async 'skills.add'({ agentId, source, only }, host) {
    const workspace = present(await ensureSetUp(host.workspace(agentId)));
    const added = await inFolderOf(host, source, (folder) => installSkills(workspace, folder, only));
    return { skills: (await skillCatalogue(workspace)).filter(({ path }) => added.includes(path)) };
  },
  async 'skills.remove'({ agentId, name }, host) {
    const workspace = present(host.workspace(agentId));
    const skill = await findSkill(workspace, name);
    if (!skill.source.startsWith('workspace')) {
      throw new ApusError('forbidden', `${skill.path} is outside the workspace, so Apus does not delete it.`);
    }
    return { removed: await removeSkill(workspace, skill.path) };
  },
};
