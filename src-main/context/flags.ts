// The scan's findings as passages, which the owner can see and allow one by one.
import type { FlaggedPassage } from '../contract/context.ts';
import { atOnce, type Steps } from '../contract/steps.ts';
import { sha256 } from '../platform/text.ts';
import { isAllowed } from '../workspace/trust.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { joinLines, type Line } from './lines.ts';
import { scanning, type Flag } from './scan/scan.ts';
import { scanUnlessKnown } from './verdicts.ts';

const MAX_EXCERPT_CHARS = 600;

/** The owner cannot judge a passage whose hidden characters stay hidden. */
function excerptOf(text: string): string {
  const start = text.slice(0, MAX_EXCERPT_CHARS).toWellFormed();
  const visible = start.replace(
    /[\p{Cf}\p{Default_Ignorable_Code_Point}]|[^\P{Cc}\n\t]/gu,
    (hidden) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
  return text.length > MAX_EXCERPT_CHARS ? `${visible}…` : visible;
}

/** A draft differs at every key, so no verdict on it is worth a write. */
export function* flagging(
  { database }: Workspace,
  lines: readonly Line[],
  isDraft = false,
): Steps<FlaggedPassage[]> {
  const whole = joinLines(lines);
  return asPassages(lines, yield* isDraft ? scanning(whole) : scanUnlessKnown(database, whole));
}

export const findFlags = (...what: Parameters<typeof flagging>) => atOnce(flagging(...what));

function asPassages(lines: readonly Line[], flags: Flag[]): FlaggedPassage[] {
  return flags.map(({ line, endLine, reason }) => {
    const passage = lines.slice(line - 1, endLine);
    const text = joinLines(passage);
    const place = { line: passage[0]?.number ?? line, endLine: passage.at(-1)?.number ?? endLine };
    return { id: sha256(text), ...place, reason, excerpt: excerptOf(text) };
  });
}

export const notAllowed = (workspace: Workspace, path: string, flags: readonly FlaggedPassage[]) =>
  flags.filter(({ id }) => !isAllowed(workspace, path, id));

/** It quotes nothing, so it is safe to send to the model. */
export const describeFlag = (path: string, { line, reason }: FlaggedPassage) =>
  `Line ${line} of ${path} ${reason}.`;

/** How many of a file's passages a receipt lists. */
export const MAX_LISTED_FLAGS = 20;
