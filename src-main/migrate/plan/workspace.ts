// All that goes into one agent's folder.
import { existsSync } from 'node:fs';
import { putRows } from '../../doctor/plan/row-step.ts';
import type { Plan } from '../../doctor/plan/step.ts';
import { workspaceAt, workspaceFiles } from '../../doctor/plan/workspace-step.ts';
import { sha256 } from '../../platform/text.ts';
import { keep } from '../../workspace/records.ts';
import { seedWorkspace } from '../../workspace/seed.ts';
import { checkPresent, endRitual } from '../../workspace/stage.ts';
import { sweep } from '../../workspace/sweep.ts';
import { itemsOf } from '../records.ts';
import { planFiles } from './files.ts';
import { planHistory } from './history.ts';
import { planFacts, planJobs } from './lists.ts';
import { step, type Planning, type Target } from './planning.ts';

export async function planWorkspace(planning: Planning, target: Target): Promise<Plan> {
  const { site, record } = planning;
  const { id, folder, from, summary } = target;
  const isFirstTime =
    target.kind !== 'lived-in' && !itemsOf(site, record.id, 'history', from.id).earlier.has('head');
  // A folder that has gone with its disk must not be made anew.
  if (!isFirstTime) checkPresent(workspaceAt(site, folder));
  const items = {
    file: itemsOf(site, record.id, 'file', from.id),
    job: itemsOf(site, record.id, 'job', from.id),
    fact: itemsOf(site, record.id, 'fact', from.id),
  };
  const files = await planFiles(planning, target, items.file.earlier);
  const jobs = await planJobs(planning, target, items.job.earlier);
  const facts = await planFacts(planning, target, items.fact.earlier);

  function onSkip(path: string, reason: string): void {
    planning.skip(path, reason);
    files.hashes.delete(path);
    summary.files = summary.files.filter((file) => file.path !== path);
    for (const list of [jobs, facts]) if (list.changes[0]?.path === path) list.stamps.clear();
  }
  const state = (values: Record<string, string | number>) =>
    putRows(
      { table: 'workspaces', key: ['path'] },
      () => [{ path: folder, ...values }],
      'It notes the set-up.',
    );
  const firstTime = <Each>(...steps: Each[]) => (isFirstTime ? steps : []);

  return {
    title: `The files of agent "${id}"`,
    steps: [
      step(async (run) => {
        const workspace = workspaceAt(run, folder);
        if (existsSync(folder)) await sweep(workspace);
        for (const bytes of files.bases) keep(workspace, { hash: sha256(bytes), bytes });
      }),
      ...firstTime(state({ ritual_pending: 0 })),
      workspaceFiles(folder, [...files.changes, ...jobs.changes, ...facts.changes], onSkip),
      items.file.save(files.hashes),
      items.job.save(jobs.stamps),
      items.fact.save(facts.stamps),
      ...firstTime(
        state({ set_up_at: new Date().toISOString() }),
        putRows(
          { table: 'agent_homes', key: ['agent_id'] },
          (work) => {
            const { workspace, configuredWorkspace } = workspaceAt(work, folder).agent;
            return workspace === configuredWorkspace ? [{ agent_id: id, path: workspace }] : [];
          },
          'It notes where the agent lives.',
        ),
        step(async (run) => {
          const { agent, ...workspace } = workspaceAt(run, folder);
          endRitual({ ...workspace, agent });
          const settings = { ...agent.settings, skipBootstrap: true };
          await seedWorkspace({ ...workspace, agent: { ...agent, settings } }, { anew: true });
        }),
      ),
      ...(await planHistory(planning, target, isFirstTime)),
    ],
  };
}
