import { toFailure } from '../contract/error.ts';
import type { CheckedInput, Output } from '../contract/procedures.ts';
import type { Diagnosis } from './check.ts';
import { examine } from './doctor.ts';
import type { Visitor } from './patient.ts';
import { applyPlans, previewPlan, undoLast } from './plan/run.ts';
import type { Plan, Site } from './plan/step.ts';

type Choice = CheckedInput<'doctor.fix'>;
type Fix = Output<'doctor.fix'>['fixes'][number];

function isChosen(found: Diagnosis, only: Choice['only']): boolean {
  if (!only) return !found.fixOnRequest;
  return (['id', 'path', 'agentId', 'fix'] as const).every(
    (name) => only[name] === undefined || only[name] === found[name],
  );
}

function shown(site: Site, id: string, plan: Plan): Fix {
  try {
    return { id, fix: plan.title, files: previewPlan(site, plan) };
  } catch (error) {
    return { id, fix: plan.title, files: [], problem: toFailure(error).message };
  }
}

const MAX_ROUNDS = 4;

export async function applyFixes(
  host: Site & Visitor,
  { dryRun, only, ...wishes }: Choice,
): Promise<Output<'doctor.fix'>> {
  const fixes: Fix[] = [];
  const tried = new Set<string>();

  async function due(): Promise<(Plan & { id: string })[]> {
    const { findings } = await examine(host, wishes);
    return findings.flatMap((found) => {
      const { id, agentId, path, fix: title, steps } = found;
      const name = JSON.stringify([id, agentId, path, title]);
      if (!steps || !title || tried.has(name) || !isChosen(found, only)) return [];
      tried.add(name);
      return { id, title, steps };
    });
  }

  /** One fix can bring another to light, and a second `--fix` must find nothing to do. */
  async function* rounds(plans: Awaited<ReturnType<typeof due>>) {
    for (let round = 1; plans.length > 0; plans = round++ < MAX_ROUNDS ? await due() : []) {
      for (const plan of plans) {
        fixes.push(shown(host, plan.id, plan));
        yield plan;
      }
    }
  }

  // A damaged database goes first, since the journal of all the others may be in it.
  const plans = (await due()).sort(
    (a, b) => Number(b.id.startsWith('storage.')) - Number(a.id.startsWith('storage.')),
  );
  if (dryRun || plans.length === 0) return { fixes: plans.map((plan) => shown(host, plan.id, plan)) };
  const outcomes = await applyPlans(host, 'doctor', rounds(plans));
  return { fixes: fixes.map((fix, at) => ({ ...fix, problem: outcomes[at]?.problem })) };
}

export async function undoFixes(site: Site): Promise<Output<'doctor.undo'>> {
  return { undone: (await undoLast(site, 'doctor')).map(({ title, problem }) => ({ fix: title, problem })) };
}
