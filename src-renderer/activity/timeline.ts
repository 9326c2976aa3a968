import type { Change } from '../../src-main/contract/history.ts';

const DAY_MS = 86_400_000;
const ONE_GO_MS = 5000;
const dateOf = (time: string | number) => new Date(time).toDateString();

/** Changes that came together: those of one turn, or what one program did in one go. */
function inBatches(changes: Change[]): [string, Change[]][] {
  let run = '';
  const batchOf = ({ id, turnId, author, at }: Change, index: number) => {
    const later = changes[index - 1];
    const goesOn =
      author !== 'you' && later?.author === author && Date.parse(later.at) - Date.parse(at) < ONE_GO_MS;
    if (!goesOn) run = String(id);
    return turnId ?? run;
  };
  return [...Map.groupBy(changes, batchOf)];
}

/** Both stay newest first. */
export const byDayAndBatch = (changes: Change[]) =>
  [...Map.groupBy(changes, ({ at }) => dateOf(at))].map(([date, ofDay]) => ({
    date,
    batches: inBatches(ofDay),
  }));

export function dayTitle(date: string, nowMs: number): string {
  if (date === dateOf(nowMs)) return 'Today';
  if (date === dateOf(nowMs - DAY_MS)) return 'Yesterday';
  return new Date(date).toLocaleDateString(undefined, { dateStyle: 'full' });
}
