import type { ApusEvent } from './events.ts';

/** The events after which `waiting.list` may differ. */
export const waitingEvents: ApusEvent['type'][] = [
  'review.changed',
  'files.changed',
  'backup.changed',
  'channels.changed',
  'gateway.changed',
];
