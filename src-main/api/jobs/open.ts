import { takeIn } from '../../automation/jobs/take-in.ts';
import type { JobDefinition } from '../../contract/jobs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { deliver, type Delivery } from '../deliver.ts';
import type { Host } from '../host.ts';

export const tellOwner = (host: Host, { agent }: Workspace, text: string, id?: string) =>
  deliver(host, agent.id, { from: 'Schedules', text, id });

export const announce = (host: Host, { agent }: Workspace) =>
  host.emit({ type: 'jobs.changed', agentId: agent.id });

export const destinationOf = ({ delivery }: Pick<JobDefinition, 'delivery'>): Delivery['to'] =>
  delivery?.channel || delivery?.to
    ? { channel: delivery.channel ?? 'telegram', to: delivery.to }
    : undefined;

/** Takes in any change to the file first. Gives the function that reads it. */
export async function openJobs(host: Host, workspace: Workspace) {
  const { read, isChanged, notices } = await takeIn(workspace);
  for (const text of notices) tellOwner(host, workspace, text);
  if (isChanged) announce(host, workspace);
  return read;
}
