// What `memory_search` shows the model.
import { screened } from '../context/for-tools.ts';
import { describeIssue } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import { memoryQuery } from '../contract/memory.ts';
import { readFile } from '../memory/search/files.ts';
import { searchMemory, type Found } from '../memory/search/search.ts';
import { snippetOf } from '../memory/search/snippet.ts';
import { localTime } from '../platform/clock.ts';
import type { Database } from '../platform/sqlite.ts';
import { locateIfAllowed } from '../workspace/locate-if-allowed.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { indexOf, meaningIfOn } from './search.ts';
import type { ToolScope } from './tools/tool.ts';
import { untrusted } from './tools/untrusted.ts';
import type { StoredTurn } from './transcript.ts';

const RESULTS = 8;
const SNIPPET_CHARS = 500;

/** The passage's lines as `read` would show them. The scan judges the whole file, so the file is read again. */
function screenedLines(workspace: Workspace, { passage: { path, line }, lines }: Found): string[] {
  if (!path) return lines;
  const location = locateIfAllowed(workspace, path);
  const text = location && readFile(location);
  if (!location || text === undefined) return [];
  const [before, after] = [text, screened(workspace, location.real, text)].map((each) => each.split('\n'));
  return lines.map((each, at) => {
    const shown = after?.[line - 1 + at];
    return shown === before?.[line - 1 + at] ? each : (shown ?? '');
  });
}

export async function recall(
  asked: string,
  { database, turn, scope }: { database: Database; turn: StoredTurn; scope: ToolScope },
): Promise<string> {
  const { workspace, audience, secrets } = scope;
  const query = memoryQuery.safeParse(asked);
  if (!query.success) throw new ApusError('invalid_input', `Not searched: ${describeIssue(query.error)}.`);
  const index = indexOf(workspace, database);
  const { found, sought, note } = await searchMemory(index, {
    query: query.data,
    limit: RESULTS,
    filesOnly: audience !== 'main',
    // This turn is in the model's context already, unless it had to be shortened.
    exceptTurnId: turn.warning ? undefined : turn.id,
    fuse: meaningIfOn(index, secrets),
  });
  const shown = new Set<string>();
  const results = found.flatMap((each) => {
    const { passage, offset } = each;
    // An answer often stands in the line next to the one that matches.
    const lines = screenedLines(workspace, each).flatMap((line, at) => {
      const place = `${passage.id}:${at}`;
      if (Math.abs(at - offset) > 1 || !line.trim() || shown.has(place)) return [];
      shown.add(place);
      return snippetOf(line, sought, SNIPPET_CHARS).text;
    });
    if (lines.length === 0) return [];
    const text = lines.join('\n');
    if (!each.turn) return `[${passage.path}:${passage.line + offset}]\n${text}`;
    const { date, time } = localTime(new Date(each.turn.at), workspace.agent.settings.userTimezone);
    return `[conversation ${JSON.stringify(each.turn.sessionKey)}, ${date} ${time}]\n${each.turn.untrusted ? untrusted(scope, text) : text}`;
  });
  return [results.join('\n\n') || 'Nothing found. Try other words.', ...(note ? [`[${note}]`] : [])].join(
    '\n\n',
  );
}
