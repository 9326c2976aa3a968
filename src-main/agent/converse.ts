// A turn that goes to the model, the owner's or a subagent's: store it, run the loop, keep it stored.
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import { addUsage, type Usage } from '../contract/usage.ts';
import { logFailure } from '../platform/log.ts';
import { maskKeys } from '../platform/masking.ts';
import { nowOrOnceThereIsRoom } from '../platform/once-there-is-room.ts';
import { pace } from '../platform/pace.ts';
import type { Database } from '../platform/sqlite.ts';
import { unflushed } from '../platform/unflushed.ts';
import { historyMessages, makeRoom, type Room } from './compaction.ts';
import * as conversations from './conversations.ts';
import { folderNote } from './folder-note.ts';
import { runLoop, type Loop } from './loop.ts';
import { maskedReply } from './masked-reply.ts';
import { maskingTools } from './masked-tools.ts';
import { withoutReplaced } from './retry.ts';
import { tokensOf } from './shorten.ts';
import { ritualTools } from './tools/finish-ritual.ts';
import type { Tool, ToolScope } from './tools/tool.ts';
import { toolbox } from './tools/toolbox.ts';
import { toMessages, type StoredTurn } from './transcript.ts';
import { turnPrompt, type Unattended } from './turn-prompt.ts';

// How much streamed text a crash can cost.
const CHECKPOINT_MS = 1000;
// These ask who first wrote a web address, or hand the question on, so they need the summarised turns too.
const LOOKING_BACK = new Set(['web_fetch', 'spawn']);
const SHORTENED =
  'This was too long for the model, so it was not sent the middle of some of it. All of it is kept here.';

export interface Exchange {
  database: Database;
  sessionKey: string;
  turn: StoredTurn;
  scope: Omit<ToolScope, 'seen' | 'transcript' | 'spend'>;
  /** What the tools take for the conversation, where that is not its own turns. */
  transcript?: readonly StoredTurn[];
  earlier?: LanguageModelV4Message[];
  instructions?: string;
  unattended?: Unattended;
  /** `spend` counts the tokens of other requests in this turn. */
  ownTools: (spend: (usage: Usage) => void) => Record<string, Tool>;
  announce?: () => void;
  onText?: (text: string, isNewPart: boolean) => void;
}

