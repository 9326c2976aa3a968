// One message of a person's, from end to end.
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Attendant, Turn } from '../contract/chat.ts';
import type { ApusEvent } from '../contract/events.ts';
import { maskKeys } from '../platform/masking.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { approver, type ApprovalDesk } from './approvals.ts';
import { readKey } from './conversation-key.ts';
import { addTurn, rollOver, saveTurn } from './conversations.ts';
import { converse } from './converse.ts';
import { learningSecrets, learnKeys } from './known-keys.ts';
import { refusingKeys } from './masked-tools.ts';
import { newTurn, type Message } from './new-turn.ts';
import type { Model } from './providers.ts';
import { placesOf } from './reach.ts';
import { chosenFolder, runtimeFolder, type FolderWishes } from './runtime-folder.ts';
import { searching } from './search-tool.ts';
import { spawning } from './subagent.ts';
import type { Tool } from './tools/tool.ts';
import { toTurn, type StoredTurn } from './transcript.ts';
import type { Unattended } from './turn-prompt.ts';

export interface TurnRequest extends FolderWishes, Message {
  sessionKey: string;
  /** From an API client that keeps its own history and instructions. */
  earlier?: LanguageModelV4Message[];
  instructions?: string;
  /** Where the owner can be asked. Omitted: nowhere, so whatever needs approval is denied. */
  attendant?: Attendant;
  unattended?: Unattended;
  /** A job that was written by a conversation with private context counts as holding it too. */
  holdsPrivate?: boolean;
  onText?: (text: string) => void;
}

export interface TurnSetting {
  workspace: Workspace;
  database: Database;
  desk: ApprovalDesk;
  secrets: Secrets;
  connect: () => Promise<Model>;
  /** Those that need more than one agent's own things: schedules and messages. */
  tools: Record<string, Tool>;
  emit: (event: ApusEvent) => void;
  signal: AbortSignal;
}

const maskedMessage = (message: LanguageModelV4Message) =>
  ({
    ...message,
    content:
      typeof message.content === 'string'
        ? maskKeys(message.content)
        : message.content.map((part) => ('text' in part ? { ...part, text: maskKeys(part.text) } : part)),
  }) as LanguageModelV4Message;

function startAfresh(request: TurnRequest, { workspace, database }: TurnSetting): StoredTurn {
  const text = 'Starting afresh. I keep my files and notes, and the earlier messages stay here for you.';
  const turn: StoredTurn = {
    ...newTurn(workspace, request),
    status: 'done',
    steps: [[{ type: 'text', text }]],
  };
  database.transaction(() => {
    addTurn(database, request.sessionKey, turn);
    rollOver(database, request.sessionKey, turn.id);
  });
  request.onText?.(text);
  return turn;
}

export async function runTurn(request: TurnRequest, setting: TurnSetting): Promise<Turn> {
  const { sessionKey, instructions, attendant, unattended } = request;
  const { workspace, database, desk, secrets, emit, signal } = setting;
  const about = { agentId: workspace.agent.id, sessionKey };
  const announce = (turn: StoredTurn) => emit({ type: 'turn.updated', ...about, turn: toTurn(turn) });
  if (!unattended && request.text.trim() === '/new') {
    const turn = startAfresh(request, setting);
    announce(turn);
    return toTurn(turn);
  }

  const model = await setting.connect();
  learnKeys(workspace, [model.endpoint.apiKey]);
  const { audience } = readKey(sessionKey);
  const turn = newTurn(workspace, request);
  const folder =
    audience === 'group'
      ? workspace.root
      : runtimeFolder(workspace, request, chosenFolder(database, sessionKey));
  const approve = approver({
    desk,
    workspace,
    audience,
    signal,
    isOwnerThere: () => (attendant === 'window' ? desk.isWindowOpen : attendant !== undefined),
    show(approval) {
      turn.approval = approval;
      saveTurn(database, turn);
      announce(turn);
      emit({ type: 'review.changed', agentId: about.agentId });
    },
  });
  let hasSpoken = false;
  await converse({
    database,
    sessionKey,
    turn,
    instructions,
    unattended,
    earlier: request.earlier?.map(maskedMessage),
    scope: {
      ...placesOf(workspace, audience, folder),
      by: { author: 'agent', turnId: turn.id },
      secrets: learningSecrets(workspace, secrets),
      signal,
      approve: refusingKeys(approve),
      model,
      holdsPrivate: request.holdsPrivate || unattended?.withMainPrompt,
      ownersTask: unattended?.ownersTask,
      onProposal: () => emit({ type: 'review.changed', agentId: about.agentId }),
    },
    ownTools: (spend) => ({
      ...spawning({ database, folder, count: 0 }, { turn, depth: 0, spend }),
      ...searching(database, turn, audience),
      ...setting.tools,
    }),
    announce: () => announce(turn),
    onText(text, isNewPart) {
      emit({ type: 'turn.delta', ...about, turnId: turn.id, text });
      // The same gap between parts as in the finished reply.
      request.onText?.(hasSpoken && isNewPart ? `\n\n${text}` : text);
      hasSpoken = true;
    },
  });
  return toTurn(turn);
}
