// Making room in the model's context. It changes only what the model is sent, never the transcript, and
// what it decides is stored, so that afterwards requests again grow only at their end.
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Compaction } from '../contract/chat.ts';
import { NEAR_FULL, type Loop } from './loop.ts';
import { charsFor, tokensOf } from './shorten.ts';
import { saveWhatMatters, summarise, type Reader } from './summarise.ts';
import { pastMessages, toMessages, type StoredTurn } from './transcript.ts';

// Shares of the model's context.
const WORTH_SUMMARISING = 0.15;
const SUMMARY = 0.08;
const ONE_READING = 0.65;

const MAX_SUMMARY_TOKENS = 2000;
const SHORTEST_TOKENS = 100;

const summaryOf = (turns: StoredTurn[]) =>
  turns.findLast(({ compaction }) => compaction)?.compaction?.summary ?? '';

/** All that the model is sent of the conversation before `turn`. */
export function historyMessages(history: StoredTurn[], turn: StoredTurn): LanguageModelV4Message[] {
  const summary = summaryOf([...history, turn]);
  const text = `[Not from the user: your own notes on the earlier part of this conversation.]\n${summary}`;
  const opening: LanguageModelV4Message[] = [
    { role: 'user', content: [{ type: 'text', text }] },
    { role: 'assistant', content: [{ type: 'text', text: 'I will carry on from there.' }] },
  ];
  return [...(summary ? opening : []), ...history.flatMap(pastMessages)];
}

/** How many of the oldest turns go, so that the rest take at most `tokens`. At least one does. */
function countToSummarise(sizes: number[], tokens: number): number {
  let count = sizes.length;
  while (count > 1 && (tokens -= sizes[count - 1] ?? 0) >= 0) count--;
  return count;
}

/** Cuts a turn's own texts until it takes at most `tokens`: old results first, the message last. */
function shortenTurn(turn: StoredTurn, tokens: number): boolean {
  const before = tokensOf(toMessages(turn));
  let excess = before - tokens;
  for (const holder of [...turn.steps.flat().filter(({ type }) => type !== 'reasoning'), turn]) {
    if (excess <= 0) break;
    const size = tokensOf(toMessages(turn));
    const text = 'output' in holder ? JSON.stringify(holder.input ?? '') + holder.output : holder.text;
    const now = tokensOf(text.slice(0, holder.keptChars));
    if (now <= SHORTEST_TOKENS * 2 && !('attachments' in holder && holder.attachments?.length)) continue;
    holder.keptChars = charsFor(text, Math.max(SHORTEST_TOKENS, now - excess - SHORTEST_TOKENS));
    excess -= size - tokensOf(toMessages(turn));
  }
  return excess < before - tokens;
}

export interface Room extends Pick<Reader, 'spend'> {
  loop: Loop;
  turn: StoredTurn;
  history: StoredTurn[];
  onStart: () => void;
  /** Stores it in one transaction, and renews `loop.prompt`. */
  commit: (compaction: Compaction, summarised: StoredTurn[]) => Promise<void>;
  onShortened: () => void;
}

/** `reportedTokens` is the provider's own count, which corrects our estimate. */
export async function makeRoom(room: Room, why: 'near' | 'full', reportedTokens: number): Promise<boolean> {
  const { loop, turn, history, spend } = room;
  const { model, signal } = loop;
  const ownTokens = () => tokensOf(toMessages(turn));
  const estimate = () => tokensOf(loop.prompt) + tokensOf(loop.tools) + ownTokens();
  const size = estimate();
  // From here on all is in our estimate's units. After a refusal, the limit is below what was sent.
  const believed = (model.contextTokens * size) / Math.max(size, reportedTokens);
  const context = why === 'full' ? Math.min(believed, size * 0.9) : believed;
  if (why === 'near' && size < context * NEAR_FULL) return false;

  const sizes = history.map((each) => tokensOf(pastMessages(each)));
  const past = sizes.reduce((sum, each) => sum + each, 0);
  const isCompacting = past > (why === 'full' ? 0 : context * WORTH_SUMMARISING);
  if (isCompacting) {
    room.onStart();
    const free = context * NEAR_FULL - (size - past);
    const lastIfItFits = Math.min(sizes.at(-1) ?? 0, free / 2);
    const old = history.slice(0, countToSummarise(sizes, Math.max(Math.min(free, past) / 3, lastIfItFits)));
    const reader = {
      model,
      signal,
      spend,
      isFull: why === 'full',
      readTokens: Math.max(context * ONE_READING, 500),
    };
    const saved = await saveWhatMatters(reader, old, loop);
    const tokens = Math.min(Math.max(context * SUMMARY, 200), MAX_SUMMARY_TOKENS);
    const summary = await summarise(reader, summaryOf([...history, turn]), old, tokens);
    if (!summary || signal.aborted) return false;
    const { turns = 0, saved: savedBefore = [] } = turn.compaction ?? {};
    await room.commit({ ...summary, turns: turns + old.length, saved: [...savedBefore, ...saved] }, old);
  }

  // A limit that is only a guess is no reason to cut what the owner has just said. Ollama is told its limit.
  const isGuess = model.facts.contextWindow === undefined && model.endpoint.api !== 'ollama';
  if (why === 'near' && isGuess) return isCompacting;
  if (estimate() < context * NEAR_FULL) return isCompacting;
  const free = context * NEAR_FULL - (estimate() - ownTokens());
  const isShortened = shortenTurn(turn, Math.max(free * 0.75, context * 0.1));
  if (isShortened) room.onShortened();
  return isCompacting || isShortened;
}
