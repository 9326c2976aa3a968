import { takeIn } from '../../automation/jobs/take-in.ts';
import type { JobDefinition } from '../../contract/jobs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { deliver, type Delivery } from '../deliver.ts';
import type { Host } from '../host.ts';

export const tellOwner = (host: Host, { agent }: Workspace, text: string, id?: string) =>
  deliver(host, agent.id, { from: 'Schedules', text, id, isNotice: true });

export const announce = (host: Host, { agent }: Workspace) =>
  host.emit({ type: 'jobs.changed', agentId: agent.id });

const RUN_NEWS_GAP_MS = 250;
const lately = new WeakMap<Host, Map<string, { hasMore: boolean }>>();

/** At most a few times a second, since each makes the window and the scheduler look at every job. */
export function announceRuns(host: Host, workspace: Workspace): void {
  const { id } = workspace.agent;
  const agents = lately.get(host) ?? new Map<string, { hasMore: boolean }>();
  lately.set(host, agents);
  const last = agents.get(id);
  if (last) return void (last.hasMore = true);
  const news = { hasMore: false };
  agents.set(id, news);
  setTimeout(() => {
    agents.delete(id);
    if (news.hasMore) announceRuns(host, workspace);
  }, RUN_NEWS_GAP_MS).unref();
  announce(host, workspace);
}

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

export const jobsFileOf = async (host: Host, workspace: Workspace) => (await openJobs(host, workspace))();
