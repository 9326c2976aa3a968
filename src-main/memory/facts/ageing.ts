// What time does to facts. It is worked out from the date, so nothing has to run for a fact to fade.
import { DAY_MS } from '../../contract/duration.ts';
import type { Fact, FactOrigin } from '../../contract/facts.ts';

const STALE_BELOW = 0.5;
const CANDIDATE_STALE_BELOW = 0.2;
const MAX_SLOWING = 4;

const halfLifeDays: Record<FactOrigin, number> = {
  owner: Infinity,
  stated: 730,
  imported: 730,
  inferred: 120,
  untrusted: 120,
};

const ranks: Record<FactOrigin, number> = { owner: 4, stated: 3, imported: 2, inferred: 1, untrusted: 0 };
export const rankOf = ({ origin }: Pick<Fact, 'origin'>) => ranks[origin];

/** Its confidence today. A fact that was heard more often fades more slowly. */
export function strengthOf({ confidence, origin, lastSeen, timesSeen }: Fact, today: string): number {
  const days = lastSeen ? Math.max(0, (Date.parse(today) - Date.parse(lastSeen)) / DAY_MS) : 0;
  const slowing = Math.min(Math.max(timesSeen, 1), MAX_SLOWING);
  return confidence * 0.5 ** (days / (halfLifeDays[origin] * slowing));
}

function hasFaded(fact: Fact, today: string): boolean {
  if (fact.state !== 'active' && fact.state !== 'candidate') return false;
  // One that was active though it was weak, as an imported one can be, must first lose half of that.
  const floor = fact.state === 'active' ? STALE_BELOW : CANDIDATE_STALE_BELOW;
  const limit = fact.confidence > floor ? floor : fact.confidence / 2;
  return (fact.until !== undefined && fact.until < today) || strengthOf(fact, today) < limit;
}

/** The facts as they stand on a day: what an active fact replaces is superseded, and what has faded is stale. */
export function asOf<Each extends Fact>(facts: readonly Each[], today: string): Each[] {
  const successors = new Map(
    facts.flatMap((fact) => (fact.state === 'active' && fact.replaces ? [[fact.replaces, fact]] : [])),
  );
  return facts.map((fact) => {
    const successor = successors.get(fact.id);
    const isReplaced = successor && successor.id !== fact.replaces && rankOf(successor) >= rankOf(fact);
    if (isReplaced && successor !== fact && fact.state !== 'rejected')
      return { ...fact, state: 'superseded' };
    return hasFaded(fact, today) ? { ...fact, state: 'stale' } : fact;
  });
}

/** The active facts that fit, as bullets: the owner's own first, then the strongest, then the newest. */
export function withinBudget<Each extends Fact>(facts: readonly Each[], today: string, maxChars: number) {
  const ranked = facts
    .filter(({ state }) => state === 'active')
    .map((fact) => ({ fact, strength: strengthOf(fact, today) }))
    .reverse()
    .sort((a, b) => rankOf(b.fact) - rankOf(a.fact) || b.strength - a.strength);
  const chosen = new Set<Each>();
  let room = maxChars;
  for (const { fact } of ranked) {
    const cost = fact.text.length + '- \n'.length;
    if (cost > room) continue;
    room -= cost;
    chosen.add(fact);
  }
  return chosen;
}
