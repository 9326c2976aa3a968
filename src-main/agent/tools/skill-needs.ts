// The variables that a skill's commands need, as its front matter declares them.
import { dirname } from 'node:path';
import { skillCatalogue } from '../../context/skill-catalogue.ts';
import { ApusError } from '../../contract/error.ts';
import { realPath } from '../../platform/paths.ts';
import { readSkill } from '../../skills/read-skill.ts';
import { foldName } from '../../workspace/file-map.ts';
import type { Workspace } from '../../workspace/workspace.ts';

// With the gateway's token a command could answer its own approvals; the others act before the sandbox does.
const isGrantable = (name: string) => /^(?!APUS_|LD_|DYLD_)[A-Z_]\w*$/i.test(name);

export async function skillNamed(workspace: Workspace, wanted: string) {
  const skill = (await skillCatalogue(workspace)).find(({ name }) => foldName(name) === foldName(wanted));
  const header = skill?.status === 'ready' ? readSkill(skill.file).header : undefined;
  if (!skill || !header || !('gates' in header)) {
    const why = skill ? ` ${skill.reason}` : '';
    throw new ApusError('not_found', `There is no skill "${wanted}" ready to use.${why}`);
  }
  const { requires, primaryEnv = '' } = header.gates;
  const variables = [...new Set([...requires.env, primaryEnv])].filter(isGrantable);
  return { name: skill.name, folder: realPath(dirname(skill.file)), variables };
}
