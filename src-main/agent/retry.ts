// Trying a turn again. Both tries stay in the transcript.
import { ApusError } from '../contract/error.ts';
import type { Database } from '../platform/sqlite.ts';
import { lastTurns } from './conversations.ts';
import type { Message } from './new-turn.ts';
import type { StoredTurn } from './transcript.ts';

/** The model must know what its tools have done, or it would do it twice; and it needs its summary. */
const hasLastingEffect = ({ compaction, steps }: StoredTurn) =>
  compaction !== undefined || steps.flat().some(({ type }) => type === 'tool');

/** What the new try takes over from the old. */
export function retrying(database: Database, sessionKey: string, turnId: string): Omit<Message, 'text'> {
  const [last] = lastTurns(database, sessionKey, 1);
  if (last?.id !== turnId || last.from)
    throw new ApusError(
      'conflict',
      'Only the last message of a conversation can be tried again. Send it anew.',
    );
  return {
    attachments: last.attachments,
    untrusted: last.untrusted,
    replaces: hasLastingEffect(last) ? undefined : last.id,
  };
}

export function withoutReplaced(history: StoredTurn[], turn: StoredTurn): StoredTurn[] {
  const replaced = new Set([...history, turn].map(({ replaces }) => replaces));
  // A try that was still running when it was replaced may have used a tool since.
  return history.filter((each) => !replaced.has(each.id) || hasLastingEffect(each));
}
