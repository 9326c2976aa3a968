// SKILL.md in the Agent Skills format, read as people really write it.
import { load, YAMLException } from 'js-yaml';
import JSON5 from 'json5';
import * as z from 'zod';
import { isRecord } from '../platform/plain-data.ts';

const MAX_DESCRIPTION_CHARS = 1024;

const names = z
  .union([z.string(), z.array(z.string())])
  .nullish()
  .transform((given) => [given ?? []].flat());
const gates = z.object({
  os: names,
  always: z.boolean().default(false),
  requires: z
    .preprocess((given) => given ?? {}, z.object({ bins: names, anyBins: names, env: names, config: names }))
    .prefault({}),
  primaryEnv: z.string().optional(),
});
export type Gates = z.infer<typeof gates>;

export interface SkillHeader {
  name: string;
  description: string;
  gates: Gates;
  /** The author has asked that the model not pick it by itself. */
  isManual: boolean;
}

export interface SkillFault {
  name: string;
  problem: string;
  line: number;
}

class Fault extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

/**
 * `description: Use for: #general` is not YAML for that text, but it is plain what was meant. So each value at
 * the top that is not quoted or a block is taken as text, and the lines keep their numbers.
 */
const withTextQuoted = (yaml: string) =>
  yaml.replace(
    /^(?!metadata:)([\w-]+):[ \t]*(?![>|][+-]?\d?[ \t]*(?:#.*)?$)(\S.*(?:\n[ \t]+\S.*)*)/gim,
    (whole, key: string, text: string) => {
      if (/^("([^"\\]|\\[^])*"|'([^']|'')*')\s*(#.*)?$/.test(text) || text.startsWith('#')) return whole;
      const meant = /^description$/i.test(key) ? text : text.replace(/\s#.*/g, '');
      return `${key}: ${JSON.stringify(meant)}${text.replace(/[^\n]/g, '')}`;
    },
  );

function parseYaml(yaml: string): unknown {
  if (yaml.split('\n').every((line) => /^\s*(#|$)/.test(line))) return {};
  try {
    return load(withTextQuoted(yaml));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new Fault(`its header cannot be read (${error.reason})`, (error.mark?.line ?? 0) + 2);
  }
}

function parseGates(metadata: unknown, line: number): Gates {
  // The format allows only text under `metadata`, so some authors write JSON in it.
  const opened = (value: unknown): unknown => {
    try {
      return typeof value === 'string' && value.trim().startsWith('{') ? JSON5.parse(value) : value;
    } catch {
      throw new Fault('its metadata cannot be read', line);
    }
  };
  const all = opened(metadata);
  const checked = gates.safeParse(
    (isRecord(all) && opened(all.apus ?? all.openclaw ?? all.clawdbot ?? all.argent ?? all.flowly)) || {},
  );
  if (checked.success) return checked.data;
  throw new Fault(
    `${checked.error.issues[0]?.path.join('.') || 'a value'} in its metadata has the wrong form`,
    line,
  );
}

function parse(text: string, folderName: string): SkillHeader {
  // Text that is copied from a web page has no-break spaces, which YAML does not take for spaces.
  const lines = text.replaceAll('\u00a0', ' ').split('\n');
  const start = lines.findIndex((line) => !/^(<!--.*-->)?$/.test(line.trim()));
  const hasFrontMatter = lines[start]?.trim() === '---';
  const end = hasFrontMatter
    ? lines.findIndex((line, at) => at > start && /^(---|\.\.\.)\s*$/.test(line))
    : -1;
  if (hasFrontMatter && end < 0) throw new Fault('its header has no closing "---"', start + 1);
  const written = hasFrontMatter
    ? parseYaml('\n'.repeat(start) + lines.slice(start + 1, end).join('\n'))
    : {};
  if (!isRecord(written)) throw new Fault('its header is not a list of "key: value" lines', start + 2);

  const fields = new Map(Object.entries(written).map(([key, value]) => [key.toLowerCase(), value]));
  const lineOf = (key: string) => lines.findIndex((line) => line.toLowerCase().startsWith(key)) + 1 || 1;
  const textOf = (key: string) => {
    const value = fields.get(key) ?? '';
    if (typeof value === 'object')
      throw new Fault(`its ${key} is not plain text; put it in quotes`, lineOf(key));
    return `${value as string}`.replace(/\s+/g, ' ').trim();
  };
  const name = textOf('name') || folderName;
  if (!/^[\p{L}\p{N}_][\p{L}\p{M}\p{N} ._:+&'()-]{0,63}$/u.test(name)) {
    throw new Fault('its name must be at most 64 letters, digits and hyphens', lineOf('name'));
  }
  const body = lines.slice(end + 1).filter((line) => line.trim());
  const opening = body.find((line) => !line.startsWith('#')) ?? body[0]?.replace(/^#+/, '');
  const description = textOf('description') || opening?.trim();
  if (!description) throw new Fault('it has no description and no text', 1);
  return {
    name,
    description: description.slice(0, MAX_DESCRIPTION_CHARS).toWellFormed(),
    gates: parseGates(fields.get('metadata'), lineOf('metadata')),
    isManual: /^(true|yes)$/i.test(textOf('disable-model-invocation')),
  };
}

/** With no name, the folder's is used; with no description, the first line of text. */
export function parseSkill(text: string, folderName: string): SkillHeader | SkillFault {
  try {
    return parse(text, folderName);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { name: folderName, problem: error.message, line: error.line };
  }
}
