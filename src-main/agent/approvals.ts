// Asking the owner. An answer arrives only as a call of the contract, never as a message or a tool call,
// so neither a model nor a group can give one.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Approval, ApprovalAnswer } from '../contract/approvals.ts';
import type { Audience } from '../contract/common.ts';
import { DENIED } from '../contract/denied.ts';
import { ApusError } from '../contract/error.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { addGrants, grantedKeys, type Permission } from './grants.ts';

export interface ApprovalRequest {
  question: string;
  detail: string;
  /** The owner is asked unless every one of these has been granted. */
  needs: Permission[];
  /** It cannot be allowed for good. */
  isOnce?: boolean;
}

/** Resolves if the owner allows it. Otherwise it rejects, with words for the model. */
export type Approve = (request: ApprovalRequest) => Promise<void>;

/** The questions that are open in this process. */
export function createApprovalDesk() {
  const waiting = new Map<string, (answer: ApprovalAnswer) => void>();
  return {
    isWindowOpen: false,
    waiting,
    answer(id: string, answer: ApprovalAnswer): void {
      const settle = waiting.get(id);
      if (!settle) throw new ApusError('not_found', 'That question is no longer waiting for an answer.');
      waiting.delete(id);
      settle(answer);
    },
  };
}
export type ApprovalDesk = ReturnType<typeof createApprovalDesk>;

export interface Asker {
  desk: ApprovalDesk;
  workspace: Workspace;
  audience: Audience;
  signal: AbortSignal;
  isOwnerThere: () => boolean;
  /** Puts the question before the owner; with none, takes it away. */
  show: (approval: Approval | undefined) => void;
}

/** What the owner reads must be what runs, so nothing in it may be invisible or reorder the rest. */
const spelledOut = (text: string) =>
  text
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`)
    .replace(/\s{40,}|\n\s*\n\s*\n/g, (gap) => `\n[${gap.length} blank characters]\n`);

const denied = (why: string) =>
  new ApusError('forbidden', `${DENIED} ${why}. Nothing was done. Do not try another way round; say so.`);

export function approver({ desk, workspace, audience, signal, isOwnerThere, show }: Asker): Approve {
  async function ask({
    question,
    detail,
    needs,
    isOnce,
  }: ApprovalRequest): Promise<ApprovalAnswer | undefined> {
    const id = randomUUID();
    const waitMs = workspace.config.tools.approvals.timeoutSeconds * 1000;
    const { promise, resolve } = Promise.withResolvers<ApprovalAnswer | undefined>();
    const giveUp = () => resolve(undefined);
    const timer = setTimeout(giveUp, waitMs);
    signal.addEventListener('abort', giveUp);
    desk.waiting.set(id, resolve);
    try {
      show({
        id,
        question: spelledOut(question),
        detail: spelledOut(detail),
        always: isOnce ? [] : needs.map(({ allows }) => allows),
        expiresAt: new Date(Date.now() + waitMs).toISOString(),
      });
      return await promise;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      desk.waiting.delete(id);
      show(undefined);
    }
  }

  async function approve(request: ApprovalRequest): Promise<void> {
    const granted = grantedKeys(workspace, audience);
    const needs = request.needs
      .filter(({ key }) => !granted.some((each) => isDeepStrictEqual(each, key)))
      .map(({ key, allows }) => ({ key, allows: spelledOut(allows) }));
    if (needs.length === 0 && !request.isOnce) return;
    if (audience === 'group' || !isOwnerThere())
      throw denied("this needs your owner's approval, and no one is there to ask");
    const answer = signal.aborted ? undefined : await ask({ ...request, needs });
    if (signal.aborted) throw denied('the turn was stopped');
    if (!answer) throw denied('your owner did not answer in time');
    if (answer === 'deny') throw denied('your owner said no');
    if (answer === 'always' && !request.isOnce) addGrants(workspace, audience, needs);
  }

  // One question at a time, so that tools which run side by side do not hide each other's.
  let last: Promise<unknown> = Promise.resolve();
  return (request) => {
    const asked = last.then(() => approve(request));
    last = asked.catch(() => undefined);
    return asked;
  };
}
