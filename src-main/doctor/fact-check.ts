import { decodeText } from '../platform/text.ts';
import { FACTS_FILE } from '../workspace/file-map.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, remark, type Check } from './check.ts';
import { snapshotAt } from './plan/workspace-step.ts';

/** A file that cannot be read at all is in the receipt, and so is reported with the other files. */
async function findingsOf(workspace: Workspace) {
  const bytes = snapshotAt(workspace, FACTS_FILE)?.bytes;
  if (!bytes) return [];
  const { parsingFacts } = await import('../memory/facts/format.ts');
  const { facts, unreadable } = await inSlices(parsingFacts(decodeText(bytes)));
  const at = { path: FACTS_FILE, agentId: workspace.agent.id };
  // No fix: mending a line would make a fact active that no one has reviewed.
  const findings = unreadable.map(({ line }) => {
    const message = `Line ${line} of ${FACTS_FILE} cannot be understood, so it is kept but not sent. Mend its [tag] or comment, or remove both.`;
    return finding('workspace.unreadable-fact', 'warning', message, { ...at, line });
  });
  if (!facts.some(({ state }) => state === 'needs_review')) return findings;
  const message = 'Some facts wait for you on the Memory screen, or in "apus memory list".';
  return [...findings, remark('workspace.facts-waiting', 'facts to review', message, at)];
}

export const checkFacts: Check = async (patient) => ({
  findings: (await Promise.all(patient.workspaces().map(findingsOf))).flat(),
});
