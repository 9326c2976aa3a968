import { openingWords } from '../../automation/background/opening-words.ts';
import { changeState, runLock, stateOf } from '../../automation/background/state.ts';
import { hasTasks, taskPath } from '../../automation/background/task-file.ts';
import { runsPerDay, timingOf, type Timing } from '../../automation/background/timing.ts';
import { forecastOf } from '../../automation/spend/forecast.ts';
import { describeEmpty } from '../../contract/background-words.ts';
import type { RunStatus } from '../../contract/background.ts';
import { backgroundRuns, type BackgroundRun } from '../../contract/context.ts';
import { ApusError } from '../../contract/error.ts';
import { isLocked } from '../../platform/lock.ts';
import { exists, resolveName } from '../../workspace/locate.ts';
import { templateOf } from '../../workspace/seed.ts';
import { updateText } from '../../workspace/text-files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { pauseOf } from '../background/due.ts';
import { changedTiming, editsFor } from '../background/settings.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { present } from '../set-up.ts';

const forecastFor = (workspace: Workspace, run: BackgroundRun, timing: Timing) =>
  forecastOf(workspace, { kind: run, text: openingWords(run), runsPerDay: runsPerDay(timing) });

async function statusOf(host: Host, workspace: Workspace, run: BackgroundRun): Promise<RunStatus> {
  const timing = timingOf(workspace.config, workspace.agent, run);
  const { isOn, ...times } = timing;
  const isRunning = () => isLocked(runLock(workspace, run));
  // Asked on both sides of the read, since a run may start or end during it.
  const [wasRunning, { last, ...state }] = [isRunning(), stateOf(workspace, run)];
  const wasCutOff = last?.outcome === 'running' && !wasRunning && !isRunning();
  const pause = isOn ? pauseOf(host, workspace, state) : undefined;
  const ifOn = !hasTasks(workspace, run)
    ? 'empty'
    : !workspace.agent.model
      ? 'no_model'
      : pause
        ? 'paused'
        : 'on';
  return {
    run,
    state: isOn ? ifOn : 'off',
    problem: pause?.problem,
    file: { path: resolveName(workspace, taskPath(run)).path, exists: exists(workspace, taskPath(run)) },
    ...times,
    last: wasCutOff ? { ...last, outcome: 'stopped' } : last,
    forecast: await forecastFor(workspace, run, timing),
  };
}

function createFile(workspace: Workspace, run: BackgroundRun): string {
  const path = taskPath(run);
  if (!exists(workspace, path))
    updateText(workspace, path, { author: 'you' }, (text) => text ?? templateOf(path));
  return resolveName(workspace, path).path;
}

export const handlers: Handlers<'background'> = {
  async 'background.status'({ agentId }, host) {
    const workspace = present(host.workspace(agentId));
    return { runs: await Promise.all(backgroundRuns.map((run) => statusOf(host, workspace, run))) };
  },
  'background.forecast'(change, host) {
    const workspace = host.workspace(change.agentId);
    return forecastFor(workspace, change.run, changedTiming(workspace, change));
  },
  async 'background.set'(change, host) {
    const { agentId, run, enabled } = change;
    const workspace = present(host.workspace(agentId));
    await (await import('../../config/edit.ts')).editConfig(host.paths, editsFor(workspace, change));
    if (enabled) createFile(workspace, run);
    return statusOf(host, host.workspace(agentId), run);
  },
  'background.createFile': ({ agentId, run }, host) => ({
    path: createFile(present(host.workspace(agentId)), run),
  }),
  async 'background.run'({ agentId, run }, host) {
    const workspace = present(host.workspace(agentId));
    if (!hasTasks(workspace, run))
      throw new ApusError(
        'invalid_input',
        `${describeEmpty(taskPath(run))} Write in it what your agent should do.`,
      );
    return (await import('../background/run.ts')).runBackground(host, workspace, run);
  },
  'background.resume'({ agentId, run }, host) {
    const workspace = present(host.workspace(agentId));
    // The owner expects it to work now, so a new failure is news.
    if (stateOf(workspace, run).failures)
      changeState(workspace, run, { pause: undefined, failures: 0, isTold: false });
    return statusOf(host, workspace, run);
  },
};
