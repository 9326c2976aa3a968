// Changes to the text of cron/jobs.json. All that they are not about keeps its bytes.
import { JsonObjectNode, JsonParser, type JsonValueNode } from '@croct/json5-parser';
import { isBlank } from '../../config/parse.ts';
import { ApusError } from '../../contract/error.ts';
import { MAX_JOBS, type JobDefinition } from '../../contract/jobs.ts';
import { entryOf, listNode, readJobs, type JobsFile } from './file.ts';

const laidOut = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export function readForEditing(text: string): JobsFile {
  const file = readJobs(text);
  if (file.isBroken)
    throw new ApusError('invalid_input', `${file.problems[0]?.message} Mend it first; it was left as it is.`);
  return file;
}

/** The text before, of and after a node. The parser counts characters, not code units. */
function around(text: string, { location }: JsonValueNode): [string, string, string] {
  const characters = [...text];
  const part = (from: number, to?: number) => characters.slice(from, to).join('');
  const [start, end] = [location.start.index, location.end.index];
  return [part(0, start), part(start, end), part(end)];
}

/** Its data, if it is laid out just as Apus would lay it out, so that the slow parser is not needed. */
function plainData(text: string): { jobs?: unknown[] } | undefined {
  try {
    const data = JSON.parse(text) as object;
    return laidOut(data) === text ? data : undefined;
  } catch {
    return undefined;
  }
}

const GAP = String.raw`(?:\s|//.*\n|/\*(?:(?!\*/)[^])*\*/)*`;
const COMMA = new RegExp(`^(${GAP}),`);

function withEntries(text: string, entries: unknown[]): string {
  if (isBlank(text))
    return `${text}${/[^\n]$/.test(text) ? '\n' : ''}${laidOut({ version: 1, jobs: entries })}`;
  const data = plainData(text);
  if (data) return laidOut({ ...data, jobs: [...(data.jobs ?? []), ...entries] });
  const root = JsonParser.parse(text, JsonObjectNode);
  if (!root.has('jobs')) {
    root.set('jobs', []);
    return withEntries(root.toString(), entries);
  }
  const list = listNode(text);
  const last = list.elements.at(-1);
  const [before, whole, after] = around(text, list);
  const [head, body, rest] = last ? around(text, last) : [before, '[', whole.slice(1) + after];
  const indent = /\n([ \t]+)$/.exec(head)?.[1] ?? '    ';
  const added = entries.map((entry) => `\n${JSON.stringify(entry, null, 2)}`.replaceAll('\n', `\n${indent}`));
  // A comment after the last job stays with that job.
  const tail = rest.slice(0, -after.length - 1).replace(COMMA, '$1');
  const closing = /\n[ \t]*$/.exec(tail)?.[0] ?? '\n  ';
  return `${head}${body}${last ? ',' : ''}${tail.trimEnd()}${added.join(',')}${closing}]${after}`;
}

/** Adds those of the jobs whose ids it does not hold yet. `text` is undefined if there is no file. */
export function withJobs(text = '', jobs: JobDefinition[]): string {
  const file = readForEditing(text);
  const ids = new Set([...file.jobs.map(({ job }) => job.id), ...file.problems.map(({ id }) => id)]);
  const added = jobs.filter(({ id }) => !ids.has(id) && ids.add(id));
  if (file.jobs.length + file.problems.length + added.length > MAX_JOBS)
    throw new ApusError('too_large', `An agent can have at most ${MAX_JOBS} jobs. Remove some first.`);
  return added.length > 0 ? withEntries(text, added.map(entryOf)) : text;
}
