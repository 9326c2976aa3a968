// Background runs in the owner's words, the same in the window and the CLI.
import { durationMs, type RunResult, type RunStatus } from './background.ts';
import type { BackgroundRun } from './context.ts';
import { counted } from './counts.ts';

export const runPurposes: Record<BackgroundRun, string> = {
  heartbeat: 'Goes through your checklist, and tells you only when something needs you.',
  reflection: 'Thinks over recent days, keeps notes, and asks before it changes itself.',
  boot: 'Does a task of yours once, each time Apus starts.',
};

const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** "30 minutes", "1 hour". */
export function describeDuration(written: string): string {
  const ms = durationMs(written);
  const [unit, size] = units.find(([, each]) => ms >= each && ms % each === 0) ?? ['second', 1000];
  return counted(ms / size, unit);
}

export function describeTiming({ run, every, idleFor, activeHours }: RunStatus): string {
  if (!every) return 'When Apus starts';
  const hours = activeHours ? `, from ${activeHours.start} to ${activeHours.end}` : '';
  const often = describeDuration(every).replace(/^1 /, '');
  return run === 'heartbeat'
    ? `Every ${often}${hours}`
    : `At most every ${often}${hours}, after ${describeDuration(idleFor ?? '0m')} of quiet, if there is anything new`;
}

export const stateNames: Record<RunStatus['state'], string> = {
  off: 'Off',
  empty: 'Nothing to do',
  no_model: 'Needs a model',
  paused: 'Paused',
  on: 'On',
};

export const describeEmpty = (path: string) =>
  `${path} has no tasks in it, so nothing runs and nothing is spent.`;

const outcomeWords: Record<RunResult['outcome'], string> = {
  running: 'Running now',
  quiet: 'Nothing to report',
  told: 'Told you',
  repeated: 'Nothing new since it last told you',
  noted: 'Noted',
  skipped: 'Skipped',
  stopped: 'Stopped before it had finished',
  failed: 'Failed',
};

export const describeResult = ({ outcome, text }: RunResult) =>
  outcomeWords[outcome] + (text ? `: ${text}` : '.');
