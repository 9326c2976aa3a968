// A workspace's facts, read and written through the ledger.
import { ApusError } from '../../contract/error.ts';
import type { Fact } from '../../contract/facts.ts';
import { inBatches, pace } from '../../platform/pace.ts';
import { FACTS_FILE } from '../../workspace/file-map.ts';
import type { Writer } from '../../workspace/records.ts';
import { inSlices } from '../../workspace/slices.ts';
import { readText, updateText } from '../../workspace/text-files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { todayOf } from '../today.ts';
import { asOf } from './ageing.ts';
import { parseFacts, parsingFacts, renderFact, withFacts } from './format.ts';
import { senseOf } from './words.ts';

export const budgetOf = ({ config, agent }: Workspace) =>
  Math.min(config.memory.facts.maxChars, agent.settings.bootstrapMaxChars);

/** As they stand today. */
export async function readFacts(workspace: Workspace) {
  const file = readText(workspace, FACTS_FILE);
  const { facts, unreadable } = await inSlices(parsingFacts(file?.content ?? ''));
  return { path: file?.path ?? FACTS_FILE, facts: asOf(facts, todayOf(workspace)), unreadable };
}

export function findFact<Each extends Fact>(facts: readonly Each[], id: string): Each {
  const fact = facts.find((each) => each.id === id);
  if (!fact)
    throw new ApusError('not_found', `There is no fact ${id}. "apus memory list --all" shows their ids.`);
  return fact;
}

/** A change compares its words with every fact's, in one piece. This works those out beforehand, in slices. */
export async function warmUpFacts(workspace: Workspace): Promise<void> {
  for await (const some of inBatches((await readFacts(workspace)).facts, 100))
    for (const { text } of some) senseOf(text);
  await pace();
}

/** Rewrites only the lines of the facts that `change` changed, and says whether there were any. */
export function changeFacts(
  workspace: Workspace,
  by: Writer,
  change: (facts: Fact[], today: string) => Fact[],
): boolean {
  const today = todayOf(workspace);
  function changedIn(text = ''): Fact[] {
    const { facts } = parseFacts(text);
    const before = new Map<string, Fact>(facts.map((fact) => [fact.id, fact]));
    return change(asOf(facts, today), today).filter((fact) => {
      const old = before.get(fact.id);
      return !old || (old !== fact && renderFact(old) !== renderFact(fact));
    });
  }
  // No file is made to hold nothing.
  if (!readText(workspace, FACTS_FILE) && changedIn().length === 0) return false;
  const written = updateText(workspace, FACTS_FILE, by, (text) => {
    const changed = changedIn(text);
    return changed.length > 0 ? withFacts(text, changed) : (text ?? '');
  });
  return written.change !== undefined;
}
