// Jobs and facts: each is one entry in a file that may hold the owner's own too.
import { withChangedJob, withJobs } from '../../automation/jobs/edit-file.ts';
import { JOBS_FILE, readJobs } from '../../automation/jobs/file.ts';
import { toFailure } from '../../contract/error.ts';
import type { Fact } from '../../contract/facts.ts';
import { jobDefinition, type JobDefinition } from '../../contract/jobs.ts';
import type { FileChange } from '../../doctor/plan/workspace-step.ts';
import { factId, parseFacts, withFacts } from '../../memory/facts/format.ts';
import { encodeLike, sha256 } from '../../platform/text.ts';
import { FACTS_FILE } from '../../workspace/file-map.ts';
import { textOf } from '../../workspace/snapshot.ts';
import { shelfOf } from './files.ts';
import { CHANGED_IN_BOTH, type Planning, type Target } from './planning.ts';
import { redacted } from './redact.ts';

interface List<Entry> {
  path: string;
  read(text: string): Entry[];
  write(text: string, entries: Entry[]): string;
  /** Changes whenever the entry does. */
  stamp(entry: Entry): string;
  label(entry: Entry): string;
}

function planList<Entry extends { id: string }>(
  planning: Planning,
  target: Target,
  list: List<Entry>,
  theirs: Entry[],
  earlier: ReadonlyMap<string, string>,
) {
  const none = { due: [] as Entry[], stamps: new Map<string, string>(), changes: [] as FileChange[] };
  if (theirs.length === 0) return none;
  try {
    const file = shelfOf(planning, target).find(list.path);
    const text = file ? textOf(list.path, file) : '';
    const here = new Map(list.read(text).map((entry) => [entry.id, list.stamp(entry)]));
    const stamps = new Map<string, string>();
    const due = theirs.filter((entry) => {
      const [stamp, base, ours] = [list.stamp(entry), earlier.get(entry.id), here.get(entry.id)];
      // What the owner has removed or forgotten is not even named again.
      if (stamp === base || (base && !ours)) return false;
      if (ours === stamp || ours === base) stamps.set(entry.id, stamp);
      else
        planning.skip(
          list.label(entry),
          base ? CHANGED_IN_BOTH : 'The agent here has its own, which is kept.',
        );
      return ours === base;
    });
    const bytes = due.length > 0 && encodeLike(file?.bytes, list.write(text, due));
    return { due, stamps, changes: bytes ? [{ path: list.path, bytes, base: file?.hash }] : [] };
  } catch (error) {
    planning.skip(list.path, toFailure(error).message);
    return none;
  }
}

const jobList: List<JobDefinition> = {
  path: JOBS_FILE,
  read: (text) => readJobs(text).jobs.map(({ job }) => job),
  write(text, jobs) {
    const present = new Set(this.read(text).map(({ id }) => id));
    const changed = jobs.filter(({ id }) => present.has(id));
    return withJobs(
      changed.reduce((soFar, job) => withChangedJob(soFar, job), text),
      jobs,
    );
  },
  stamp: (job) => sha256(JSON.stringify(jobDefinition.safeParse(job).data ?? job)),
  label: ({ name }) => `Job "${name}"`,
};

export async function planJobs(planning: Planning, target: Target, earlier: ReadonlyMap<string, string>) {
  const jobs = [];
  for (const job of target.from.jobs) jobs.push(await redacted(planning, jobList.label(job), job));
  const planned = planList(planning, target, jobList, jobs, earlier);
  target.summary.jobs = planned.due.map(({ name }) => name);
  return planned;
}

const factList: List<Fact> = {
  path: FACTS_FILE,
  read: (text) => parseFacts(text).facts,
  write: withFacts,
  stamp: ({ state, text }) => `${state} ${factId(text)}`,
  label: ({ text }) => `Fact "${text.slice(0, 60).toWellFormed()}"`,
};

export async function planFacts(planning: Planning, target: Target, earlier: ReadonlyMap<string, string>) {
  const clean = await redacted(planning, 'The facts', target.from.facts);
  // Of two with the same words, the one that is in force counts.
  const ranked = clean.toSorted(
    (one, other) => Number(one.state === 'active') - Number(other.state === 'active'),
  );
  const facts = new Map(
    [...clean, ...ranked].map((fact) => [factId(fact.text), { ...fact, id: factId(fact.text) }]),
  );
  const planned = planList(planning, target, factList, [...facts.values()], earlier);
  target.summary.facts = planned.due.length;
  return planned;
}
