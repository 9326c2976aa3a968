// Transcripts in the two searches. The memory index takes what the owner and the agent said to each other. The
// chat's own search reads every conversation, tool calls included, and matches words as plain substrings.
import type { SearchHit } from '../contract/chat.ts';
import type { Index } from '../memory/search/refresh.ts';
import type { Search as MemorySearch } from '../memory/search/search.ts';
import { folded } from '../memory/search/terms.ts';
import { localTime } from '../platform/clock.ts';
import { pace } from '../platform/pace.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { readKey } from './conversation-key.ts';
import type { StoredTurn } from './transcript.ts';

const TURNS_AT_ONCE = 50;
const EXCERPT_CHARS = 160;

/** Tool calls are left out: they hold pages from outside, and old copies of notes that have since been corrected. */
export const indexOf = (workspace: Workspace, database: Database): Index => ({
  workspace,
  database,
  readTurn(conversation, body) {
    if (readKey(conversation).audience !== 'main') return undefined;
    const { at, text, attachments = [], steps } = JSON.parse(body) as StoredTurn;
    if (text.trim() === '/new') return undefined;
    const reply = steps.flat().flatMap((part) => (part.type === 'text' && part.text.trim() ? part.text : []));
    const said = [
      [`Owner: ${text}`, ...attachments.map(({ name }) => name)].join(' '),
      ...reply.map((each) => `Agent: ${each}`),
    ];
    return {
      text: said.join('\n'),
      day: localTime(new Date(at), workspace.agent.settings.userTimezone).date,
    };
  },
});

/** Nothing of search by meaning is loaded unless it is switched on. */
export function meaningIfOn(
  { workspace, database }: Index,
  secrets: Pick<Secrets, 'find'>,
): MemorySearch['fuse'] {
  if (!workspace.config.memory.meaning.enabled) return undefined;
  return async (query, hits) =>
    (await import('./meaning.ts')).withMeaning({ workspace, database, secrets }, query, hits);
}

function valuesIn(input: unknown): string[] {
  if (input instanceof Object) return Object.values(input).flatMap(valuesIn);
  return typeof input === 'string' || typeof input === 'number' ? [String(input)] : [];
}

function textOf({ text, attachments = [], steps }: StoredTurn): string {
  const said = steps.flat().flatMap((part) => (part.type === 'text' ? part.text : []));
  // Last, so that an excerpt shows what was said where it can.
  const done = steps
    .flat()
    .flatMap((part) =>
      part.type === 'tool' && part.name !== 'memory_search'
        ? [part.name, ...valuesIn(part.input), part.output].join(' ')
        : [],
    );
  return [text, ...attachments.map(({ name }) => name), ...said, ...done].join('\n');
}

function excerpt(text: string, foldedAt: number): string {
  let at = 0;
  for (let passed = 0; at < text.length && (passed += folded(text.slice(at, at + 16)).length) <= foldedAt;)
    at += 16;
  const start = Math.max(0, at - EXCERPT_CHARS / 5);
  const shown = text
    .slice(start, start + EXCERPT_CHARS)
    .replace(/\s+/g, ' ')
    .toWellFormed();
  return `${start > 0 ? '…' : ''}${shown}${start + EXCERPT_CHARS < text.length ? '…' : ''}`;
}

export interface Search {
  query: string;
  limit: number;
  sessionKey?: string;
}

type Row = { sessionKey: string; title: string; body: string };

/** The turns that hold every word, newest first. */
export async function searchTurns(database: Database, search: Search): Promise<SearchHit[]> {
  const { query, limit, sessionKey = null } = search;
  const words = folded(query)
    .split(/\s+/)
    .map((word) => word.replace(/^["'“(]+|["'”),.?!。？]+$/g, '') || word)
    .filter(Boolean);
  const longest = words.reduce((one, other) => (other.length > one.length ? other : one), '');
  const hits: SearchHit[] = [];
  // In a body that is all ASCII, folding changes only the case, so SQLite can rule most turns out unparsed.
  const pattern = `%${/[a-z\d]+/.exec(longest)?.[0] ?? ''}%`;
  const within = sessionKey ? 'conversation = @sessionKey AND' : '';
  for (let before = Number.MAX_SAFE_INTEGER; words.length > 0 && hits.length < limit; await pace()) {
    const { oldest } = database.get(
      `SELECT min(position) AS oldest FROM
         (SELECT position FROM turns WHERE ${within} position < @before ORDER BY position DESC LIMIT ${TURNS_AT_ONCE})`,
      { before, sessionKey },
    ) as { oldest: number | null };
    if (oldest === null) break;
    const rows = database.all<Row>(
      `SELECT key AS sessionKey, title, body FROM turns CROSS JOIN conversations ON key = conversation
       WHERE ${within} position >= @oldest AND position < @before
         AND (body LIKE @pattern OR length(body) != octet_length(body))
       ORDER BY position DESC`,
      { oldest, before, sessionKey, pattern },
    );
    before = oldest;
    for (const { body, ...conversation } of rows) {
      const turn = JSON.parse(body) as StoredTurn;
      const text = textOf(turn);
      const plain = folded(text);
      if (words.every((word) => plain.includes(word)))
        hits.push({
          ...conversation,
          turnId: turn.id,
          at: turn.at,
          text: excerpt(text, plain.indexOf(longest)),
        });
    }
  }
  return hits.slice(0, limit);
}
