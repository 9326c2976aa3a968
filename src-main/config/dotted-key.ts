// A key as it is typed: `gateway.port`, `skills.load.extraDirs[0]`, `models.providers."llama.cpp".baseUrl`.
import { dig } from '../platform/plain-data.ts';
import { parseConfig } from './parse.ts';
import { readConfigFile } from './store.ts';
import type { Key } from './syntax.ts';
import { schemaAt } from './unknown-keys.ts';

/** A name with a dot in it needs no quotes once the config `file` has it. */
export function namesOf(typed: string, file: string): Key {
  const { written } = parseConfig(readConfigFile(file).text);
  const pieces = [...typed.matchAll(/"([^"]*)"|'([^']*)'|[^.[\]]+/g)].map(
    ([whole, double, single]) => double ?? single ?? whole,
  );
  const key: string[] = [];
  while (pieces.length > 0) {
    const place = (last: number) => [...key, pieces.slice(0, last + 1).join('.')];
    const last = pieces.findLastIndex(
      (_, at) => schemaAt(place(at)) && dig(written, place(at)) !== undefined,
    );
    key.push(pieces.splice(0, Math.max(last, 0) + 1).join('.'));
  }
  return key.length > 0 ? key : [typed];
}
