// Gives a scheduler to each agent that has a job to run. With no jobs, none of that is loaded.
import { hasWork } from '../../automation/jobs/state.ts';
import { logFailure } from '../../platform/log.ts';
import { exists } from '../../workspace/locate.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Scheduler } from '../jobs/scheduler.ts';
import type { Service } from './service.ts';

export const startJobs: Service = (host) => {
  const startedAt = Date.now();
  const schedulers = new Map<string, Scheduler>();
  let following = Promise.resolve();
  let isWanted = false;

  /** With no scheduler to see it, a job that is written by hand would wait in silence. */
  async function takeInFile(workspace: Workspace): Promise<void> {
    if (exists(workspace, 'cron/jobs.json'))
      await (await import('../jobs/open.ts')).openJobs(host, workspace);
  }

  async function follow(): Promise<void> {
    isWanted = false;
    const workspaces = host.workspaces();
    for (const [id, scheduler] of schedulers)
      if (!workspaces.some(({ agent }) => agent.id === id) && schedulers.delete(id)) await scheduler.stop();
    for (const workspace of workspaces) {
      const { id } = workspace.agent;
      if (!schedulers.has(id) && hasWork(workspace))
        schedulers.set(id, (await import('../jobs/scheduler.ts')).startScheduler(host, id, startedAt));
      schedulers.get(id)?.look();
      if (!schedulers.has(id))
        await takeInFile(workspace).catch((error: unknown) => logFailure(`the jobs of ${id}`, error));
    }
  }
  function followSoon(): void {
    if (isWanted) return;
    isWanted = true;
    following = following.then(follow).catch((error: unknown) => logFailure('starting the jobs', error));
  }

  const stopListening = host.onEvent((event) => {
    const isOfFile =
      event.type === 'files.changed' &&
      (event.paths.length === 0 || event.paths.some((path) => /^cron\//i.test(path)));
    if (isOfFile || event.type === 'jobs.changed' || event.type === 'config.changed') followSoon();
  });
  followSoon();
  return async () => {
    stopListening();
    await following;
    await Promise.all([...schedulers.values()].map((scheduler) => scheduler.stop()));
  };
};
