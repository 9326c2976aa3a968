// Where each value of a JSON5 text is written. `json5` judges the text and gives its meaning; this gives only places.
import JSON5 from 'json5';

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  text: string;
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

const TOKENS =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|[{}[\]:,]|(?:[^\s{}[\]:,"'/]|\/(?![/*]))+/g;

/** All but comments and spaces. It takes a broken text too. */
export const tokensOf = (source: string): Token[] =>
  [...source.matchAll(TOKENS)].flatMap(({ 0: text, index: start }) =>
    /^\/[/*]/.test(text) ? [] : { text, start, end: start + text.length },
  );

const nameOf = ({ text }: Token) =>
  /['"\\]/.test(text) ? (Object.keys(JSON5.parse<object>(`{${text}:0}`))[0] ?? '') : text;

/** Of a text that is known to be valid. Undefined if it has only comments. */
export function outlineOf(source: string): Value | undefined {
  const tokens = tokensOf(source).reverse();
  const take = () => tokens.pop() as Token;

  function readValue(): Value {
    const first = take();
    if (first.text !== '{' && first.text !== '[') return first;
    const isList = first.text === '[';
    const members: Member[] = [];
    while (!/^[}\]]$/.test(tokens.at(-1)?.text ?? '}')) {
      const label = isList ? undefined : take();
      if (label) take();
      const value = readValue();
      const comma = tokens.at(-1)?.text === ',' ? take() : undefined;
      members.push({
        name: label ? nameOf(label) : String(members.length),
        label: label ?? value,
        value,
        comma,
      });
    }
    return { start: first.start, end: take().end, members, isList };
  }

  return tokens.length > 0 ? readValue() : undefined;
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
