// memory/FACTS.md, one fact to a line: `- [state] Text <!-- id: … | origin: … -->`. An active fact has no tag.
// Writing changes only the lines of the facts that changed, so whatever else the owner typed stays as it is.
import { factOrigins, factStates, type Fact } from '../../contract/facts.ts';
import { atOnce, type Steps } from '../../contract/steps.ts';
import { sha256 } from '../../platform/text.ts';

export interface PlacedFact extends Fact {
  line: number;
}

/** It is shared between callers, so none may change it. */
export interface ParsedFacts {
  facts: PlacedFact[];
  /** Lines that look like a fact but cannot be understood. They stay in the file, and reach no prompt. */
  unreadable: { line: number; text: string }[];
}

const HEADING = `# Facts

<!-- hint: One fact to a line; add your own. A line with a [tag] is not sent to your agent: remove the tag to confirm it. -->

`;

/** Text as one line, which can neither open nor close a comment. */
export const oneLine = (text: string) =>
  text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replaceAll('<!--', '<! --')
    .replaceAll('-->', '-- >')
    .trim();

/** Two computers that learn the same words give them the same id. */
export const factId = (text: string) => sha256(oneLine(text).normalize('NFC').toLowerCase()).slice(0, 8);

export const newFact = (text: string, rest: Partial<Omit<Fact, 'text'>> = {}): Fact => ({
  id: rest.id ?? factId(text),
  text: oneLine(text),
  state: 'active',
  origin: 'owner',
  confidence: 1,
  timesSeen: 1,
  ...rest,
});

const labels = {
  id: 'id',
  state: 'was',
  origin: 'origin',
  confidence: 'confidence',
  timesSeen: 'seen',
  firstSeen: 'first',
  lastSeen: 'last',
  until: 'until',
  source: 'source',
  replaces: 'replaces',
} as const;
type Field = keyof typeof labels;
const fieldsByLabel = new Map<string, Field>(
  Object.entries(labels).map(([field, label]) => [label, field as Field]),
);

export const isDate = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

function valueOf(field: Field, text: string): string | number | undefined {
  if (field === 'state') return factStates.find((state) => state === text);
  if (field === 'origin') return factOrigins.find((origin) => origin === text.toLowerCase());
  if (field === 'confidence') return /^(0?\.\d+|0|1(\.0*)?)$/.test(text) ? Number(text) : undefined;
  if (field === 'timesSeen') return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
  if (field === 'firstSeen' || field === 'lastSeen' || field === 'until')
    return isDate(text) ? text : undefined;
  return text || undefined;
}

function readDetails(comment: string): Partial<Fact> | undefined {
  const details: Record<string, unknown> = {};
  for (const entry of comment.split('|')) {
    const colon = entry.indexOf(':');
    const field = fieldsByLabel.get(entry.slice(0, colon).trim().toLowerCase());
    const value = field && valueOf(field, entry.slice(colon + 1).trim());
    if (!field || value === undefined) return undefined;
    details[field] = value;
  }
  return details;
}

/** Undefined if it cannot be understood. A mistyped tag must not make a fact active. */
export function parseFactLine(line: string): Fact | undefined {
  const body = line.trim().replace(/^(?:[-*+]|\d{1,3}[.)])\s+/, '');
  const opens = body.indexOf('<!--');
  const closes = body.indexOf('-->');
  if (opens < 0 !== closes < 0 || closes < opens || /^([<>=|])\1{6}/.test(body)) return undefined;
  const comment = opens < 0 ? '' : body.slice(opens + 4, closes);
  // A comment that is not ours is the owner's remark.
  const hasDetails = /\b(id|origin|confidence):/i.test(comment);
  const details = hasDetails ? readDetails(comment) : {};
  let text = opens < 0 ? body : `${body.slice(0, opens)} ${body.slice(closes + 3)}`.trim();
  const [tag = '', name] = /^\[([^\]]{0,20})\]\s*/.exec(text) ?? [];
  let state = factStates.find((each) => each === name?.trim().toLowerCase().replace(/[ -]/, '_'));
  if (state) text = text.slice(tag.length);
  else if (hasDetails && text.startsWith('[')) return undefined;
  else if (/^~~.+~~$/.test(text)) [state, text] = ['rejected', text.slice(2, -2)];
  if (!details || !text.trim() || text.includes('<!--')) return undefined;
  const fact = newFact(text, { ...details, state: state ?? 'active' });
  // The comment repeats the tag, which is how a tag that the owner has removed is known for their word.
  const isConfirmed = fact.state === 'active' && details.state !== undefined && details.state !== 'active';
  return isConfirmed ? { ...fact, origin: 'owner', confidence: 1, until: undefined } : fact;
}

