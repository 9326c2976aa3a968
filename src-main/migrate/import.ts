// Planning, running and undoing an import.
import { withoutSecrets } from '../backup/leaks/detector.ts';
import { isWorthHiding } from '../backup/leaks/known.ts';
import { ApusError } from '../contract/error.ts';
import { productNames, type ImportReport, type ImportRequest } from '../contract/migrate.ts';
import { applyPlans, undoLast } from '../doctor/plan/run.ts';
import type { Plan } from '../doctor/plan/step.ts';
import { withLock } from '../platform/lock.ts';
import { mapTexts, maskKeys } from '../platform/masking.ts';
import { isStored } from '../platform/secrets.ts';
import { chooseSource, undoable } from './choose-source.ts';
import { inUseKind } from './plan/agents.ts';
import { conversationKind } from './plan/conversations.ts';
import { historyKinds } from './plan/history.ts';
import { planImport } from './plan/planner.ts';
import { step, type ImportSite } from './plan/planning.ts';
import { ownerKind } from './plan/telegram.ts';
import { readSource } from './read-source.ts';
import { clearScratch } from './read/scratch.ts';
import { listImports, saveImport } from './records.ts';

/** It adds agents, and two imports at once would each find the other's work half done. */
const alone = <Result>(site: ImportSite, work: () => Promise<Result>) =>
  withLock(site.paths.lock('agents'), work);

/** Each thing once, and no key, whatever a file or a job was called. */
function tidied(report: ImportReport, secrets: string[]): ImportReport {
  const found = secrets.filter(isWorthHiding).map((secret) => ({ secret }));
  const skipped = [...new Map(report.skipped.map((each) => [`${each.path}\n${each.reason}`, each])).values()];
  const whole = { ...report, skipped, notes: [...new Set(report.notes)] };
  return mapTexts(whole, (text, name) =>
    ['product', 'status', 'change', 'keptIn'].includes(name) ? text : maskKeys(withoutSecrets(text, found)),
  );
}

const bringsAnything = ({ agents, settings, keys }: ImportReport) =>
  settings.length + keys.length > 0 ||
  agents.some(
    (each) => each.files.length + each.jobs.length + each.commits + each.facts + each.conversations > 0,
  );

/** Everything after a vital plan that has failed would rest on nothing. */
async function apply(site: ImportSite, plans: Plan[], optional: Plan[], report: ImportReport): Promise<void> {
  let isCutShort = false;
  const guarded = plans.map((plan) => ({
    title: plan.title,
    steps: [
      step(async (run) => {
        if (isCutShort) return;
        isCutShort = !optional.includes(plan);
        for (const each of plan.steps) await each.apply(run);
        isCutShort = false;
      }),
    ],
  }));
  const failed = (await applyPlans(site, 'import', guarded)).filter(({ problem }) => problem);
  if (isCutShort) {
    const next = 'Nothing is lost: run the import again to finish it.';
    throw new ApusError(
      'file_failed',
      `The import stopped. ${failed.at(-1)?.title}: ${failed.at(-1)?.problem} ${next}`,
    );
  }
  for (const { title, problem = '' } of failed) {
    report.skipped.push({ path: title, reason: problem });
    report.settings = report.settings.filter(({ key }) => title !== `Setting ${key}`);
    report.keys = report.keys.filter(
      ({ name, keptIn }) => keptIn === 'variable' || isStored(site.paths, name),
    );
  }
}

async function importFrom(
  site: ImportSite,
  request: ImportRequest,
  isDryRun: boolean,
): Promise<ImportReport> {
  const { product, source: root, earlier } = chooseSource(site, request);
  if (earlier?.finishedAt && !request.refresh)
    return {
      product,
      source: root,
      status: 'already',
      agents: [],
      settings: [],
      keys: [],
      notes: [],
      skipped: [],
    };
  const source = await readSource(product, root);
  const { report, record, plans, optional } = await planImport(site, source, earlier, request.agentId);
  if (!bringsAnything(report) && !earlier)
    throw new ApusError(
      'not_found',
      `${root} holds nothing of ${productNames[product]}'s that Apus can import.`,
    );
  if (!bringsAnything(report) && earlier?.finishedAt) report.status = 'unchanged';
  else if (!isDryRun) {
    const finish = saveImport({ ...record, finishedAt: new Date().toISOString() });
    const title = `the ${record.finishedAt ? 'refresh' : 'import'} from ${productNames[product]}`;
    await apply(site, [...plans, { title, steps: [finish] }], optional, report);
    report.status = 'imported';
  }
  return tidied(report, source.secrets);
}

export const previewImport = (site: ImportSite, request: ImportRequest) => importFrom(site, request, true);

export const runImport = (site: ImportSite, request: ImportRequest) =>
  alone(site, () => importFrom(site, request, false));

export async function undoImport(site: ImportSite) {
  clearScratch();
  const undone = undoable(site);
  if (!undone) throw new ApusError('not_found', 'There is no import to undo.');
  return alone(site, async () => {
    const kinds = [inUseKind, ...historyKinds, conversationKind, ownerKind];
    const id = listImports(site)[0]?.id;
    for (;;) {
      const outcomes = await undoLast(site, 'import', kinds);
      const kept = outcomes.flatMap(({ title, problem }) =>
        problem ? { path: title, reason: problem } : [],
      );
      // An import that failed and was finished later took two runs.
      const isHalfUndone = listImports(site).some((each) => each.id === id && !each.finishedAt);
      if (kept.length > 0 || outcomes.length === 0 || !isHalfUndone)
        return { undone, kept: [...new Map(kept.map((each) => [each.reason, each])).values()] };
    }
  });
}
