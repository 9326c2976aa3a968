// The file that drives a background run, and whether it asks for anything. Looking at it writes nothing.
import { readFileSync } from 'node:fs';
import type { BackgroundRun } from '../../contract/context.ts';
import { statIfPresent } from '../../platform/files.ts';
import { decodeText, withoutNuls } from '../../platform/text.ts';
import { standardFiles } from '../../workspace/file-map.ts';
import { exists, locate } from '../../workspace/locate.ts';
import type { Workspace } from '../../workspace/workspace.ts';

// No template is this large.
const MAX_EMPTY_BYTES = 64 * 1024;

const FRONT_MATTER = /^---\n(?:(?:title|summary|description|read_when):.*\n(?:[ \t]+\S.*\n)*)+---$/my;
const COMMENT = /<!--[^]*?(?:-->|$)/g;
const HEADING = /^(#+(\s.*)?|```\w*)$/;
const BULLET = /^([-*+]|\d+[.)])\s*(\[[ xX]?\])?/;
/** What the templates of other products say outside a comment. An imported workspace may still hold them. */
const BOILERPLATE =
  /^(keep this file empty\b|this file is checked (every \d+ minutes|periodically) by your \S*\s?agent\.$|add tasks below (that|when) you want the agent\b|if this file has no tasks\b)/i;

export function holdsTasks(text: string): boolean {
  return text
    .replace(FRONT_MATTER, '')
    .replace(COMMENT, '')
    .split('\n')
    .map((line) => line.trim())
    .some(
      (line) =>
        !HEADING.test(line) && !BOILERPLATE.test(line) && /[\p{L}\p{N}]/u.test(line.replace(BULLET, '')),
    );
}

export const taskPath = (run: BackgroundRun) => standardFiles.find((file) => file.run === run)?.path ?? '';

export function hasTasks(workspace: Workspace, run: BackgroundRun): boolean {
  try {
    if (!exists(workspace, taskPath(run))) return false;
    const { real } = locate(workspace, taskPath(run));
    const stats = statIfPresent(real);
    if (!stats?.isFile()) return false;
    if (stats.size > MAX_EMPTY_BYTES) return true;
    const text = withoutNuls(decodeText(readFileSync(real)));
    return text === undefined || holdsTasks(text);
  } catch {
    // A file that cannot be read must not pass for an empty one. The run then tells the owner why.
    return true;
  }
}
