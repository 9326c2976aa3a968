import JSON5 from 'json5';
import * as z from 'zod';
import { describeIssue } from '../contract/common.ts';
import { tighten } from './safety.ts';
import { configSchema, type Config } from './schema.ts';

export interface ConfigProblem {
  message: string;
  /** A syntax error has a line; a wrong value has a key. */
  line?: number;
  key?: string[];
}

export type ParsedConfig =
  | { config: Config; written: unknown }
  | { problem: ConfigProblem; problems: ConfigProblem[]; written?: unknown };

/** A file that is empty, or only comments, sets nothing. */
export const isBlank = (text: string) => text.replace(/\/\/.*|\/\*[^]*?\*\//g, '').trim() === '';

export function parseConfig(text: string): ParsedConfig {
  let written: unknown;
  try {
    written = isBlank(text) ? {} : JSON5.parse(text);
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber: number };
    const cause = message.replace(/^JSON5: | at \d+:\d+$/g, '');
    const problem = { message: `line ${lineNumber} cannot be read (${cause})`, line: lineNumber };
    return { problem, problems: [problem] };
  }
  const checked = configSchema.safeParse(written);
  if (checked.success) return { config: tighten(checked.data, written), written };
  const problems = checked.error.issues.map((issue) => ({
    message: describeIssue(new z.ZodError([issue])),
    key: issue.path.map(String),
  }));
  return { problem: problems[0] as ConfigProblem, problems, written };
}

export function problemsOf(text: string): ConfigProblem[] {
  const parsed = parseConfig(text);
  return 'problems' in parsed ? parsed.problems : [];
}
