// Where each value of a JSON5 text is written. `json5` judges the text and gives its meaning; Momoa gives the places.
import { parse, type ElementNode, type MemberNode, type ValueNode } from '@humanwhocodes/momoa';
import JSON5 from 'json5';
import { isBlank } from './parse.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Value extends Span {
  /** An object's properties, or a list's items. */
  members?: Member[];
  isList?: boolean;
}

export interface Member {
  name: string;
  /** Where the name is; in a list, the item itself. */
  label: Span;
  value: Value;
  comma?: Span;
}

const WORD_AS_NAME = /\b(null|true|false)(?=(?:\s|\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*$)*:)/gm;

/** Momoa takes no `null`, `true` or `false` as a name, and ends no comment at U+2028. No stand-in moves a place. */
function treeOf(source: string) {
  const text = source.replace(WORD_AS_NAME, (word) => word.toUpperCase());
  const options = { mode: 'json5', tokens: true } as const;
  try {
    return parse(
      text.replace(/(\/\/.*)[\u2028\u2029]|\/\/.*/g, (all, ended?: string) => (ended ? `${ended}\n` : all)),
      options,
    );
  } catch {
    // What looked like a comment was inside a string.
    return parse(text, options);
  }
}

const spanOf = ({ loc }: Pick<ValueNode, 'loc'>): Span => ({ start: loc.start.offset, end: loc.end.offset });

const nameIn = (label: string) =>
  /['"\\]/.test(label) ? (Object.keys(JSON5.parse<object>(`{${label}:0}`))[0] ?? '') : label;

/** Of a text that is known to be valid. Undefined if it has only comments. */
export function outlineOf(source: string): Value | undefined {
  if (isBlank(source)) return undefined;
  const { body, tokens = [] } = treeOf(source);
  const marks = tokens.filter(({ type }) => !type.endsWith('Comment'));
  const commaAfter = new Map(
    marks.flatMap((mark, at) =>
      mark.type === 'Comma' ? [[marks[at - 1]?.loc.end.offset, spanOf(mark)]] : [],
    ),
  );

  function toMember(node: MemberNode | ElementNode, at: number): Member {
    const value = toValue(node.value);
    const comma = commaAfter.get(value.end);
    if (node.type === 'Element') return { name: String(at), label: value, value, comma };
    const label = spanOf(node.name);
    return { name: nameIn(source.slice(label.start, label.end)), label, value, comma };
  }

  function toValue(node: ValueNode): Value {
    const inner = node.type === 'Object' ? node.members : node.type === 'Array' ? node.elements : undefined;
    return { ...spanOf(node), members: inner?.map(toMember), isList: node.type === 'Array' };
  }

  return toValue(body);
}

/** The members along a key, as far as it is written. Of two with one name, the last counts. */
export function membersAlong(root: Value | undefined, key: readonly string[]): Member[] {
  const found: Member[] = [];
  for (const name of key) {
    const member = (found.at(-1)?.value ?? root)?.members?.findLast((each) => each.name === name);
    if (!member) break;
    found.push(member);
  }
  return found;
}

export const lineAt = (text: string, index: number) => text.slice(0, index).split('\n').length;
