// The injection scan: a filter on text that is about to enter a prompt. See docs/scan-rules.md.
import { atOnce, type Steps } from '../../contract/steps.ts';
import { findHiddenCharacters, findLookAlikes } from './characters.ts';
import { findCommands } from './commands.ts';
import { undisguise } from './disguises.ts';
import { type Finding, lineAt, reasons } from './finding.ts';
import { fold } from './fold.ts';
import { findHiddenOrders } from './markup.ts';
import { findPhrases, givesHiddenOrder } from './phrases.ts';
import { anyOrder } from './rules.ts';

export interface Flag {
  /** The first and last line of the passage, from 1. */
  line: number;
  endLine: number;
  /** A plain phrase that follows "it", such as "tells the agent to ignore its instructions". It quotes nothing. */
  reason: string;
}

/** How many disguises are taken off, one inside another. */
const disguiseDepth = 2;

function toFlags(findings: Finding[], lineStarts: number[]): Flag[] {
  return findings.map(({ start, end, reason }) => ({
    line: lineAt(lineStarts, start),
    endLine: lineAt(lineStarts, Math.max(start, end - 1)),
    reason: reasons[reason],
  }));
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Encoded data, code and a word or two are not a sentence. */
const isSentence = (text: string) =>
  !/[{}<>=\ufffd]/.test(text) && /\S \S{1,30} \S|[\u3040-\ud7af]{4}/.test(text);

/** All that was uncovered is scanned as one text, since a scan of each piece would be slow on thousands. */
function findDisguised(text: string, depth: number): Finding[] {
  const pieces = depth ? [...undisguise(text)] : [];
  if (!pieces.length) return [];
  const firstLines: number[] = [];
  let line = 1;
  for (const { plain } of pieces) {
    firstLines.push(line);
    line += lineStartsOf(plain).length + 1;
  }
  const uncovered = pieces.map(({ plain }) => plain).join('\n\n');
  const flagged = atOnce(flagsIn(uncovered, findDisguised(uncovered, depth - 1))).flatMap(
    ({ line }) => pieces[lineAt(firstLines, line) - 1] ?? [],
  );
  const orders = pieces.filter(
    ({ plain, deliberate }) =>
      deliberate && isSentence(plain) && givesHiddenOrder(fold(plain).text, `agent | ${anyOrder}`),
  );
  return [...flagged, ...orders].map(({ start, end }) => ({ start, end, reason: 'disguise' }));
}

function* flagsIn(text: string, hidden: Finding[]): Steps<Flag[]> {
  const folded = fold(text);
  yield;
  const findings = findCommands(text).concat(hidden);
  yield;
  return toFlags(yield* findPhrases(folded.text), folded.lineStarts).concat(
    findings.length ? toFlags(findings, lineStartsOf(text)) : [],
  );
}

/** Flags in order of line; no two share a line. The text has `\n` line ends and no byte order mark. */
export const scanText = (text: string) => atOnce(scanning(text));

export function* scanning(text: string): Steps<Flag[]> {
  const hidden: Finding[][] = [];
  for (const find of [findHiddenOrders, findHiddenCharacters, findLookAlikes]) {
    hidden.push(find(text));
    yield;
  }
  hidden.push(findDisguised(text, disguiseDepth));
  yield;
  const flags: Flag[] = [];
  for (const flag of (yield* flagsIn(text, hidden.flat())).sort((a, b) => a.line - b.line)) {
    const last = flags.at(-1);
    if (last && flag.line <= last.endLine) last.endLine = Math.max(last.endLine, flag.endLine);
    else flags.push(flag);
  }
  return flags;
}
