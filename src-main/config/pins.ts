// Config edits that keep each agent in its folder when another comes or goes.
import { homedir } from 'node:os';
import { ApusError } from '../contract/error.ts';
import { statIfPresent } from '../platform/files.ts';
import { isInside, relativeWithSlashes } from '../platform/paths.ts';
import type { Agent } from './agents.ts';
import type { ConfigEdit } from './edit.ts';

/** With `~`, the config still holds on a machine where the home folder has another name. */
export const asWritten = (folder: string) =>
  isInside(homedir(), folder) ? `~/${relativeWithSlashes(homedir(), folder)}` : folder;

export const entryKey = (id: string, ...deeper: string[]) => ['agents', 'entries', id, ...deeper];

export function pins(agents: Agent[]): ConfigEdit[] {
  // The variable may be set for just this command, and a pin is for good.
  const torn = agents.find(
    (each) => each.workspace !== each.configuredWorkspace && statIfPresent(each.configuredWorkspace),
  );
  if (torn) {
    const places = `${torn.workspace} by APUS_WORKSPACE_DIR, and in ${torn.configuredWorkspace} without it`;
    throw new ApusError(
      'invalid_input',
      `Agent "${torn.id}" is in ${places}. Unset the variable, or pin the agent first.`,
    );
  }
  return agents
    .filter(({ isPinned }) => !isPinned)
    .map(({ id, workspace }) => [entryKey(id, 'workspace'), asWritten(workspace)]);
}
