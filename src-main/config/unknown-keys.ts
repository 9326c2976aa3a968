import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { configSchema } from './schema.ts';
import type { Key } from './syntax.ts';

export interface UnknownKey {
  key: Key;
  value: unknown;
  /** The setting that was surely meant: one spelt nearly so, or one that belongs elsewhere. */
  meant?: Key;
  message: string;
}

const folded = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');

export const isNear = (written: string, name: string) =>
  distance(folded(written), folded(name)) <= (name.length < 4 ? 1 : Math.max(2, name.length / 3));

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodUnion)
    return schema.options.find((each) => each instanceof z.ZodObject) ?? schema;
  const isWrapper =
    schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault;
  return isWrapper ? unwrapped(schema.unwrap()) : schema;
}

const shapeOf = (schema: z.core.$ZodType) =>
  schema instanceof z.ZodObject ? (schema.shape as Record<string, z.ZodType>) : undefined;

function childOf(schema: z.core.$ZodType, name: string): z.core.$ZodType | undefined {
  if (schema instanceof z.ZodRecord) return schema.valueType;
  if (schema instanceof z.ZodArray) return schema.element;
  const shape = shapeOf(schema);
  return shape && Object.hasOwn(shape, name) ? shape[name] : undefined;
}

export const schemaAt = (key: Key) =>
  key.reduce<z.core.$ZodType | undefined>(
    (schema, name) => schema && childOf(unwrapped(schema), name),
    configSchema,
  );

/** Names from earlier releases and kindred products. */
const retired = new Map([
  ['agent', 'agents.defaults'],
  ['agents.list', 'agents.entries'],
  ['mcpServers', 'mcp.servers'],
]);
const renamed = new Map([['timezone', 'userTimezone']]);

/** The sections whose settings people put a level too high or too low. */
const HOMES = [[], ['agents', 'defaults'], ['models'], ['channels'], ['gateway']];
const isAgent = (parent: Key) => /^agents\.(defaults|entries\.[^.]+)$/.test(parent.join('.'));

/** `"a.b": 1` is no way to write `a: { b: 1 }`, though `config set` takes its keys so. */
function meantByDotted(parent: Key, [name, ...rest]: string[]): Key | undefined {
  const schema = schemaAt(parent);
  if (!schema || name === undefined) return schema && parent;
  const own = [...parent, name];
  const meant = schemaAt(own) ? own : meantBy(parent, name, Object.keys(shapeOf(unwrapped(schema)) ?? {}));
  return meant && meantByDotted(meant, rest);
}

function meantBy(parent: Key, written: string, siblings: string[]): Key | undefined {
  if (written.includes('.')) return meantByDotted(parent, written.split('.'));
  const old = retired.get([...parent, written].join('.'));
  if (old) return old.split('.');
  const name = renamed.get(written) ?? written;
  const nearest = siblings.find((each) => folded(each) === folded(name)) ?? closest(name, siblings);
  if (nearest && isNear(name, nearest)) return [...parent, nearest];
  const mayBeAstray = parent.length === 0 || isAgent(parent) || /^(agents|tools)$/.test(parent.join('.'));
  const homes = isAgent(parent) ? [...HOMES, [...parent, 'sandbox']] : HOMES;
  const home = mayBeAstray ? homes.find((each) => schemaAt([...each, name])) : undefined;
  return home && [...home, name];
}

/** `parent` is the place of `written` in the config. */
export function unknownKeys(written: unknown, parent: Key = []): UnknownKey[] {
  const schema = typeof written === 'object' && written ? schemaAt(parent) : undefined;
  if (!schema) return [];
  const shape = shapeOf(unwrapped(schema));
  return Object.entries(written as object).flatMap(([name, value]: [string, unknown]) => {
    const key = [...parent, name];
    if (!shape || Object.hasOwn(shape, name)) return unknownKeys(value, key);
    const meant = meantBy(parent, name, Object.keys(shape));
    const isBeside = meant?.slice(0, -1).join() === parent.join();
    if (meant && name.includes('.')) {
      const nested = meant.reduceRight((inner, each) => `{ ${each}: ${inner} }`, '…');
      return [
        { key, value, meant, message: `"${name}" is not a setting. In the file it is written ${nested}.` },
      ];
    }
    const hint = meant ? ` Did you mean "${isBeside ? meant.at(-1) : meant.join('.')}"?` : '';
    return [{ key, value, meant, message: `${key.join('.')} is not a setting.${hint}` }];
  });
}