export function renderFact(fact: Fact): string {
  const text = oneLine(fact.text);
  const tag = fact.state === 'active' && !/^[[~<>=|]/.test(text) ? '' : `[${fact.state.replace('_', ' ')}] `;
  const details = [...fieldsByLabel].flatMap(([label, field]) => {
    if (field === 'state' && fact.state === 'active') return [];
    const value = field === 'confidence' ? Number(fact.confidence.toFixed(2)) : fact[field];
    const written = oneLine(String(value ?? '')).replaceAll('|', '/');
    return written ? [`${label}: ${written}`] : [];
  });
  return `- ${tag}${text} <!-- ${details.join(' | ')} -->`;
}

const isLayout = (text: string) => /^#{1,6}\s|^<!--.*-->$/.test(text) || !/[\p{L}\p{N}]/u.test(text);

const LINES_AT_ONCE = 100;

/** The next text is nearly always the same, or so but for a line or two. */
let last: { text: string; parsed: ParsedFacts; lines: Map<string, Fact | undefined> } | undefined;

/** `text` is as platform/text.ts gives it. Every fact gets an id of its own, even from a line that was copied. */
export function* parsingFacts(text: string): Steps<ParsedFacts> {
  if (last?.text === text) return last.parsed;
  const parsed: ParsedFacts = { facts: [], unreadable: [] };
  const ids = new Map<string, number>();
  const [known, lines] = [last?.lines, new Map<string, Fact | undefined>()];
  let isCommentedOut = false;
  function read(raw: string, at: number): void {
    const content = raw.trim();
    // A comment that was never closed must not swallow the facts that are added after it.
    if (content.includes('<!--')) isCommentedOut = false;
    const wasCommentedOut = isCommentedOut;
    if (content.startsWith('<!--') || isCommentedOut) isCommentedOut = !content.includes('-->');
    if (isLayout(content)) return;
    const fact =
      wasCommentedOut || isCommentedOut ? undefined : (known?.get(content) ?? parseFactLine(content));
    lines.set(content, fact);
    if (!fact) return void parsed.unreadable.push({ line: at + 1, text: raw });
    const id = ids.has(fact.id) ? factId(fact.text) : fact.id;
    const count = (ids.get(id) ?? 0) + 1;
    ids.set(id, count);
    parsed.facts.push({ ...fact, id: count > 1 ? `${id}-${count}` : id, line: at + 1 });
  }
  for (const [at, raw] of text.split('\n').entries()) {
    read(raw, at);
    if (at % LINES_AT_ONCE === 0) yield;
  }
  last = { text, parsed, lines };
  return parsed;
}

export const parseFacts = (text: string) => atOnce(parsingFacts(text));

/** The file with these facts in it: each replaces the line that has its id, or goes at the end. */
export function withFacts(text: string | undefined, facts: readonly Fact[]): string {
  const before = text?.trim() ? text : HEADING;
  const lines = before.replace(/\n$/, '').split('\n');
  const places = new Map(parseFacts(before).facts.map(({ id, line }) => [id, line - 1]));
  for (const fact of facts) {
    const at = places.get(fact.id) ?? lines.length;
    places.set(fact.id, at);
    lines[at] = renderFact(fact);
  }
  return `${lines.join('\n')}\n`;
}
