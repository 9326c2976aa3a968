// Help while apus.json is typed: its mistakes, and what may stand at the cursor. The text may be broken.
import type * as z from 'zod';
import type { ConfigChoice, ConfigHelp, ConfigRemark } from '../contract/settings.ts';
import { configJsonSchema } from './json-schema.ts';
import { tokensOf } from './masked-text.ts';
import { lineAt, membersAlong, outlineOf, type Span } from './outline.ts';
import { parseConfig } from './parse.ts';
import { unknownKeys } from './unknown-keys.ts';

type Schema = z.core.JSONSchema.JSONSchema;
type Token = Span & { text: string };

export function remarksOn(text: string): ConfigRemark[] {
  const parsed = parseConfig(text);
  const problems = 'problems' in parsed ? parsed.problems : [];
  const [first] = problems;
  if (first && !first.key) {
    const line = Math.min(first.line ?? 1, lineAt(text, text.trimEnd().length));
    return [{ severity: 'error', message: first.message.replace(/^line \d+/, 'this'), line }];
  }
  const outline = outlineOf(text);
  function remark(severity: ConfigRemark['severity'], message: string, key: readonly string[] = []) {
    const member = membersAlong(outline, key).at(-1);
    const isWord = severity === 'error' && !member?.value.members;
    const { start = 0, end = 1 } = (isWord ? member?.value : member?.label) ?? {};
    return { severity, message, line: lineAt(text, start), span: { start, end } };
  }
  return [
    ...problems.map(({ message, key }) => remark('error', message, key)),
    ...unknownKeys(parsed.written).map(({ message, key }) => remark('warning', message, key)),
  ];
}

const formsOf = (schema: Schema): Schema[] => [
  schema,
  ...[schema.anyOf ?? [], schema.oneOf ?? []].flat().flatMap(formsOf),
];
const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && !!value && !Array.isArray(value);

function schemasAt(key: string[]): Schema[] {
  return key.reduce(
    (schemas, name) =>
      schemas
        .map(({ properties = {}, additionalProperties, items }) =>
          Object.hasOwn(properties, name) ? properties[name] : (additionalProperties ?? items),
        )
        .filter(isSchema)
        .flatMap(formsOf),
    [configJsonSchema()],
  );
}

const isSign = ({ text }: Token) => /^[{}[\]:,]$/.test(text);
const bare = ({ text }: Token) => text.replace(/^["']|["']$/g, '');

/** An object or list that is open. `name` is that of the member being written. */
interface Frame {
  isList: boolean;
  name: string;
  awaitsValue: boolean;
  written: Set<string>;
}

/** The frames around an offset. `written` also gets the names that follow it. */
function framesAt(tokens: Token[], offset: number): Frame[] {
  const open: Frame[] = [];
  let found: Frame[] | undefined;
  const copy = () => open.map((frame) => ({ ...frame }));
  tokens.forEach((token, at) => {
    if (token.start >= offset) found ??= copy();
    const { text } = token;
    const frame = open.at(-1);
    if (text === '{' || text === '[')
      open.push({ isList: text === '[', name: '', awaitsValue: text === '[', written: new Set() });
    else if (text === '}' || text === ']') {
      open.pop();
      const outer = open.at(-1);
      if (outer) outer.awaitsValue = outer.isList;
    } else if (!frame || frame.isList) return;
    else if (tokens[at + 1]?.text === ':') frame.written.add((frame.name = bare(token)));
    else frame.awaitsValue = text === ':';
  });
  return found ?? copy();
}

const escaped = (text: string) => text.replace(/[$}\\]/g, '\\$&');

function nameChoices(
  schemas: Schema[],
  written: Set<string>,
  quote: string,
  hasValue: boolean,
): ConfigChoice[] {
  const shapes: Record<string, string | undefined> = { object: '{$0}', array: '[$0]', string: '"$0"' };
  return schemas
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .flatMap(([name, schema]) => {
      if (written.has(name) || !isSchema(schema)) return [];
      const mark = quote || (/^[A-Za-z_$][\w$]*$/.test(name) ? '' : '"');
      const value = hasValue ? '' : `: ${shapes[String(schema.type)] ?? '$0'},`;
      return { label: name, snippet: escaped(mark + name + mark) + value, description: schema.description };
    });
}

const valueChoices = (schemas: Schema[]): ConfigChoice[] =>
  schemas
    .flatMap((schema) => schema.enum ?? (schema.type === 'boolean' ? [true, false] : (schema.const ?? [])))
    .map((value) => ({ label: String(value), snippet: escaped(JSON.stringify(value)) }));

export function helpAt(text: string, offset: number): ConfigHelp {
  const tokens = tokensOf(text).map((token) => ({ ...token, end: token.start + token.text.length }));
  const word = tokens.find((token) => !isSign(token) && token.start <= offset && offset <= token.end);
  const start = word?.start ?? offset;
  // A text that is not closed yet runs to the end of its line, which is not all its own.
  const end = word && /^(?:[^"']|(["']).*\1$)/.test(word.text) ? word.end : offset;
  const gap = text.slice(tokens.findLast((token) => token.end <= start)?.end ?? 0, start);
  const isInComment = gap.replace(/\/\/.*\n|\/\*[^]*?\*\//g, '').trim() !== '';
  const frames = framesAt(tokens, start);
  const frame = frames.at(-1);
  if (!frame || isInComment) return { start, end, choices: [] };

  const parent = frames.slice(0, -1).map(({ name }) => name);
  const hasValue = !!word && tokens[tokens.indexOf(word) + 1]?.text === ':';
  const isValue = frame.awaitsValue && !hasValue;
  const key = [...parent, isValue ? frame.name : word ? bare(word) : ''];
  const schemas = schemasAt(key);
  const quote = /^["']/.exec(word?.text ?? '')?.[0] ?? '';
  if (word) frame.written.delete(hasValue ? bare(word) : '');
  const choices = isValue
    ? valueChoices(schemas)
    : nameChoices(schemasAt(parent), frame.written, quote, hasValue);
  const description = word && schemas.find((schema) => schema.description)?.description;
  return {
    start,
    end,
    choices: choices.map((choice) => ({ ...choice, filter: quote + choice.label })),
    about: description ? { key: key.filter(Boolean).join('.'), description } : undefined,
  };
}
