import type { Change } from '../../src-main/contract/history.ts';

const DAY_MS = 86_400_000;
const dateOf = (time: string | number) => new Date(time).toDateString();

/** Changes that came together: those of one turn, or what a set-up, a sync or an import did in a minute. */
function batchOf({ id, turnId, author, at }: Change): string {
  if (turnId) return turnId;
  return author === 'you' || author === 'outside' ? String(id) : `${author} ${at.slice(0, 16)}`;
}

/** Both stay newest first. */
export const byDayAndBatch = (changes: Change[]) =>
  [...Map.groupBy(changes, ({ at }) => dateOf(at))].map(([date, ofDay]) => ({
    date,
    batches: [...Map.groupBy(ofDay, batchOf)],
  }));

export function dayTitle(date: string, nowMs: number): string {
  if (date === dateOf(nowMs)) return 'Today';
  if (date === dateOf(nowMs - DAY_MS)) return 'Yesterday';
  return new Date(date).toLocaleDateString(undefined, { dateStyle: 'full' });
}

export const timeOfDay = (at: string) => new Date(at).toLocaleTimeString([], { timeStyle: 'short' });
