// A change to a background run's settings, as edits of the config.
import { timingOf, type Timing } from '../../automation/background/timing.ts';
import { settingKey } from '../../config/agents.ts';
import type { ConfigEdit } from '../../config/edit.ts';
import { durationMs, type RunChange } from '../../contract/background.ts';
import { ApusError } from '../../contract/error.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const ALL_DAY = { start: '00:00', end: '24:00' };

/** Its timing if it were on, with this change. */
export function changedTiming(
  { config, agent }: Workspace,
  { run, every, idleFor, activeHours }: RunChange,
): Timing {
  if (run === 'boot' && (every ?? activeHours))
    throw new ApusError(
      'invalid_input',
      'BOOT.md runs when Apus starts, so it has no interval and no hours.',
    );
  if (run !== 'reflection' && idleFor)
    throw new ApusError('invalid_input', 'Only reflection waits for a quiet time. Leave that out.');
  const now = timingOf(config, agent, run);
  return {
    ...now,
    every: every && durationMs(every) > 0 ? every : now.every,
    activeHours: activeHours === undefined ? now.activeHours : (activeHours ?? undefined),
  };
}

export function editsFor(workspace: Workspace, change: RunChange): ConfigEdit[] {
  const { config, agent } = workspace;
  const { run, enabled, idleFor, activeHours } = change;
  const timing = changedTiming(workspace, change);
  if (run === 'boot')
    return enabled === undefined ? [] : [[['hooks', 'internal', 'entries', 'boot-md', 'enabled'], enabled]];
  const name = run === 'heartbeat' ? 'heartbeat' : 'contemplation';
  const key = settingKey(config, agent, name);
  // An interval of zero is off, so turning a run on may need to replace one.
  const every = change.every ?? (enabled && !timing.isOn ? timing.every : undefined);
  const values =
    run === 'heartbeat' ? { every: enabled === false ? '0m' : every } : { enabled, every, idleFor };
  const edits = Object.entries(values).flatMap(([each, value]): ConfigEdit[] =>
    value === undefined ? [] : [[[...key, each], value]],
  );
  if (activeHours === undefined) return edits;
  const wouldInherit = key.includes('entries') && config.agents.defaults[name]?.activeHours;
  return [...edits, [[...key, 'activeHours'], activeHours ?? (wouldInherit ? ALL_DAY : undefined)]];
}
