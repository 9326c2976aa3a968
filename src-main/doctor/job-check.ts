import { pausedByFailures } from '../automation/jobs/state.ts';
import { toFailure } from '../contract/error.ts';
import { exists } from '../workspace/locate.ts';
import { inSlices } from '../workspace/slices.ts';
import { readText } from '../workspace/text-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, type Check } from './check.ts';

const PATH = 'cron/jobs.json';

async function findingsOf(workspace: Workspace) {
  const at = { path: PATH, agentId: workspace.agent.id };
  if (!exists(workspace, PATH)) return [];
  const { readingJobs } = await import('../automation/jobs/file.ts');
  try {
    const { problems } = await inSlices(readingJobs(readText(workspace, PATH)?.content ?? ''));
    return problems.map(({ message, line }) =>
      finding('workspace.broken-job', 'warning', message, { ...at, line }),
    );
  } catch (error) {
    return [
      finding(
        'workspace.broken-job',
        'warning',
        `${toFailure(error).message} Your jobs run as they last were.`,
        at,
      ),
    ];
  }
}

const pausedFindings = (workspace: Workspace) =>
  pausedByFailures(workspace).map(({ id, name, reason }) => {
    const message = `The job "${name}" is paused, because it kept failing. ${reason} Start it again under Schedules, or with "apus cron enable ${id}".`;
    return finding('workspace.paused-job', 'warning', message, { path: PATH, agentId: workspace.agent.id });
  });

export const checkJobs: Check = async (patient) => ({
  findings: (await Promise.all(patient.workspaces().map(findingsOf)))
    .flat()
    .concat(patient.workspaces().flatMap(pausedFindings)),
});
