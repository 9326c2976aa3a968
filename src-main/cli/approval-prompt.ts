// Puts a turn's question to the person at the terminal.
import { createInterface, type Interface } from 'node:readline';
import type { Approval, ApprovalAnswer } from '../contract/approvals.ts';
import { toFailure } from '../contract/error.ts';
import type { Call } from '../contract/procedures.ts';
import { harmless, remark } from './output.ts';

/** Anything but a clear yes is a no. */
function answerOf(typed: string): ApprovalAnswer {
  if (/^(y|yes|o|once)$/i.test(typed.trim())) return 'once';
  return /^(a|always)$/i.test(typed.trim()) ? 'always' : 'deny';
}

function describe({ question, detail, always }: Approval): string {
  const indented = (text: string) => text.replace(/^/gm, '    ');
  const lasting = always.length > 0 ? `"Always" would allow:\n${indented(always.join('\n'))}\n` : '';
  return harmless(`\n${question}\n${indented(detail)}\n${lasting}`);
}

/** Give it the turn's approval whenever that may have changed. `chat` is the reader of a chat in progress. */
export function approvalPrompt(call: Call, chat?: Interface): (approval: Approval | undefined) => void {
  let shown: { id: string; withdraw: () => void } | undefined;

  function ask(approval: Approval): () => void {
    const lines = chat ?? createInterface({ input: process.stdin, output: process.stderr });
    const withdrawn = new AbortController();
    const send = (answer: ApprovalAnswer) =>
      void call('approvals.answer', { id: approval.id, answer }).catch((error: unknown) =>
        remark(toFailure(error).message),
      );
    const onClose = () => send('deny');
    if (!chat) lines.on('SIGINT', () => process.emit('SIGINT'));
    process.stderr.write(describe(approval));
    try {
      // What was typed before the question appeared is no answer to it.
      lines.write(null, { ctrl: true, name: 'u' });
      const choices = approval.always.length > 0 ? '[y]es, once / [a]lways' : '[y]es';
      lines.question(`Allow it? ${choices} / [N]o: `, { signal: withdrawn.signal }, (typed) =>
        send(answerOf(typed)),
      );
      lines.once('close', onClose);
    } catch {
      // The input has ended, so no one is there.
      onClose();
    }
    return () => {
      lines.off('close', onClose);
      withdrawn.abort();
      if (!chat) lines.close();
    };
  }

  return (approval) => {
    if (approval?.id === shown?.id) return;
    shown?.withdraw();
    shown = approval && { id: approval.id, withdraw: ask(approval) };
  };
}
