// What is to be forgotten, and how it is recognised in a text: the same way in files, old versions and receipts.
import { parseFactLine } from '../facts/format.ts';
import { sentencesOf, shareIn, startOf, wordsOf } from '../facts/words.ts';
import { folded } from '../search/terms.ts';

/** Each wording as its words. `others` have those words and more, but are facts of their own, which stay. */
export interface Subject {
  wordings: string[][];
  others: string[][];
}

export function subjectOf(texts: readonly string[], otherTexts: readonly string[] = []): Subject {
  const split = (some: readonly string[]) =>
    some.map((text) => [...new Set(wordsOf(text))]).filter((words) => words.length > 0);
  const wordings = split(texts);
  const saysMore = (words: string[]) => words.some((word) => !wordings.flat().includes(word));
  return { wordings, others: split(otherTexts).filter(saysMore) };
}

/** All the words of a short wording, and nearly all of a long one. */
const STATES_FROM = 0.8;
const TOUCHES_FROM = 0.5;

/** A quick test, which rules most texts out before they are split into words. */
function mayHold(subject: Subject, text: string, share: number): boolean {
  const plain = folded(text);
  const has = (word: string) => word === 'not' || plain.includes(startOf(word));
  return subject.wordings.some((words) => words.filter(has).length >= words.length * share);
}

const holds = (subject: Subject, text: string, share: number) =>
  mayHold(subject, text, share) && subject.wordings.some((words) => shareIn(words, text) >= share);

export const states = (subject: Subject, text: string) =>
  holds(subject, text, STATES_FROM) && !subject.others.some((words) => shareIn(words, text) === 1);
export const touches = (subject: Subject, text: string) => holds(subject, text, TOUCHES_FROM);
export const mayTouch = (subject: Subject, text: string) => mayHold(subject, text, TOUCHES_FROM);

/** A bullet or heading mark, and a log's time. */
const LEAD = /^\s*(?:(?:[-*+>]|\d{1,3}[.)]|#{1,6})\s+)?(?:\d\d:\d\d\s+)?/;
const DIRECTIVE_COMMENT = /^\s*<!--[^<>]*\bobserved:[^<>]*-->\s*$/i;

interface Found {
  /** From 0. */
  at: number;
  /** As it is shown to the owner. */
  text: string;
  states: boolean;
  /** Only this sentence of the line. */
  sentence?: string;
}

/** The rest of a sentence that an editor wrapped. */
const runsOn = (line: string, next = '') =>
  /[\p{L}\p{N},]\s*$/u.test(line) &&
  !line.startsWith('#') &&
  /^\s*[\p{L}\p{N}]/u.test(next) &&
  !LEAD.exec(next)?.[0].trim();

const SURELY_WRAPPED = /^\s+\p{Ll}/u;

function findInFacts(subject: Subject, line: string, at: number): Found[] {
  const text = parseFactLine(line)?.text ?? line.trim();
  const isOurs = /^(# Facts$|<!-- hint:)/.test(text);
  return !isOurs && touches(subject, text) ? [{ at, text, states: states(subject, text) }] : [];
}

function findInNotes(subject: Subject, lines: readonly string[], at: number): Found[] {
  const bodyOf = (line = '') => line.replace(LEAD, '').replace(/<!-- ?(hint|observed):.*?-->/g, '');
  const body = bodyOf(lines[at]);
  const whole = { at, text: body.trim() };
  if (states(subject, body)) {
    // A line that says other things too loses only the sentences in question.
    const sentences = sentencesOf(body);
    const stating = sentences.filter((sentence) => states(subject, sentence));
    if (stating.length === 0 || stating.length === sentences.length) return [{ ...whole, states: true }];
    return stating.map((sentence) => ({ at, text: sentence.trim(), states: true, sentence }));
  }
  for (const [first, other] of [
    [at - 1, at - 1],
    [at, at + 1],
  ] as const) {
    if (!runsOn(lines[first] ?? '', lines[first + 1])) continue;
    // Where one line has all of it, the other goes too only if they are surely one sentence.
    if (states(subject, bodyOf(lines[other])) && !SURELY_WRAPPED.test(lines[first + 1] ?? '')) continue;
    const halves = [
      sentencesOf(bodyOf(lines[first])).at(-1) ?? '',
      sentencesOf(bodyOf(lines[first + 1]))[0] ?? '',
    ];
    const sentence = halves[at - first] ?? '';
    if (states(subject, halves.join(' '))) return [{ at, text: sentence.trim(), states: true, sentence }];
  }
  return touches(subject, body) ? [{ ...whole, states: false }] : [];
}

/** In the facts a line is one whole, whose comment does not count. */
export function findIn(subject: Subject, lines: readonly string[], areFacts: boolean): Found[] {
  return lines.flatMap((line, at) => {
    if (!line.trim() || !mayTouch(subject, `${lines[at - 1] ?? ''} ${line} ${lines[at + 1] ?? ''}`))
      return [];
    return areFacts ? findInFacts(subject, line, at) : findInNotes(subject, lines, at);
  });
}

export interface Erasure {
  subject: Subject;
  goes: (found: Pick<Found, 'text' | 'states'>) => boolean;
}

/** `mark` takes the place of what goes. Without one, a line that is left empty goes too. */
export function erased({ subject, goes }: Erasure, text: string, areFacts: boolean, mark = ''): string {
  if (!mayTouch(subject, text)) return text;
  const lines = text.split('\n');
  const kept: (string | undefined)[] = [...lines];
  for (const { at, sentence } of findIn(subject, lines, areFacts).filter(goes)) {
    const lead = LEAD.exec(lines[at] ?? '')?.[0] ?? '';
    const rest =
      sentence &&
      (kept[at] ?? '')
        .slice(lead.length)
        .replace(sentence, mark && `${mark} `)
        .trimEnd();
    kept[at] = rest || mark ? lead + (rest || mark) : undefined;
    let above = at - 1;
    while (lines[above]?.trim() === '') above--;
    if (kept[at] === undefined && DIRECTIVE_COMMENT.test(lines[above] ?? '')) kept.fill(undefined, above, at);
  }
  return kept.filter((line) => line !== undefined).join('\n');
}
