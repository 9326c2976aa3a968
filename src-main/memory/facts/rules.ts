// How a fact moves between states. Every function is pure, and gives the whole list anew.
import type { Fact } from '../../contract/facts.ts';
import { asOf, rankOf, strengthOf } from './ageing.ts';
import { factId, newFact } from './format.ts';
import { gistOf, opposing } from './words.ts';

/** What was heard in one turn, after its evidence was checked. */
export interface Observation extends Pick<Fact, 'text' | 'confidence' | 'source' | 'until' | 'replaces'> {
  origin: 'stated' | 'inferred' | 'untrusted';
}

const ACTIVE_FROM = 0.8;
const TIMES_TO_TRUST_A_GUESS = 3;
/** The share of the remaining doubt that hearing it again removes. */
const GAIN = 0.35;

function put(facts: readonly Fact[], fact: Fact): Fact[] {
  const isKnown = facts.some(({ id }) => id === fact.id);
  return isKnown ? facts.map((each) => (each.id === fact.id ? fact : each)) : [...facts, fact];
}

/** A line that was reworded by hand keeps its id, which its first wording then cannot have again. */
function made(facts: readonly Fact[], text: string, rest: Partial<Fact>): Fact {
  let id = factId(text);
  while (facts.some((each) => each.id === id)) id = factId(id);
  return newFact(text, { ...rest, id });
}

function sameAs(facts: readonly Fact[], text: string): Fact | undefined {
  const gist = gistOf(text);
  const same = facts.filter((fact) => gistOf(fact.text) === gist);
  return same.find(({ state }) => state === 'active') ?? same[0];
}

const successorOf = (facts: readonly Fact[], { id }: Fact) =>
  facts.find(({ state, replaces }) => state === 'active' && replaces === id);

function stateFor(fact: Fact, before: Fact | undefined, rival: Fact | undefined): Fact['state'] {
  if (before?.state === 'active') return 'active';
  const isOutranked = rival?.state === 'active' && rankOf(rival) > rankOf(fact);
  if (fact.origin === 'untrusted' || before?.state === 'rejected' || isOutranked) return 'needs_review';
  if (rankOf(fact) >= rankOf({ origin: 'stated' })) return 'active';
  if (before?.state === 'needs_review') return 'needs_review';
  return fact.confidence >= ACTIVE_FROM && fact.timesSeen >= TIMES_TO_TRUST_A_GUESS ? 'active' : 'candidate';
}

/** Only the owner's own word reopens what was closed, or vouches for what came with outside text. */
function counts({ origin, source }: Observation, known: Fact): boolean {
  if (origin === 'untrusted' || (source !== undefined && source === known.source)) return false;
  const isClosed = known.state === 'rejected' || known.state === 'superseded';
  return origin === 'stated' || !(isClosed || known.origin === 'untrusted');
}

/** A plain denial needs no model to see it. */
function oppositeOf(facts: readonly Fact[], text: string): Fact | undefined {
  const isOpposite = opposing(text);
  return facts.find((fact) => fact.state === 'active' && isOpposite(fact.text));
}

export function observe(facts: readonly Fact[], proposed: Observation, today: string): Fact[] {
  const heard = { ...proposed, replaces: proposed.replaces ?? oppositeOf(facts, proposed.text)?.id };
  const known = sameAs(facts, heard.text);
  if (known && !counts(heard, known)) return [...facts];
  const { text, ...details } = heard;
  const strength = known ? strengthOf(known, today) : 0;
  const fact: Fact = known
    ? {
        ...known,
        origin: rankOf(heard) > rankOf(known) ? heard.origin : known.origin,
        confidence: Math.max(heard.confidence, strength + (1 - strength) * GAIN),
        timesSeen: known.timesSeen + 1,
        lastSeen: today,
        source: heard.source,
        until: heard.until ?? (known.state === 'stale' ? undefined : known.until),
        replaces: heard.replaces ?? successorOf(facts, known)?.id ?? known.replaces,
      }
    : made(facts, text, { ...details, firstSeen: today, lastSeen: today });
  const rival = facts.find(({ id }) => id === fact.replaces && id !== fact.id);
  // A guess must not borrow the rank of the fact that it repeats, to overrule another with.
  if (known?.state === 'active' && rival && rankOf(heard) < rankOf(rival)) fact.replaces = known.replaces;
  const asHeard = { ...fact, origin: heard.origin };
  return settled(facts, { ...fact, state: stateFor(asHeard, known, rival) }, today);
}

/** A fact that is in force again is no longer the one that its rival replaces. */
function settled(facts: readonly Fact[], fact: Fact, today: string): Fact[] {
  const freed = facts.map((each) =>
    fact.state === 'active' && each.replaces === fact.id && each.id === fact.replaces
      ? { ...each, state: each.state === 'rejected' ? each.state : 'superseded', replaces: undefined }
      : each,
  ) satisfies Fact[];
  return asOf(put(freed, fact), today);
}

const owned = (today: string) =>
  ({ state: 'active', origin: 'owner', confidence: 1, lastSeen: today }) as const;

export function confirm(facts: readonly Fact[], fact: Fact, today: string): Fact[] {
  const until = fact.until && fact.until < today ? undefined : fact.until;
  const replaces = successorOf(facts, fact)?.id ?? fact.replaces;
  const confirmed = { ...fact, ...owned(today), until, replaces };
  return settled(facts, confirmed, today);
}

export const reject = (facts: readonly Fact[], fact: Fact): Fact[] =>
  put(facts, { ...fact, state: 'rejected' });

/** The owner's own words. With `wrong`, they take the place of that fact, and of the one that it questioned. */
export function add(facts: readonly Fact[], text: string, today: string, wrong?: Fact) {
  const fresh = made(facts, text, { firstSeen: today });
  const fact = { ...(sameAs(facts, text) ?? fresh), text: fresh.text };
  const isReplacing = wrong !== undefined && wrong.id !== fact.id;
  const rest = isReplacing ? put(facts, { ...wrong, state: 'superseded' }) : facts;
  const questioned = wrong?.state === 'needs_review' ? wrong.replaces : undefined;
  const replaces = isReplacing ? (questioned ?? wrong.id) : (oppositeOf(facts, text)?.id ?? fact.replaces);
  return { id: fact.id, facts: confirm(rest, { ...fact, replaces }, today) };
}

/** Records what time has done, and keeps the weightiest of active facts that say the same. */
export function groom(facts: readonly Fact[], today: string): Fact[] {
  const current = asOf(facts, today);
  const active = current.filter(({ state }) => state === 'active');
  const repeats = new Set(
    [...Map.groupBy(active, ({ text }) => gistOf(text)).values()].flatMap((same) =>
      same.sort((a, b) => rankOf(b) - rankOf(a) || b.timesSeen - a.timesSeen).slice(1),
    ),
  );
  return current.map((fact) =>
    repeats.has(fact) && fact.origin !== 'owner' ? { ...fact, state: 'superseded' } : fact,
  );
}
