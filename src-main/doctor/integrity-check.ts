import { describeOutsideEdit } from '../contract/history-words.ts';
import { RITUAL_FILE, standardFile } from '../workspace/file-map.ts';
import { integrityMode } from '../workspace/integrity.ts';
import { describeDrifts, driftsOf, storedEdits } from '../workspace/outside-edits.ts';
import { isAdopted } from '../workspace/records.ts';
import { runningCommands } from '../workspace/running-commands.ts';
import { inSlices } from '../workspace/slices.ts';
import { isSetUp, stageOf } from '../workspace/stage.ts';
import { reading } from '../workspace/watched.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { finding, type Check } from './check.ts';

/** What a turn would find, without putting anything on record. */
async function waitingEdits(workspace: Workspace) {
  if (!isAdopted(workspace) || runningCommands(workspace).length > 0) return storedEdits(workspace);
  return [...driftsOf(workspace, await inSlices(reading(workspace))).values()].map((drifts) =>
    describeDrifts(workspace, drifts),
  );
}

async function outsideEdits(workspace: Workspace) {
  const isEnforced = integrityMode(workspace) === 'enforce';
  const effect = isEnforced ? 'No turn runs until you' : 'This is in effect now. You can';
  // A leftover ritual is not in effect, and has a finding of its own.
  const isLeftOver = (path: string) =>
    standardFile(path)?.path === RITUAL_FILE && stageOf(workspace).stage === 'ready';
  const edits = (await waitingEdits(workspace)).filter(({ path }) => isEnforced || !isLeftOver(path));
  return edits.map((edit) =>
    finding(
      'workspace.integrity',
      isEnforced ? 'error' : 'warning',
      `${describeOutsideEdit(edit)} ${effect} accept or restore it in Activity, or with "apus review".`,
      { path: edit.path, agentId: workspace.agent.id },
    ),
  );
}

function unknownMode() {
  const wanted = process.env.APUS_ALIGNMENT_INTEGRITY_MODE?.trim();
  if (!wanted || /^(warn|enforce)$/i.test(wanted)) return [];
  const message = `APUS_ALIGNMENT_INTEGRITY_MODE is "${wanted}", which is no mode, and loosens nothing. Set it to warn or enforce.`;
  return [finding('workspace.integrity-mode', 'warning', message)];
}

export const checkIntegrity: Check = async (patient) => {
  const workspaces = patient.workspaces().filter(isSetUp);
  return { findings: [...unknownMode(), ...(await Promise.all(workspaces.map(outsideEdits))).flat()] };
};
