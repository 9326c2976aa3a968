// The one planner: from a source, whichever product it is of, to the plans that bring it over and their report.
import { randomUUID } from 'node:crypto';
import { createDetector } from '../../backup/leaks/detector.ts';
import type { ImportReport } from '../../contract/migrate.ts';
import type { Plan } from '../../doctor/plan/step.ts';
import { sharedDatabase, type ImportRecord } from '../records.ts';
import type { Source } from '../source.ts';
import { chooseTargets, planAgents } from './agents.ts';
import { planConversations } from './conversations.ts';
import { openKeyring } from './keys.ts';
import { planProviders } from './models.ts';
import type { ImportSite, Planning, Target } from './planning.ts';
import { agentSettings, planSetting } from './settings.ts';
import { ownerIn, planTelegram } from './telegram.ts';
import { planWorkspace } from './workspace.ts';

async function planSettings(planning: Planning, targets: Target[]): Promise<Plan[]> {
  const keyring = await openKeyring(planning);
  const { settings, withOurNames } = planProviders(planning);
  const named = targets.map((each) => ({
    ...each,
    from: { ...each.from, settings: withOurNames(each.from.settings) },
  }));
  const plans: Plan[] = [];
  for (const setting of [
    ...settings,
    ...agentSettings(planning, named, withOurNames(planning.source.defaults)),
  ])
    plans.push(...(await planSetting(planning, keyring, setting)));
  return [...plans, ...(await planTelegram(planning, keyring, targets)), ...(await keyring.planVariables())];
}

function addAdvice({ agents, notes }: ImportReport): void {
  if (agents.some(({ jobs }) => jobs.length > 0))
    notes.push(
      'Jobs come over paused, so that none runs twice. Switch them on in Schedules, or with "apus cron enable".',
    );
  if (
    agents.some(({ files }) =>
      files.some(({ path, change }) => change === 'add' && /^(HEARTBEAT|CONTEMPLATION)\.md$/.test(path)),
    )
  )
    notes.push(
      'The agent has instructions for working in the background, which uses your model. See Schedules.',
    );
}

/** It changes nothing. One of the `optional` plans may fail without the import failing. */
export async function planImport(
  site: ImportSite,
  source: Source,
  earlier: ImportRecord | undefined,
  agentId?: string,
) {
  const { product, root, notes, skipped } = source;
  const report: ImportReport = {
    product,
    source: root,
    status: 'planned',
    agents: [],
    settings: [],
    keys: [],
    notes,
    skipped,
  };
  const record = { id: randomUUID(), product, ownsDefaults: 0, finishedAt: null, ...earlier, source: root };
  const planning: Planning = {
    site,
    source,
    record,
    report,
    detector: createDetector(
      { config: site.config(), paths: site.paths, database: sharedDatabase(site) },
      source.secrets,
    ),
    skip: (path, reason) => void skipped.push({ path, reason }),
  };
  const targets = chooseTargets(planning, agentId);
  const isReplaced = (workspace: string) =>
    targets.some(({ folder, kind }) => folder === workspace && kind === 'blank');
  if (!earlier) record.ownsDefaults = Number(site.agents().every(({ workspace }) => isReplaced(workspace)));

  // Settings come before files, so that a heartbeat which was off there never runs here.
  const [agents, optional] = [planAgents(planning, targets), await planSettings(planning, targets)];
  const contents: Plan[] = [];
  for (const target of targets) {
    const before = skipped.length;
    contents.push(
      await planWorkspace(planning, target),
      await planConversations(planning, target, ownerIn(source)),
    );
    if (targets.length > 1)
      for (const each of skipped.slice(before)) each.path = `${target.id}: ${each.path}`;
  }
  addAdvice(report);
  return { report, record, plans: [...agents, ...optional, ...contents], optional };
}
