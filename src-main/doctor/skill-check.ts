import { skillCatalogue } from '../context/skill-catalogue.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, type Check } from './check.ts';

/** A blocked skill is in the receipt, and so is reported with the other files. */
async function brokenSkills(workspace: Workspace) {
  return (await skillCatalogue(workspace))
    .filter(({ status }) => status === 'broken')
    .map(({ name, reason, path, line, source }) =>
      finding('workspace.broken-skill', 'warning', `The skill ${name} cannot be used. ${reason}`, {
        path,
        line,
        agentId: source.startsWith('workspace') ? workspace.agent.id : undefined,
      }),
    );
}

export const checkSkills: Check = async (patient) => ({
  findings: (await Promise.all(patient.workspaces().map(brokenSkills))).flat(),
});
