// A message's way to its turn. One that has to wait is stored and shown first, and outlives this process.
import { randomUUID } from 'node:crypto';
import { withChoices } from '../agent/choices.ts';
import { isUnattendedKey } from '../agent/conversation-key.ts';
import { addTurn, findTurn } from '../agent/conversations.ts';
import { learnConfiguredKeys } from '../agent/known-keys.ts';
import { newTurn } from '../agent/new-turn.ts';
import { enqueue, isQueued } from '../agent/queued.ts';
import { retrying } from '../agent/retry.ts';
import { recoverStranded } from '../agent/sandbox/stranded.ts';
import { toTurn, type StoredTurn } from '../agent/transcript.ts';
import { CLOSING } from '../agent/turn-queue.ts';
import { runTurn, type TurnRequest, type TurnSetting } from '../agent/turn.ts';
import type { Turn } from '../contract/chat.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { maskFields, maskKeys } from '../platform/masking.ts';
import { afterRebuild } from '../platform/rebuilding.ts';
import type { Host } from './host.ts';
import { meteredModel, meterFor, type TurnMeter } from './meter.ts';
import { ensureSetUp } from './set-up.ts';
import { cronTool } from './tools/cron.ts';
import { messageTool } from './tools/message.ts';

interface Sending {
  hangUp?: AbortSignal;
  /** For a message that is stored already. */
  waiting?: StoredTurn;
  /** Omitted: it is counted as a chat. */
  meter?: TurnMeter;
  /** Changes the tools that need the host. */
  adaptTools?: (tools: TurnSetting['tools']) => TurnSetting['tools'];
}

export function queueTurn(
  host: Host,
  id: string,
  request: TurnRequest,
  { hangUp, waiting, meter, adaptTools = (tools) => tools }: Sending,
): Promise<Turn> {
  const { sessionKey, turnId = waiting?.id ?? randomUUID() } = request;
  const database = host.agentDatabase(id);
  const announce = (turn: StoredTurn) =>
    host.emit({ type: 'turn.updated', agentId: id, sessionKey, turn: toTurn(turn) });

  function onWait(): void {
    // An unattended run is not taken up after a restart: whatever started it has its own rule for that.
    if (waiting || request.unattended) return;
    const { cwd, defaultCwd, instructions, attendant } = request;
    const turn: StoredTurn = { ...newTurn(host.workspace(id), { ...request, turnId }), status: 'queued' };
    // After a restart the window may still be there to ask, but the terminal that sent it is not.
    const kept = { sessionKey, cwd, defaultCwd, attendant: attendant === 'window' ? attendant : undefined };
    enqueue(database, sessionKey, { turn, request: { ...kept, ...maskFields({ instructions }) } });
    announce((waiting = turn));
  }

  async function run(stop: AbortSignal): Promise<Turn> {
    await afterRebuild(host.paths);
    // Looked up now, since the settings may have changed while the turn waited.
    const workspace = withChoices(await ensureSetUp(host.workspace(id)), database, sessionKey);
    if (waiting) await learnConfiguredKeys(workspace, host.secrets);
    await recoverStranded(workspace);
    return runTurn(
      { ...request, turnId, at: waiting?.at, replaces: request.replaces ?? waiting?.replaces },
      {
        workspace,
        database,
        desk: host.approvals,
        secrets: host.secrets,
        connect: () => meteredModel(host, workspace, meter ?? meterFor(host, workspace, { kind: 'chat' })),
        tools: adaptTools({ ...cronTool(host, sessionKey), ...messageTool(host, sessionKey) }),
        emit: host.emit,
        signal: hangUp ? AbortSignal.any([stop, hangUp]) : stop,
      },
    );
  }

  function endUnrun(turn: StoredTurn): Turn {
    if (isQueued(database, turnId)) {
      database.transaction(() => addTurn(database, sessionKey, turn));
      announce(turn);
    }
    return toTurn(turn);
  }

  async function work(stop: AbortSignal): Promise<Turn> {
    if (request.unattended) stop.throwIfAborted();
    if (!waiting) return run(stop);
    if (!isQueued(database, turnId)) {
      const answered = findTurn(database, turnId);
      if (answered) return toTurn(answered);
      if (stop.aborted) return toTurn({ ...waiting, status: 'cancelled' });
      throw new ApusError('not_found', 'The conversation was deleted while this message waited.');
    }
    if (stop.reason === CLOSING)
      throw new ApusError(
        'gateway_failed',
        'Apus is stopping. Your message is kept, and is answered when the gateway next runs.',
      );
    if (stop.aborted) return endUnrun({ ...waiting, status: 'stopped' });
    try {
      return await run(stop);
    } catch (error) {
      // Its sender may be long gone, so the reason goes where the message is.
      endUnrun({ ...waiting, status: 'failed', error: maskKeys(toFailure(error).message) });
      throw error;
    }
  }

  return host.turns.run(id, sessionKey, { turnId, onWait, work });
}

/** `hangUp` stops this turn alone, whether it is running or still in the queue. */
export async function sendTurn(
  host: Host,
  agentId: string | undefined,
  { retryOf, ...request }: TurnRequest & { retryOf?: string },
  hangUp?: AbortSignal,
): Promise<Turn> {
  if (isUnattendedKey(request.sessionKey))
    throw new ApusError(
      'invalid_input',
      'Names that start with "cron:" or "background:" are kept for the runs that Apus starts itself. Choose another name.',
    );
  await afterRebuild(host.paths);
  const workspace = host.workspace(agentId);
  if (request.attendant === 'window') host.approvals.isWindowOpen = true;
  await learnConfiguredKeys(workspace, host.secrets);
  const { id } = workspace.agent;
  const again = retryOf === undefined ? {} : retrying(host.agentDatabase(id), request.sessionKey, retryOf);
  return queueTurn(host, id, { ...request, ...again }, { hangUp });
}
