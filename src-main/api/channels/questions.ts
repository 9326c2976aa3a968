// Approvals as buttons. They are shown only in the owner's direct chat, and only the owner's press counts.
import type { Address, Heard } from '../../channels/channel.ts';
import { literal } from '../../channels/markdown.ts';
import { closeLetter, post } from '../../channels/outbox.ts';
import { isOwner, peerAt } from '../../channels/peers.ts';
import { approvalAnswer, type Approval, type ApprovalAnswer } from '../../contract/approvals.ts';
import { fenced } from '../../contract/chat-words.ts';
import type { Host } from '../host.ts';

const words: Record<ApprovalAnswer, { label: string; outcome: string }> = {
  once: { label: 'Allow once', outcome: 'Allowed once' },
  always: { label: 'Always allow', outcome: 'Always allowed' },
  deny: { label: 'Deny', outcome: 'Denied' },
};

function ask(host: Host, address: Address, { id, question, detail, always }: Approval): void {
  const answers = approvalAnswer.options.filter((answer) => answer !== 'always' || always.length > 0);
  const lasting = always.length > 0 ? `If you allow it always: ${literal(always.join('; '))}` : '';
  post(host.stateDatabase(), `question:${id}`, {
    address,
    markdown: [literal(question), fenced(detail), lasting].join('\n\n'),
    buttons: answers.map((answer) => ({ label: words[answer].label, data: `${answer}:${id}` })),
  });
}

/** `whereToAsk` gives the chat for a turn's questions, if it has one. Returns the function that stops it. */
export function relayQuestions(
  host: Host,
  whereToAsk: (sessionKey: string, turnId: string) => Address | undefined,
  flush: () => void,
): () => void {
  const open = new Map<string, string>();
  return host.onEvent((event) => {
    if (event.type !== 'turn.updated') return;
    const { id: turnId, approval } = event.turn;
    const before = open.get(turnId);
    if (before === approval?.id) return;
    if (before) closeLetter(host.stateDatabase(), `question:${before}`);
    open.delete(turnId);
    const address = approval && whereToAsk(event.sessionKey, turnId);
    if (!address || !isOwner(host.stateDatabase(), peerAt(address))) return;
    open.set(turnId, approval.id);
    ask(host, address, approval);
    flush();
  });
}

export function hearPress(
  host: Host,
  { address, senderId, data, respond }: Extract<Heard, { type: 'press' }>,
): void {
  if (senderId !== address.chat || !isOwner(host.stateDatabase(), peerAt(address)))
    return void respond('Only my owner can answer this.', false);
  const [given, id = ''] = data.split(':');
  const answer = approvalAnswer.safeParse(given).data;
  if (!answer || !host.approvals.waiting.has(id))
    return void respond('No longer waiting for an answer', false);
  host.approvals.answer(id, answer);
  void respond(words[answer].outcome, true);
}
