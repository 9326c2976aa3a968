// Changes to a valid JSON5 text. Each is a splice, so every other character stays as it was.
import { isDeepStrictEqual } from 'node:util';
import JSON5 from 'json5';
import { ApusError } from '../contract/error.ts';
import { isRecord } from '../platform/plain-data.ts';
import { lineAt, membersAlong, outlineOf, type Member, type Span, type Value } from './outline.ts';

export type Key = readonly string[];

const spliced = (text: string, { start, end }: Span, put: string) =>
  text.slice(0, start) + put + text.slice(end);
const textAt = (text: string, { start, end }: Span) => text.slice(start, end);
const at = (index: number): Span => ({ start: index, end: index });

/** The value as the file has it, with no defaults. */
export function writtenAt(text: string, key: Key): unknown {
  const member = membersAlong(outlineOf(text), key)[key.length - 1];
  return member && JSON5.parse(textAt(text, member.value));
}

/** The line on which a key, or the nearest of its parents, is written. */
export function lineOfKey(text: string, key: Key): number | undefined {
  const member = membersAlong(outlineOf(text), key).at(-1);
  return member && lineAt(text, member.label.start);
}

/** A file that is plain JSON stays so. `indent` is that of the line; without it, all goes on one line. */
interface Style {
  quotesNames: boolean;
  step: string;
  indent?: string;
}

function styleOf(text: string, root: Value, indent?: string): Style {
  const first = root.members?.[0];
  const step = (first && indentBefore(text, first.label.start)) || '  ';
  return { quotesNames: first ? text[first.label.start] === '"' : text.trim() === '{}', step, indent };
}

/** Undefined unless it is the first thing on its line. */
const indentBefore = (text: string, index: number) =>
  /^[ \t]*$/.exec(text.slice(text.lastIndexOf('\n', index - 1) + 1, index))?.[0];

const printName = (name: string, { quotesNames }: Style) =>
  !quotesNames && /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);

function print(value: unknown, style: Style): string {
  if (typeof value === 'number') return JSON5.stringify(value);
  if (typeof value !== 'object' || !value) return JSON.stringify(value ?? null);
  const { indent, step } = style;
  const inner = { ...style, indent: indent === undefined ? undefined : indent + step };
  const isList = Array.isArray(value);
  const parts = Object.entries(value)
    .filter(([, each]) => isList || each !== undefined)
    .map(([name, each]) => (isList ? '' : `${printName(name, style)}: `) + print(each, inner));
  const [open, close] = isList ? '[]' : '{}';
  const isFlatList = isList && value.every((each) => typeof each !== 'object');
  if (parts.length === 0 || isFlatList || (isList && indent === undefined))
    return `${open}${parts.join(', ')}${close}`;
  if (indent === undefined) return `{ ${parts.join(', ')} }`;
  return `${open}\n${parts.map((part) => inner.indent + part).join(',\n')}\n${indent}${close}`;
}

function withMemberAdded(text: string, root: Value, parent: Value, name: string, value: unknown): string {
  const last = parent.members?.at(-1);
  const closing = parent.end - 1;
  const outer = indentBefore(text, closing);
  const style = styleOf(text, root);
  const member = (indent?: string) =>
    (parent.isList ? '' : `${printName(name, style)}: `) + print(value, { ...style, indent });
  const trailing = last?.comma ? ',' : '';
  let added;
  if (outer !== undefined) {
    // On a line of its own, below any comment that belongs to the member before it.
    const indent = (last && indentBefore(text, last.label.start)) ?? outer + style.step;
    added = spliced(text, at(closing - outer.length), `${indent}${member(indent)}${trailing}\n`);
  } else if (!last && parent === root) {
    added = spliced(text, at(closing), `\n${style.step}${member(style.step)}\n`);
  } else {
    const filled = text.slice(0, closing).trimEnd().length;
    // What comes before a line's end may be a comment, which would swallow it.
    const end = /[\n\u2028\u2029]/.test(text.slice(filled, closing)) ? closing : filled;
    added = spliced(
      text,
      at(end),
      last || end < closing ? ` ${member()}${trailing}` : parent.isList ? member() : ` ${member()} `,
    );
  }
  return last && !last.comma ? spliced(added, at(last.value.end), ',') : added;
}

