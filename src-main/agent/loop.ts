// The agent loop. It is handed its model, its tools and a listener, and knows nothing of storage or screens.
import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { ApusError, toFailure } from '../contract/error.ts';
import { addUsage } from '../contract/usage.ts';
import { ContextFull } from './model-failure.ts';
import type { Model } from './providers.ts';
import { printedCall, printsToolCall } from './models/shortcomings.ts';
import { streamReply, textOf } from './reply.ts';
import { settleTools, toMessages, type Part, type StoredTurn, type ToolPart } from './transcript.ts';

const MAX_STEPS = 40;
const MAX_SAME_STEPS = 3;
/** The share of the context at which room is made, leaving the rest for a tool's result and the reply. */
export const NEAR_FULL = 0.8;

export interface Loop {
  /** Room is made for this one. It becomes the fallback that took over, and takes a size that a refusal names. */
  model: Model;
  /** All that comes before this turn's own message. Read afresh at each step. */
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  runTool: (call: ToolPart) => Promise<Pick<ToolPart, 'status' | 'output'>>;
  signal: AbortSignal;
  onText: (text: string) => void;
  /** Called before and after each tool runs. */
  onProgress: () => void;
  /** Given the cause, of which the turn keeps only the words. */
  onFailure?: (error: unknown) => void;
  /**
   * Shortens `prompt`, and answers whether it could. `near`: this turn's last request came near the model's
   * limit. `full`: the provider refused a request as too long; it is sent once more if room was made.
   */
  makeRoom?: (why: 'near' | 'full', lastInputTokens: number) => Promise<boolean>;
}

const stop = (why: string) => new ApusError('model_failed', why);

function tellOwner(turn: StoredTurn, notice: string): void {
  if (!turn.notices?.includes(notice)) turn.notices = [...(turn.notices ?? []), notice];
}

async function takeStep(turn: StoredTurn, loop: Loop, lastInputTokens: number) {
  const { tools, signal, onText } = loop;
  const onNotice = (notice: string) => tellOwner(turn, notice);
  async function ask() {
    signal.throwIfAborted();
    const { model } = loop;
    const prompt = [...loop.prompt, ...toMessages(turn)];
    const parts: Part[] = [];
    turn.steps.push(parts);
    return { parts, ...(await streamReply({ model, prompt, tools, signal, parts, onText, onNotice })) };
  }
  if (lastInputTokens >= loop.model.contextTokens * NEAR_FULL) await loop.makeRoom?.('near', lastInputTokens);
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof ContextFull) || turn.steps.at(-1)?.length) throw error;
    turn.steps.pop();
    const { fallback, contextTokens = Infinity } = error;
    const model = fallback?.model ?? loop.model;
    loop.model = { ...model, contextTokens: Math.min(model.contextTokens, contextTokens) };
    if (!(await loop.makeRoom?.('full', lastInputTokens))) throw error;
    const reply = await ask();
    if (fallback?.model.name === reply.answeredBy.name) onNotice(fallback.notice);
    return reply;
  }
}

async function runSteps(turn: StoredTurn, loop: Loop): Promise<void> {
  const { signal } = loop;
  let lastStep = '';
  let repeats = 0;
  let lastInputTokens = 0;
  while (turn.steps.length < MAX_STEPS) {
    const { parts, cutShort, usage, answeredBy: model } = await takeStep(turn, loop, lastInputTokens);
    // A fallback finishes the turn, since a change of model loses the reasoning so far.
    loop.model = model;
    turn.model = model.name;
    addUsage(turn.usage, usage);
    lastInputTokens = usage.inputTokens;
    // A call in a reply that was cut may look whole and still be missing half of a file.
    if (cutShort)
      throw stop('The model was cut off before it had finished. Ask it to go on, or for less at a time.');

    const calls = parts.filter((part) => part.type === 'tool');
    if (calls.length === 0) {
      // A model that has made a real call in this turn has shown what it can do.
      if (turn.steps.length > 1) return;
      const reply = textOf(parts);
      if (!reply.trim()) tellOwner(turn, `${model.name} sent an empty reply. Try again.`);
      else if (printsToolCall(reply, loop.tools)) tellOwner(turn, printedCall(model));
      return;
    }
    for (const call of calls) {
      signal.throwIfAborted();
      loop.onProgress();
      Object.assign(call, await loop.runTool(call));
    }
    loop.onProgress();
    const step = JSON.stringify(calls.map(({ name, input, output }) => [name, input, output]));
    repeats = step === lastStep ? repeats + 1 : 1;
    lastStep = step;
    if (repeats >= MAX_SAME_STEPS)
      throw stop('The model kept repeating the same step, so the turn was stopped.');
  }
  throw stop(`The turn was stopped after ${MAX_STEPS} steps. Ask the agent to go on if you want more.`);
}

/** Fills in the turn. Failure and stopping are outcomes, not exceptions. */
export async function runLoop(turn: StoredTurn, loop: Loop): Promise<void> {
  try {
    await runSteps(turn, loop);
    turn.status = 'done';
  } catch (error) {
    settleTools(turn, 'Not run, because the turn ended first.');
    turn.status = loop.signal.aborted ? 'stopped' : 'failed';
    if (turn.status === 'stopped') return;
    turn.error = toFailure(error).message;
    loop.onFailure?.(error);
  }
}
