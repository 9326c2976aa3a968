import { settingKey } from '../config/agents.ts';
import type { Change } from '../contract/history.ts';
import type { Writer } from '../workspace/records.ts';
import { closeRitual } from '../workspace/ritual.ts';
import { writeAll, type TextWrite } from '../workspace/text-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Host } from './host.ts';

/** Ends the ritual with its files, whether the owner filled in the form or approved the agent's proposal. */
export async function finishRitual(
  host: Host,
  workspace: Workspace,
  writes: TextWrite[],
  timezone: string,
  by: Writer,
): Promise<Change[]> {
  const { editConfig } = await import('../config/edit.ts');
  await editConfig(host.paths, [[settingKey(host.config(), workspace.agent, 'userTimezone'), timezone]]);
  const changes = writeAll(workspace, writes, by);
  closeRitual(workspace);
  return changes;
}
