// Shows, applies and undoes plans, with a journal in the shared database.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApusError, toFailure } from '../../contract/error.ts';
import { removeAbandoned } from '../../platform/abandoned.ts';
import { withLock } from '../../platform/lock.ts';
import { realPath } from '../../platform/paths.ts';
import { openStateDatabase } from '../../workspace/state-database.ts';
import { configKinds } from './config-steps.ts';
import { diskKinds } from './disk-steps.ts';
import { lastRunIn, newestRun } from './journal.ts';
import { keyKinds } from './key-steps.ts';
import { rowKind } from './row-step.ts';
import type { Plan, PlanAuthor, Run, Site, StepKind, Work } from './step.ts';
import { workspaceKind } from './workspace-step.ts';

export interface Outcome {
  title: string;
  /** Why it stopped short. Absent: it was done whole. */
  problem?: string;
}

interface StoredNote {
  id: number;
  plan: string;
  title: string;
  kind: string;
  note: string;
}

export const previewPlan = (site: Site, { steps }: Plan) => steps.flatMap((step) => step.preview(site));

function working<Result>(site: Site, author: PlanAuthor, work: (work: Work) => Promise<Result>) {
  return withLock(site.paths.lock('plans'), async () => {
    // A copy of the config that a crash left may hold a key.
    removeAbandoned(dirname(realPath(site.paths.config)));
    const database = openStateDatabase(site.paths.database);
    return work({ ...site, author, database }).finally(() => database.close());
  });
}

/** A run that a crash cut short is carried on, so that one undo takes all of it back. */
function openRun({ database, author }: Work): number {
  const last = newestRun(database, author);
  if (last && !last.finished) return last.id;
  const at = new Date().toISOString();
  return Number(database.run('INSERT INTO plan_runs (author, at) VALUES (?, ?)', author, at).lastInsertRowid);
}

async function outcomeOf(title: string, work: () => Promise<void>): Promise<Outcome> {
  try {
    await work();
    return { title };
  } catch (error) {
    return { title, problem: toFailure(error).message };
  }
}

/** One outcome for each plan. A step that fails stops its own plan, and no other. */
export function applyPlans(
  site: Site,
  author: PlanAuthor,
  plans: Plan[] | AsyncIterable<Plan>,
): Promise<Outcome[]> {
  if (Array.isArray(plans) && plans.length === 0) return Promise.resolve([]);
  return working(site, author, async (work) => {
    const { database } = work;
    const outcomes = [];
    let runId: number | undefined;
    for await (const { title, steps } of plans) {
      const plan = randomUUID();
      const note: Run['note'] = (kind, data) =>
        void database.run(
          'INSERT INTO plan_notes (run_id, plan, title, kind, note) VALUES (?, ?, ?, ?, ?)',
          ...[(runId ??= openRun(work)), plan, title, kind.name, JSON.stringify(data)],
        );
      outcomes.push(
        await outcomeOf(title, async () => {
          for (const step of steps) await step.apply({ ...work, note });
        }),
      );
    }
    database.run('UPDATE plan_runs SET finished = 1 WHERE author = ? AND NOT finished', author);
    return outcomes;
  });
}

/** What `undoLast` would take back. */
export function lastRun({ paths }: Pick<Site, 'paths'>, author: PlanAuthor) {
  if (!existsSync(paths.database)) return undefined;
  const database = openStateDatabase(paths.database);
  try {
    return lastRunIn(database, author);
  } finally {
    database.close();
  }
}

/**
 * Takes back an author's last run, last step first. A plan stops at a step whose work has changed since, which
 * leaves it as a crash would have: with nothing lost. What is left stays in the journal, for another try.
 */
export function undoLast(site: Site, author: PlanAuthor, ownKinds: StepKind[] = []): Promise<Outcome[]> {
  if (!existsSync(site.paths.database)) return Promise.resolve([]);
  const kinds: StepKind[] = [workspaceKind, rowKind, ...configKinds, ...keyKinds, ...diskKinds, ...ownKinds];
  return working(site, author, async (work) => {
    const { database } = work;
    const runId = newestRun(database, author)?.id;
    const notes = database.all<StoredNote>(
      'SELECT * FROM plan_notes WHERE run_id = ? ORDER BY id DESC',
      runId,
    );
    const outcomes = [];
    for (const ofPlan of Map.groupBy(notes, ({ plan }) => plan).values()) {
      outcomes.push(
        await outcomeOf(ofPlan[0]?.title ?? '', async () => {
          for (const { id, kind: name, note } of ofPlan) {
            const kind = kinds.find((each) => each.name === name);
            if (!kind) throw new ApusError('internal', `This Apus cannot undo a step of the kind "${name}".`);
            await kind.undo(JSON.parse(note) as never, work);
            database.run('DELETE FROM plan_notes WHERE id = ?', id);
          }
        }),
      );
    }
    return outcomes;
  });
}
