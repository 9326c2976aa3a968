// Which agent here each of the source's becomes. An agent that has been lived in is never taken over.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { slugOf } from '../../automation/jobs/shapes.ts';
import { holdsOwnFiles } from '../../backup/moving/target.ts';
import type { Agent } from '../../config/agents.ts';
import type { ConfigEdit } from '../../config/edit.ts';
import { asWritten, entryKey, pins } from '../../config/pins.ts';
import { agentId } from '../../contract/common.ts';
import { ApusError } from '../../contract/error.ts';
import { configEdits } from '../../doctor/plan/config-steps.ts';
import type { Plan, Site, Step, StepKind } from '../../doctor/plan/step.ts';
import { isInside, realPath } from '../../platform/paths.ts';
import { itemsOf, saveImport, sharedDatabase } from '../records.ts';
import type { SourceAgent } from '../source.ts';
import { REMOVED_HERE, step, type Planning, type Target } from './planning.ts';

export type Placed = Pick<Target, 'id' | 'folder' | 'kind'>;

const hasTalked = ({ paths, ...site }: Site, id: string) =>
  existsSync(paths.agentDatabase(id)) && !!site.agentDatabase(id).get('SELECT 1 FROM conversations');

function isBlank({ site }: Planning, agent: Agent): boolean {
  // One whose folder is on a disk that is not connected only looks empty.
  const wasSetUp = sharedDatabase(site)?.get(
    'SELECT 1 FROM workspaces WHERE path = ? AND set_up_at NOT NULL',
    agent.workspace,
  );
  return !holdsOwnFiles(agent.workspace) && (!wasSetUp || existsSync(join(agent.workspace, 'AGENTS.md')));
}

function numbered(stem: string, isFree: (name: string) => boolean): string {
  for (let count = 1; ; count++)
    if (isFree(count > 1 ? `${stem}-${count}` : stem)) return count > 1 ? `${stem}-${count}` : stem;
}

function place(planning: Planning, from: SourceAgent, placed: Placed[], asked: string | undefined): Placed {
  const { site, source } = planning;
  const agents = site.agents();
  const isMain = from === source.agents[0];
  const wanted = asked ?? agentId.safeParse(from.id).data ?? slugOf(from.id);
  const isPlaced = (agent: Agent) => placed.some(({ folder }) => folder === agent.workspace);
  const here = agents.find((agent) => agent.id === wanted && !isPlaced(agent));
  if (here && isBlank(planning, here)) return { id: wanted, folder: here.workspace, kind: 'blank' };
  if (here && asked) return { id: wanted, folder: here.workspace, kind: 'lived-in' };
  const [sole] = agents;
  if (isMain && sole && agents.length === 1 && isBlank(planning, sole)) {
    const isNamed = sole.id in site.config().agents.entries || hasTalked(site, sole.id);
    if (!isNamed || !asked) return { id: isNamed ? sole.id : wanted, folder: sole.workspace, kind: 'blank' };
  }

  const others = source.agents.filter((each) => each !== from);
  const isFree = (id: string) =>
    ![...agents.filter((each) => !isPlaced(each)), ...placed].some((each) => each.id === id);
  const stem = wanted === 'main' ? source.product : `${source.product}-${wanted}`.slice(0, 60);
  const id = isFree(wanted)
    ? wanted
    : numbered(stem, (name) => isFree(name) && !others.some((each) => each.id === name));
  const folder = numbered(
    join(site.paths.root, `workspace-${id}`),
    (path) => !holdsOwnFiles(path) && !agents.some(({ workspace }) => workspace === path),
  );
  return { id, folder, kind: 'new' };
}

export function chooseTargets(planning: Planning, asked: string | undefined): Target[] {
  const { site, source, record, report } = planning;
  const { earlier } = itemsOf(site, record.id, 'agent');
  const targets: Target[] = [];
  for (const from of source.agents) {
    const known = earlier.has(from.id) ? (JSON.parse(earlier.get(from.id) ?? '') as Placed) : undefined;
    const present = site.agents().find(({ id }) => id === known?.id);
    if (known && !present && record.finishedAt) {
      planning.skip(`Agent "${from.id}"`, REMOVED_HERE);
      continue;
    }
    const placed = known
      ? { ...known, folder: present?.workspace ?? known.folder }
      : place(planning, from, targets, from === source.agents[0] ? asked : undefined);
    const overlap = [source.root, from.folder].find(
      (folder) => folder && isInside(folder, realPath(placed.folder)),
    );
    if (overlap) {
      const why = `Agent "${placed.id}" would live in ${overlap}, and an import never changes its source.`;
      throw new ApusError('invalid_input', `${why} Choose another workspace first.`);
    }
    if (!known && placed.kind === 'new' && from === source.agents[0])
      report.notes.push(
        `The agent that you have stays as it is. This one is added beside it, as "${placed.id}".`,
      );
    const counts = { files: [], commits: 0, facts: 0, jobs: [], conversations: 0, turns: 0 };
    const summary = {
      id: placed.id,
      sourceId: from.id,
      sourceWorkspace: from.folder,
      workspace: placed.folder,
      ...counts,
    };
    targets.push({ ...placed, from, summary });
    report.agents.push(summary);
  }
  return targets;
}

/** It does nothing but stop an undo from taking an agent out of the config while it still has something. */
export const inUseKind: StepKind<Placed[]> = {
  name: 'import-in-use',
  undo(agents, work) {
    for (const { id, folder, kind } of agents) {
      if (kind === 'lived-in' || !work.workspaces().some(({ agent }) => agent.id === id)) continue;
      if (holdsOwnFiles(folder) || (hasTalked(work, id) && (kind === 'new' || id !== 'main')))
        throw new ApusError('conflict', `Agent "${id}" has changes that were made here, so it stays.`);
    }
  },
};

/** The first plan holds all that the others rest on, so that any of them can stay when the rest is undone. */
export function planAgents({ site, record }: Planning, targets: Target[]): Plan[] {
  const items = itemsOf(site, record.id, 'agent');
  const agents = site.agents();
  const toPlaced = ({ id, folder, kind }: Target): Placed => ({ id, folder, kind });
  const save = (some: Target[]) =>
    items.save(new Map(some.map((each) => [each.from.id, JSON.stringify(toPlaced(each))])));
  const guard = (some: Target[]): Step[] =>
    some.length > 0 ? [step((run) => run.note(inUseKind, some.map(toPlaced)))] : [];
  const entry = ({ id, folder }: Target): ConfigEdit => [entryKey(id, 'workspace'), asWritten(folder)];

  const absent = targets.filter(({ id }) => !agents.some((agent) => agent.id === id));
  const renamed = absent.find(({ kind }) => kind === 'blank');
  const added = absent.filter((each) => each !== renamed);
  const defaultId = renamed?.id ?? agents.find(({ isDefault }) => isDefault)?.id;
  const edits: ConfigEdit[] = [
    ...(renamed ? [entry(renamed)] : added.length > 0 ? pins(agents) : []),
    ...(added.length > 0 && defaultId !== 'main'
      ? [[['agents', 'default'], defaultId] satisfies ConfigEdit]
      : []),
  ];
  const first = targets.filter(({ from }) => !items.earlier.has(from.id));
  return [
    {
      title: 'The list of agents',
      steps: [
        saveImport(record),
        save(first.filter((each) => !added.includes(each))),
        configEdits(edits),
        ...guard(first),
      ],
    },
    ...added.map((each) => ({
      title: `Agent "${each.id}"`,
      steps: [save([each]), configEdits([entry(each)]), ...guard([each])],
    })),
  ];
}
