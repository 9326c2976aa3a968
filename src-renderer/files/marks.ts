// A report on a draft, as marks in its text.
import type { DraftReport } from '../../src-main/contract/context.ts';
import type { Mark } from './editable.ts';

const NOT_SENT = 'This part is not sent to the model.';

export const blockedMessage = (reason: string) => `Blocked: it ${reason}.`;
export const secretMessage = (kind: string) =>
  `This looks like a secret (${kind}). The file is kept out of the backup while it is here.`;

export function marksOf({ audience, file, skill, flags, secrets }: DraftReport): Mark[] {
  const isWithheld = file ? file.status === 'withheld' : audience !== 'main';
  const unsent = isWithheld ? [{ from: 1, to: Infinity }] : (file?.leftOut ?? []);
  const kind = file?.status === 'truncated' ? 'cut' : 'unsent';
  return [
    ...unsent.map((at): Mark => ({ kind, at, message: isWithheld ? '' : NOT_SENT })),
    ...flags.map(({ line, endLine, reason }): Mark => ({
      kind: 'danger',
      at: { from: line, to: endLine },
      message: `${blockedMessage(reason)} Below, you can remove it or allow it.`,
    })),
    ...secrets.map(({ start, end, kind }): Mark => ({
      kind: 'warning',
      at: { start, end },
      message: `${secretMessage(kind)} Below, you can remove it.`,
    })),
    ...(skill?.status === 'broken' && skill.line
      ? [{ kind: 'danger' as const, at: { from: skill.line, to: skill.line }, message: skill.reason }]
      : []),
  ];
}
