import type { Fact, FactState } from '../../contract/facts.ts';
import { newFact } from '../../memory/facts/format.ts';
import { text, timeMs, withoutAbsent } from './loose.ts';

interface Details {
  source: string;
  state?: FactState;
  confidence?: number;
  timesSeen?: number;
  firstSeen?: unknown;
  until?: unknown;
}

function dateOf(written: unknown): string | undefined {
  const atMs = timeMs(written);
  return atMs
    ? (/^\d{4}-\d\d-\d\d/.exec(text(written) ?? '')?.[0] ?? new Date(atMs).toISOString().slice(0, 10))
    : undefined;
}

/** It is given no last date, from which it would fade: what the agent knew there, it knows here. */
export function toFact(written: unknown, details: Details): Fact[] {
  const words = text(written);
  if (!words) return [];
  const { confidence = 0.9, timesSeen = 1, firstSeen, until, ...rest } = details;
  return [
    newFact(words, {
      ...withoutAbsent({ ...rest, firstSeen: dateOf(firstSeen), until: dateOf(until) }),
      origin: 'imported',
      confidence: Math.min(Math.max(confidence, 0), 1),
      timesSeen: Math.min(Math.max(Math.round(timesSeen), 1), 1e6),
    }),
  ];
}
