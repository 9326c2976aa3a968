// Jobs in the owner's words, the same in the window, the CLI and a question from the agent.
import { counted } from './counts.ts';
import type { JobDraft, JobRun } from './jobs.ts';

const UNITS = { week: 604_800, day: 86_400, hour: 3600, minute: 60, second: 1 };
export type TimeUnit = keyof typeof UNITS;
export const secondsIn = (unit: TimeUnit) => UNITS[unit];

/** In the largest unit that holds it a whole number of times. */
export function inUnits(seconds: number): { amount: number; unit: TimeUnit } {
  const unit = (Object.keys(UNITS) as TimeUnit[]).find((each) => seconds % UNITS[each] === 0) ?? 'second';
  return { amount: seconds / UNITS[unit], unit };
}

export function durationInWords(seconds: number): string {
  const { amount, unit } = inUnits(seconds);
  return counted(amount, unit);
}

function describeDelivery({ delivery }: Pick<JobDraft, 'delivery'>): string {
  if (!delivery) return 'The result is only kept in its history.';
  if (delivery.channel === 'app') return 'The result is sent to you in the app.';
  if (delivery.to) return `The result is sent to the Telegram chat ${delivery.to}.`;
  return `The result is sent to you${delivery.channel === 'telegram' ? ' on Telegram' : ''}.`;
}

function describeMissedRuns({ missedRuns = 'catch-up' }: Pick<JobDraft, 'missedRuns'>): string {
  if (missedRuns === 'catch-up') return 'After missed runs it catches up once.';
  if (missedRuns === 'skip') return 'Missed runs are skipped.';
  return `A missed run is made up if it is at most ${durationInWords(missedRuns.graceSeconds)} late.`;
}

export const describeJobRules = (job: Pick<JobDraft, 'delivery' | 'missedRuns' | 'audience'>) =>
  [
    describeDelivery(job),
    job.audience === 'main' && 'It knows your profile and memory.',
    describeMissedRuns(job),
  ]
    .filter(Boolean)
    .join(' ');

export const causeNames: Record<JobRun['cause'], string> = {
  schedule: '',
  'catch-up': 'caught up',
  manual: 'run by hand',
};
