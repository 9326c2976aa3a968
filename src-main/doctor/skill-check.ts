import { skillCatalogue, warmUpSkills } from '../context/skill-catalogue.ts';
import { rest } from '../platform/pace.ts';
import { finding, type Check } from './check.ts';

/** A blocked skill is in the receipt, and so is reported with the other files. */
export const checkSkills: Check = async (patient) => {
  for (const workspace of patient.workspaces()) await warmUpSkills(workspace);
  await rest();
  const findings = patient.workspaces().flatMap((workspace) =>
    skillCatalogue(workspace)
      .filter(({ status }) => status === 'broken')
      .map(({ name, reason, path, line, source }) =>
        finding('workspace.broken-skill', 'warning', `The skill ${name} cannot be used. ${reason}`, {
          path,
          line,
          agentId: source.startsWith('workspace') ? workspace.agent.id : undefined,
        }),
      ),
  );
  return { findings };
};