function withoutMember(text: string, parent: Value, member: Member): string {
  const after = (member.comma ? spliced(text, member.comma, '') : text).slice(member.value.end);
  let before = text.slice(0, member.label.start);
  // Plain JSON allows no comma after what is now the last member.
  const comma = member.comma ? undefined : parent.members?.at(-2)?.comma;
  if (comma) before = spliced(before, comma, '');
  const hadOwnLine = /^[ \t]*\n/.test(after) && /\n[ \t]*$/.test(before);
  return (
    (hadOwnLine
      ? before.replace(/\n[ \t]*$/, '')
      : before.replace(/(?<=\S) $/, (space) => (/^\s/.test(after) ? '' : space))) + after
  );
}

/** An object or a list is changed member by member, so that the comments inside it stay. */
function withReplaced(text: string, root: Value, key: Key, member: Member, value: unknown): string {
  const old: unknown = JSON5.parse(textAt(text, member.value));
  if (isDeepStrictEqual(old, value)) return text;
  const setting = (soFar: string, name: string | number, each: unknown) =>
    withValue(soFar, [...key, String(name)], each);
  if (isRecord(old) && isRecord(value)) {
    const wanted = new Map(Object.entries(value));
    const names = new Set([...wanted.keys(), ...Object.keys(old)]);
    return [...names].reduce((soFar, name) => setting(soFar, name, wanted.get(name)), text);
  }
  if (Array.isArray(old) && Array.isArray(value)) {
    const gone = old.findIndex((each, index) => !isDeepStrictEqual(each, value[index]));
    if (old.length > value.length) return withValue(setting(text, gone, undefined), key, value);
    return value.reduce<string>((soFar, each, index) => setting(soFar, index, each ?? null), text);
  }
  const keepsQuote = typeof value === 'string' && text[member.value.start] === "'";
  const style = styleOf(text, root, indentBefore(text, member.label.start));
  return spliced(
    text,
    member.value,
    keepsQuote ? JSON5.stringify(value, { quote: "'" }) : print(value, style),
  );
}

/** An undefined value removes the key. A name that is a number picks an item of a list. */
export function withValue(text: string, key: Key, value: unknown): string {
  const root = outlineOf(text);
  if (!root) {
    if (value === undefined) return text;
    return withValue(`${text}${/[^\n]$/.test(text) ? '\n' : ''}{\n}\n`, key, value);
  }
  const found = membersAlong(root, key);
  const member = found.at(-1);
  if (member && found.length === key.length) {
    if (value !== undefined) return withReplaced(text, root, key, member, value);
    const parent = found.at(-2)?.value ?? root;
    const rest = withoutMember(text, parent, member);
    // A twin that was written earlier would come into force.
    return parent.isList ? rest : withValue(rest, key, undefined);
  }
  if (value === undefined) return text;
  const [name = '', ...deeper] = key.slice(found.length);
  const nested = deeper.reduceRight<unknown>((inner, each) => ({ [each]: inner }), value);
  const parent = member?.value ?? root;
  if (parent.members && (!parent.isList || name === String(parent.members.length)))
    return withMemberAdded(text, root, parent, name, nested);
  if (member && textAt(text, parent) === 'null')
    return withReplaced(text, root, key.slice(0, found.length), member, { [name]: nested });
  const place = key.slice(0, found.length).join('.') || 'The file';
  const cause = parent.isList
    ? `is a list with no item ${name}`
    : 'holds a single value, with no settings inside it';
  throw new ApusError('invalid_input', `${place} ${cause}. Set it as a whole.`);
}

export function withKeyRenamed(text: string, key: Key, name: string): string {
  const member = membersAlong(outlineOf(text), key)[key.length - 1];
  if (!member) return text;
  const isQuoted = /['"]/.test(text.charAt(member.label.start));
  const label =
    text[member.label.start] === "'"
      ? JSON5.stringify(name, { quote: "'" })
      : printName(name, { quotesNames: isQuoted, step: '' });
  return spliced(text, member.label, label);
}
