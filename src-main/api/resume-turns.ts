// Takes up what the last gateway left: turns that were cut off, and messages that were still waiting.
import { existsSync } from 'node:fs';
import { closeInterrupted } from '../agent/conversations.ts';
import { queuedIn } from '../agent/queued.ts';
import { turnsLock } from '../agent/turn-queue.ts';
import type { TurnRequest } from '../agent/turn.ts';
import { tryLock } from '../platform/lock.ts';
import { logFailure } from '../platform/log.ts';
import type { Host } from './host.ts';
import { queueTurn } from './send-turn.ts';

function resumeAgent(host: Host, id: string): void {
  if (!existsSync(host.paths.agentDatabase(id))) return;
  const database = host.agentDatabase(id);
  const release = tryLock(turnsLock(host.paths, id));
  try {
    if (release) closeInterrupted(database);
  } finally {
    release?.();
  }
  for (const { turn, request } of queuedIn<TurnRequest>(database)) {
    const { text, attachments, untrusted } = turn;
    queueTurn(host, id, { ...request, text, attachments, untrusted }, { waiting: turn }).catch(
      (error: unknown) => logFailure('answering a message that waited', error),
    );
  }
}

/** Call it before the first request is served, so that new messages go behind the old. */
export function resumeTurns(host: Host): void {
  for (const { id } of host.agents()) {
    try {
      resumeAgent(host, id);
    } catch (error) {
      logFailure(`agent ${id}`, error);
    }
  }
}
