// BOOT.md runs once for each start of the gateway, unless that start follows hard on a crash.
import { changeState, stateOf } from '../../automation/background/state.ts';
import { hasTasks } from '../../automation/background/task-file.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Host } from '../host.ts';

const CRASH_LOOP_MS = 30 * 60_000;
const AFTER_CRASH =
  'Apus had started only a short while before, and did not stop properly, so it was not run again.';

/** It resolves when the gateway stops, which it notes as an orderly stop. */
export async function boot(host: Host, workspace: Workspace, stopping: AbortSignal): Promise<void> {
  if (stopping.aborted || !hasTasks(workspace, 'boot')) return;
  const stopped = new Promise((resolve) => stopping.addEventListener('abort', resolve));
  const at = new Date().toISOString();
  const { openAt = '' } = stateOf(workspace, 'boot');
  const isLooping = Math.abs(Date.parse(at) - Date.parse(openAt)) < CRASH_LOOP_MS;
  changeState(workspace, 'boot', {
    openAt: at,
    ...(isLooping && { last: { at, outcome: 'skipped', text: AFTER_CRASH } }),
  });
  if (isLooping) host.emit({ type: 'background.changed', agentId: workspace.agent.id });
  else await (await import('./run.ts')).runBackground(host, workspace, 'boot', stopping);
  await stopped;
  changeState(workspace, 'boot', { openAt: undefined });
}
