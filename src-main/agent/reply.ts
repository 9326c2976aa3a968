// One reply, from the model or a fallback, through whatever trouble can be got round.
import { setTimeout as sleep } from 'node:timers/promises';
import { toFailure } from '../contract/error.ts';
import type { Usage } from '../contract/usage.ts';
import { ContextFull, isOffline, ModelFailure, needsOwner } from './model-failure.ts';
import { dispensable, hasUnreadFiles } from './models/prompt.ts';
import { cutByServer, noSight, noTools, wasCutByServer } from './models/shortcomings.ts';
import { streamOnce, type ReplyRequest } from './models/stream.ts';
import type { Model } from './providers.ts';
import type { Part } from './transcript.ts';

export type { ReplyRequest };

/** One for each retry, where the provider names no wait of its own. */
const WAITS_MS = [400, 1200];
const MAX_WAIT_MS = 60_000;

export interface Reply {
  cutShort: boolean;
  usage: Usage;
  /** With the fallbacks that are still untried. */
  answeredBy: Model;
}

export const textOf = (parts: Part[]) =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

/** Text that the user has seen cannot be taken back, so a reply that has begun is never asked for again. */
const isFinal = ({ signal, parts }: ReplyRequest) => signal.aborted || textOf(parts) !== '';

async function withRetries(request: ReplyRequest): Promise<Reply> {
  const { model, prompt, tools, signal, parts, onNotice } = request;
  const waits = [...WAITS_MS];
  for (;;) {
    parts.length = 0;
    try {
      const reply = await streamOnce(request);
      if (hasUnreadFiles(model, prompt)) onNotice?.(noSight(model));
      if (wasCutByServer(model, prompt, reply.usage.inputTokens))
        onNotice?.(cutByServer(model, reply.usage.inputTokens));
      return { ...reply, answeredBy: model };
    } catch (error) {
      if (!(error instanceof ModelFailure) || isFinal(request)) throw error;
      const { trouble, waitMs } = error;
      const spare = trouble === 'tools' && tools.length > 0 ? [trouble] : dispensable(trouble, prompt);
      const leftOut = spare.find((each) => !model.refuses.has(each));
      if (leftOut) {
        model.refuses.add(leftOut);
        // Now, since a model without its tools may go on to invent a result, or to fail.
        if (trouble === 'tools') onNotice?.(noTools(model));
        continue;
      }
      const usualWait = waits.shift();
      if (trouble !== 'passing' || usualWait === undefined) throw error;
      if (waitMs && waitMs > MAX_WAIT_MS)
        throw new ModelFailure(
          `${error.message} It asks for a pause of ${Math.ceil(waitMs / 60_000)} minutes.`,
        );
      await sleep(waitMs ?? usualWait, undefined, { signal });
    }
  }
}

export async function streamReply(request: ReplyRequest): Promise<Reply> {
  const { model: first } = request;
  const candidates = [() => Promise.resolve(first), ...first.fallbacks];
  const failures: string[] = [];
  const noticeOf = ({ name }: Model) => `${name} answered, because ${first.name} failed: ${failures[0]}`;
  let isOwnerNeeded = true;
  let isAnyOffline = false;
  let tooSmall: Pick<ContextFull, 'contextTokens' | 'fallback'> | undefined;
  for (const [at, connect] of candidates.entries()) {
    let model = first;
    try {
      model = { ...(await connect()), fallbacks: candidates.slice(at + 1) };
      const reply = await withRetries({ ...request, model });
      if (at > 0) request.onNotice?.(noticeOf(model));
      return reply;
    } catch (error) {
      if (toFailure(error).code === 'over_budget') throw error;
      // The caller can make room, which is better than a lesser model.
      if (candidates.length === 1 || isFinal(request) || (at === 0 && error instanceof ContextFull))
        throw error;
      failures.push(toFailure(error).message);
      isOwnerNeeded &&= needsOwner(error);
      isAnyOffline ||= isOffline(error);
      // Kept for last, since a later fallback may take the conversation whole.
      if (error instanceof ContextFull)
        tooSmall ??= { contextTokens: error.contextTokens, fallback: { model, notice: noticeOf(model) } };
    }
  }
  const message = failures.join(' A fallback failed too: ');
  throw tooSmall
    ? Object.assign(new ContextFull(message, 'full'), tooSmall)
    : Object.assign(new ModelFailure(message, isOwnerNeeded ? 'account' : 'lasting'), {
        isOffline: isAnyOffline,
      });
}
