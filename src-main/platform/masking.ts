// Puts a mark in the place of each key that this process knows or recognises.
import { findKeyShapes, joinShapes, type KeyShape } from './secret-shapes.ts';
import { sha256 } from './text.ts';

type Finder = (text: string) => KeyShape[];

const known = new Set<string>();
const finders = new Map<string, Finder | undefined>();

export const knowKeys = (values: Iterable<string>) => [...values].forEach((value) => known.add(value));

/** For a key whose value this process may not have, such as one in a locked keychain. */
export function knowKeyBy(id: string, find: Finder): void {
  if (finders.has(id)) return;
  // To look for a value is much quicker.
  finders.set(
    id,
    [...known].some((value) => find(value).some(({ start, end }) => end - start === value.length))
      ? undefined
      : find,
  );
}

/** Changes whenever masking may give another result, for those who keep its results. */
export const maskingVersion = () => known.size + finders.size;
export const startsKnownKey = (text: string) => [...known].some((value) => value.startsWith(text));

/** The four digits tell one file's keys apart, and are too few to confirm a guess with. */
export const maskOf = (value: string) => `[hidden key ${sha256(value).slice(0, 4)}]`;
export const MASKS = /\[hidden key [0-9a-f]{4}\]/g;

export function findKeys(text: string): KeyShape[] {
  // The token of a link to a shared file is part of its address, which the agent must be able to open.
  const found = findKeyShapes(text).filter(
    ({ kind, start }) =>
      kind !== 'key or token' || !/[?&]token=$/.test(text.slice(Math.max(0, start - 7), start)),
  );
  for (const value of known) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      found.push({ start, end: start + value.length, kind: 'key' });
  }
  return joinShapes(found.concat(...finders.values().map((find) => find?.(text) ?? [])));
}

/** Gives the text from `from` on. What comes before that only helps to recognise a key. */
export function maskKeys(text: string, from = 0): string {
  let masked = '';
  for (const { start, end } of findKeys(text)) {
    if (end <= from) continue;
    masked += text.slice(from, start) + maskOf(text.slice(start, end));
    from = end;
  }
  return masked + text.slice(from);
}

/** For a text that is about to be cut up by lines, after which a key of several would not be recognised. */
export function maskKeepingLines(text: string): string {
  let [masked, from] = ['', 0];
  for (const { start, end } of findKeys(text)) {
    const key = text.slice(start, end);
    masked += text.slice(from, start) + maskOf(key) + key.replace(/[^\n]/g, '');
    from = end;
  }
  return masked + text.slice(from);
}

/** A copy of a JSON value with each text changed. `name` is that of the field which holds the text. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, name: string) => string,
  name = '',
): Value {
  if (typeof value === 'string') return change(value, name) as Value;
  if (Array.isArray(value)) return value.map((each: unknown) => mapTexts(each, change, name)) as Value;
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, mapTexts(each, change, key)]),
  ) as Value;
}

/** A field's name counts, since a value may be known for a key only by being called "password". */
export const maskFields = <Value>(value: Value): Value =>
  mapTexts(value, (text, name) => maskKeys(`${name}: ${text}`, name.length + 2));
