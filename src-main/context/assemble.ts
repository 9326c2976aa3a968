// Files, audience and limits in; the prompt and its receipt out. It is pure, and the only place where a
// prompt is made, so what is shown and what is sent cannot disagree.
import type { Audience } from '../contract/common.ts';
import type { Receipt, ReceiptFile } from '../contract/context.ts';
import { counted, withCommas } from '../contract/counts.ts';
import { cutToFit, nameSections, shareOut } from './budget.ts';
import { joinLines, joinRanges } from './lines.ts';
import { derive, type Passage } from './prepare.ts';
import { fullListChars, listSkills, type ListedSkill } from './skill-list.ts';

export interface Source {
  path: string;
  /** The text to send, if there is any. */
  passage?: Passage;
  /** In place of a passage: the skills to list. */
  skills?: readonly ListedSkill[];
  /** The version of the file that the passage is, for a later write to start from. */
  hash?: string;
  maxChars?: number;
  /** Why the file itself is not sent, and what the model is told instead. */
  held?: Pick<ReceiptFile, 'reason' | 'flags' | 'linkTarget'> & {
    status: 'blocked' | 'missing' | 'withheld';
    notice?: string;
  };
}

export interface Limits {
  fileChars: number;
  totalChars: number;
}

export interface Assembly extends Receipt {
  /** The prompt, in the pieces that are stored: an unchanged file gives the same piece every time. */
  pieces: string[];
}

export const PIECE_GAP = '\n\n';

const introductions: Record<Audience, string> = {
  main: 'You are a personal agent, talking in private with your owner. The files below, from your workspace, are who you are and what you know.',
  group:
    'You are a personal agent in a shared chat: the speaker may not be your owner. The files below are who you are. You have no tools here.',
  subagent: 'You are doing one task for another agent. Do it and report the result.',
  cron: 'You are running a scheduled job, and no one is there to answer questions. Do it and report the result.',
  background: 'You are a personal agent, running in the background while your owner is away.',
};

/** About four bytes of UTF-8 make a token, in alphabets and in Chinese alike. */
export const estimateTokens = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

type Fitted = Pick<ReceiptFile, 'status' | 'reason' | 'leftOut'> & { text: string };

function fitSkills(skills: readonly ListedSkill[], share: number): Fitted {
  const { text, loss } = listSkills(skills, share);
  const reason = `${counted(skills.length, 'skill is', 'skills are')} ready. ${loss ?? 'Only names and descriptions are sent.'}`;
  return { text, status: loss ? 'truncated' : 'included', reason, leftOut: [] };
}

function fitFile({ path, passage, held }: Source, cap: number, share: number, canRead: boolean): Fitted {
  const cut =
    passage && passage.chars > share
      ? derive(passage, `${path} ${share} ${canRead}`, () => cutToFit(path, passage, share, canRead))
      : undefined;
  const text = [
    held?.notice,
    cut?.text ?? (passage && derive(passage, 'text', ({ lines }) => joinLines(lines))),
  ]
    .filter(Boolean)
    .join('\n');
  const limit =
    share < cap ? `its share of the total budget, ${withCommas(share)}` : `its limit of ${withCommas(cap)}`;
  const reasons = [
    held?.reason,
    cut &&
      `It is longer than ${limit} characters, so its middle${nameSections(cut.sections, 2000)} is not sent.`,
    ...(passage?.notes ?? []),
  ];
  return {
    text,
    status: held?.status ?? (cut || passage?.isCut ? 'truncated' : 'included'),
    reason: reasons.filter(Boolean).join(' ') || (text ? 'Sent whole.' : 'It is empty.'),
    leftOut: joinRanges([...(passage?.removed ?? []), ...(cut ? [cut.leftOut] : [])]),
  };
}

function fit(source: Source, cap: number, share: number, canRead: boolean) {
  const { path, skills, held } = source;
  const { text, status, reason, leftOut } = skills
    ? fitSkills(skills, share)
    : fitFile(source, cap, share, canRead);
  const size = { chars: text.length, tokens: estimateTokens(text) };
  const file: ReceiptFile = {
    path,
    status,
    ...size,
    reason,
    leftOut,
    flags: held?.flags,
    linkTarget: held?.linkTarget,
  };
  const framed = skills
    ? `<skills>\n${text.replaceAll('</skills>', '<\\/skills>')}\n</skills>`
    : `<file name=${JSON.stringify(path)}>\n${text}\n</file>`;
  return { file, piece: text && framed };
}

/** `instructions` are an API client's own, and go last. */
export function assemble(
  sources: readonly Source[],
  audience: Audience,
  limits: Limits,
  instructions = '',
): Assembly {
  const caps = sources.map(({ maxChars = Infinity }) => Math.min(maxChars, limits.fileChars));
  const wants = sources.map(({ passage, skills }, at) =>
    Math.min(skills ? fullListChars(skills) : (passage?.chars ?? 0), caps[at] ?? 0),
  );
  const notices = sources.reduce((sum, { held }) => sum + (held?.notice ? held.notice.length + 1 : 0), 0);
  const shares = shareOut(wants, Math.max(0, limits.totalChars - notices));
  const fitted = sources.map((source, at) =>
    fit(source, caps[at] ?? 0, shares[at] ?? 0, audience !== 'group'),
  );
  const pieces = [introductions[audience], ...fitted.map(({ piece }) => piece), instructions].filter(Boolean);
  const prompt = pieces.join(PIECE_GAP);
  return { audience, prompt, tokens: estimateTokens(prompt), files: fitted.map(({ file }) => file), pieces };
}
