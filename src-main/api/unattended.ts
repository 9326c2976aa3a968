// A turn that Apus starts by itself, in a fresh conversation: a job, a heartbeat, a reflection or boot.
import { learnConfiguredKeys } from '../agent/known-keys.ts';
import { isOffline, needsOwner } from '../agent/model-failure.ts';
import type { TurnRequest, TurnSetting } from '../agent/turn.ts';
import { dropOldRuns, newRunKey } from '../automation/run-conversations.ts';
import { replyText, type Turn } from '../contract/chat.ts';
import type { BackgroundRun } from '../contract/context.ts';
import { toFailure, type Failure } from '../contract/error.ts';
import { logFailure } from '../platform/log.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Host } from './host.ts';
import { meterFor } from './meter.ts';
import { queueTurn } from './send-turn.ts';

export type UnattendedRun = Pick<TurnRequest, 'text' | 'attendant' | 'holdsPrivate' | 'untrusted'> & {
  signal?: AbortSignal;
  /** Told the key of its conversation, before the model is asked. */
  onStart?: (sessionKey: string) => void;
  adaptTools?: (tools: TurnSetting['tools']) => TurnSetting['tools'];
} & (
    | { kind: BackgroundRun; ownersTask: string }
    /** `withMainPrompt` is only for a job whose result the owner alone reads. */
    | { kind: 'job'; jobId: string; name: string; withMainPrompt?: boolean }
  );

export interface Outcome {
  /** `stopped`: by `signal`, by the owner, or because Apus is closing. */
  status: 'done' | 'stopped' | 'failed';
  /** The last thing it said, without what it said between tool calls. */
  text: string;
  failure?: Failure;
  /** Trying again is no use until the owner mends the key, the credit or the model's name. */
  needsOwner?: boolean;
  /** The model could not be reached. */
  isOffline?: boolean;
  /** Both are absent if it failed before it began. */
  sessionKey?: string;
  turn?: Turn;
}

const lastWords = ({ parts }: Turn) =>
  replyText({ parts: parts.slice(parts.findLastIndex(({ type }) => type === 'tool') + 1) }).trim();

function failed(error: unknown) {
  const { code, message } = toFailure(error);
  return {
    status: 'failed' as const,
    failure: { code, message: maskKeys(message) },
    needsOwner: needsOwner(error),
    isOffline: isOffline(error),
  };
}

/** It never rejects. */
export async function runUnattended(host: Host, agentId: string, run: UnattendedRun): Promise<Outcome> {
  const { text, attendant, holdsPrivate, untrusted, signal: hangUp, adaptTools } = run;
  const sessionKey = newRunKey(run);
  let cause: unknown;
  const unattended = {
    ...(run.kind === 'job'
      ? { withMainPrompt: run.withMainPrompt, ownersTask: text }
      : { run: run.kind, ownersTask: run.ownersTask }),
    onFailure: (error: unknown) => (cause = error),
  };
  try {
    const workspace = host.workspace(agentId);
    const { id } = workspace.agent;
    const meter = meterFor(host, workspace, run);
    await learnConfiguredKeys(workspace, host.secrets);
    hangUp?.throwIfAborted();
    run.onStart?.(sessionKey);
    const turn = await queueTurn(
      host,
      id,
      { sessionKey, text, attendant, holdsPrivate, untrusted, unattended },
      { hangUp, meter, adaptTools },
    );
    try {
      dropOldRuns(host.agentDatabase(id), run);
    } catch (error) {
      logFailure('clearing away old runs', error);
    }
    const ended = { text: lastWords(turn), sessionKey, turn };
    if (turn.status !== 'failed') return { ...ended, status: turn.status === 'done' ? 'done' : 'stopped' };
    return { ...ended, ...failed(cause) };
  } catch (error) {
    if (hangUp?.aborted || (error instanceof Error && error.name === 'AbortError'))
      return { status: 'stopped', text: '' };
    return { text: '', ...failed(error) };
  }
}
