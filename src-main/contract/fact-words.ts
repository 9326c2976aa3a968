// What the window and the CLI say of a fact.
import type { Fact, FactOrigin, FactState } from './facts.ts';

export const stateWords: Record<FactState, string> = {
  active: 'Active',
  needs_review: 'Needs review',
  candidate: 'Not sure yet',
  stale: 'May be out of date',
  superseded: 'Replaced',
  rejected: 'Rejected',
};

export const originWords: Record<FactOrigin, string> = {
  owner: 'Confirmed by you',
  stated: 'You said so',
  imported: 'Imported',
  inferred: 'A guess',
  untrusted: 'May have come from outside text',
};

export const isClosed = ({ state }: Pick<Fact, 'state'>) => state === 'superseded' || state === 'rejected';
