// A conversation's turns as the owner is shown them.
import type { Turn } from '../contract/chat.ts';
import { pace } from '../platform/pace.ts';
import type { Database } from '../platform/sqlite.ts';
import { lastTurns, markInterrupted } from './conversations.ts';
import { queuedIn } from './queued.ts';
import { findSession } from './sessions.ts';
import { toTurn } from './transcript.ts';

const TURNS_AT_ONCE = 100;

/** Those of one agent. */
export interface Conversations {
  database: Database;
  /** In any process. */
  areTurnsRunning: () => boolean;
}

interface Range {
  before?: string;
  limit: number;
}

function readPage({ database, areTurnsRunning }: Conversations, key: string, { before, limit }: Range) {
  const waiting = before ? [] : queuedIn(database, key).map(({ turn }) => turn);
  const read = () => lastTurns(database, key, limit + 1, before);
  let stored = read();
  // A turn may have ended since that read, so only a second one shows that it was cut off.
  if (stored.some(({ status }) => status === 'running') && !areTurnsRunning()) {
    stored = read();
    if (!areTurnsRunning()) stored = stored.map(markInterrupted);
  }
  const turns = [
    ...stored.slice(-limit),
    ...waiting.filter(({ id }) => !stored.some((turn) => turn.id === id)),
  ];
  return { turns: turns.map(toTurn), hasEarlier: stored.length > limit };
}

/** From the newest page back. Each has its oldest turn first. */
export async function* pagesOf(conversations: Conversations, key: string, { before, limit }: Range) {
  for (; limit > 0; limit -= TURNS_AT_ONCE) {
    const page = readPage(conversations, key, { before, limit: Math.min(limit, TURNS_AT_ONCE) });
    yield page;
    if (!page.hasEarlier) return;
    before = page.turns[0]?.id;
    await pace();
  }
}

export async function readSession(conversations: Conversations, key: string, range: Range) {
  const pages = [];
  for await (const page of pagesOf(conversations, key, range)) pages.push(page);
  return {
    ...findSession(conversations.database, key),
    hasEarlier: pages.at(-1)?.hasEarlier ?? false,
    turns: ([] as Turn[]).concat(...pages.reverse().map(({ turns }) => turns)),
  };
}