export async function converse(exchange: Exchange): Promise<void> {
  const { database, sessionKey, turn, earlier = [], announce } = exchange;
  const { workspace, audience, model, signal, by } = exchange.scope;
  const promptRequest = { ...exchange, workspace, audience };
  let prompt = await turnPrompt(promptRequest);
  const stored = conversations.historyOf(database, sessionKey);
  const history = withoutReplaced(stored, turn);
  turn.notices = prompt.notices;
  turn.folderNote = folderNote(exchange.scope, history.findLast((each) => each.folderNote)?.folderNote);
  // An unattended run has its record elsewhere, and many at once would spend half their time waiting for the disk.
  const commit = (write: () => void) => (exchange.unattended ? unflushed(database, write) : write());
  commit(() =>
    database.transaction(() => {
      const previous = stored.at(-1);
      if (previous?.status === 'interrupted') conversations.saveTurn(database, previous);
      conversations.addTurn(database, sessionKey, turn);
      prompt.store(turn.id);
    }),
  );
  announce?.();

  const reply = maskedReply(turn, (text, isNewPart) => exchange.onText?.(text, isNewPart));
  let savedAt = performance.now();
  let countedTokens = 0;
  function save(): void {
    // What the total has grown by since the last step is the provider's count of this one.
    const tokens = turn.usage.inputTokens + turn.usage.outputTokens;
    if (tokens > countedTokens) turn.contextTokens = tokens - countedTokens;
    countedTokens = tokens;
    turn.untrusted = by.untrusted;
    reply.maskWholeParts();
    commit(() => conversations.saveTurn(database, turn));
    savedAt = performance.now();
  }
  function onProgress(): void {
    reply.flush();
    save();
    announce?.();
  }
  function spend(usage: Usage): void {
    addUsage(turn.usage, usage);
    countedTokens += usage.inputTokens + usage.outputTokens;
  }

  await pace();
  const { sentWhole } = prompt;
  const scope: ToolScope = {
    ...exchange.scope,
    spend,
    seen: conversations.seenFiles(database, sessionKey, sentWhole),
    transcript: exchange.transcript ?? [...history, turn],
  };
  const box = toolbox(scope, {
    ...exchange.ownTools(spend),
    ...(prompt.inRitual && ritualTools),
  });
  const runTool = maskingTools(scope, box.runTool);
  const messages = (): Loop['prompt'] => [
    { role: 'system', content: prompt.text },
    ...earlier,
    ...historyMessages(history, turn),
  ];
  let isTranscriptWhole = exchange.transcript !== undefined;
  function readSummarised(): void {
    const recent = [...history, turn];
    scope.transcript = [...conversations.summarisedBefore(database, sessionKey, recent), ...recent];
    isTranscriptWhole = true;
  }
  let roomMadeAtStep: number | undefined;
  const loop: Loop = {
    ...box,
    model,
    signal,
    prompt: messages(),
    async runTool(call) {
      if (!isTranscriptWhole && LOOKING_BACK.has(call.name)) readSummarised();
      Object.assign(call, await runTool({ ...call, input: reply.inputOf(call) ?? call.input }));
      // One result can overfill the context, and some servers then drop the start of the prompt in silence.
      if (call === turn.steps.at(-1)?.findLast(({ type }) => type === 'tool')) await makeRoomIfNear(0);
      return call;
    },
    onProgress,
    onFailure: exchange.unattended?.onFailure,
    onText(delta) {
      reply.hear(delta);
      signal.throwIfAborted();
      if (performance.now() - savedAt <= CHECKPOINT_MS) return;
      reply.withoutHeldWord(() => {
        save();
        // For a window that opened in the middle of the reply, and so missed some of it.
        announce?.();
      });
    },
    async makeRoom(why, reportedTokens) {
      // Once room is made, the provider's last count is of a request that no longer exists.
      const tokens = roomMadeAtStep === turn.steps.length ? 0 : reportedTokens;
      const isMade = await makeRoom(room, why, tokens).finally(
        () => turn.isCompacting && showCompacting(false),
      );
      if (isMade) roomMadeAtStep = turn.steps.length;
      return isMade;
    },
  };
  const makeRoomIfNear = async (reportedTokens: number) =>
    loop
      .makeRoom?.('near', reportedTokens)
      .catch((error: unknown) => logFailure('making room in a conversation', error));
  function showCompacting(isCompacting: boolean): void {
    turn.isCompacting = isCompacting || undefined;
    onProgress();
  }
  const room: Room = {
    loop,
    turn,
    history,
    spend,
    onStart() {
      // What is saved now, and the summary, may come from any of the earlier turns.
      if (history.some(({ untrusted }) => untrusted)) by.untrusted = true;
      showCompacting(true);
    },
    async commit(compaction, summarised) {
      const renewed = await turnPrompt(promptRequest, { afresh: true });
      history.splice(0, summarised.length);
      Object.assign(turn, { compaction, contextTokens: undefined });
      turn.notices = [...new Set([...(turn.notices ?? []), ...renewed.notices])];
      if (!history.some((each) => each.folderNote)) turn.folderNote ??= folderNote(scope);
      database.transaction(() => {
        conversations.rollOver(database, sessionKey, summarised.at(-1)?.id ?? '');
        renewed.store(turn.id);
        conversations.saveTurn(database, turn);
      });
      prompt = renewed;
      sentWhole.clear();
      for (const [path, hash] of renewed.sentWhole) sentWhole.set(path, hash);
      loop.prompt = messages();
    },
    onShortened() {
      // It may no longer know the whole of a file that it read, so it must not overwrite one.
      conversations.forgetSeenFiles(database, sessionKey);
      turn.warning = SHORTENED;
      onProgress();
    },
  };

  const reported = history.at(-1)?.contextTokens;
  await makeRoomIfNear(reported ? reported + tokensOf(turn.text) : 0);
  turn.sizes = {
    tools: loop.tools.length && tokensOf(loop.tools),
    conversation: loop.prompt.length > 1 ? tokensOf(loop.prompt.slice(1)) : 0,
    message: tokensOf(toMessages(turn)),
  };
  await runLoop(turn, loop);
  turn.error &&= maskKeys(turn.error);
  nowOrOnceThereIsRoom(onProgress);
}
