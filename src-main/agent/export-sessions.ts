// Conversations as one text, made a page at a time.
import { turnAsMarkdown } from '../contract/chat-words.ts';
import type { Session, Turn } from '../contract/chat.ts';
import { ApusError } from '../contract/error.ts';
import { pace } from '../platform/pace.ts';
import { pagesOf, type Conversations } from './read-session.ts';
import { findSession, listSessions } from './sessions.ts';

/** Just under the longest text that Node can hold. */
const MAX_EXPORT_CHARS = 500_000_000;

/** Adding to a long text does not copy it, as joining the pages would. */
async function turnsAs(conversations: Conversations, key: string, write: (turn: Turn) => string, gap = '') {
  let text = '';
  for await (const { turns } of pagesOf(conversations, key, { limit: Infinity }))
    text = turns.map(write).join(gap) + (text && gap + text);
  return text;
}

async function asMarkdown(conversations: Conversations, { key, title }: Session): Promise<string> {
  const turns = await turnsAs(conversations, key, (turn) => ['', ...turnAsMarkdown(turn)].join('\n\n'));
  return `# ${title}${turns}\n`;
}

/** JSON on a new line, so many levels in. */
const laidOut = (value: object, depth: number) =>
  `\n${JSON.stringify(value, null, 2)}`.replaceAll('\n', `\n${'  '.repeat(depth)}`);

/** The parts before and after the items of an object's last member, which is a list. */
function around(holder: object, depth: number, isEmpty: boolean): [string, string] {
  const text = laidOut(holder, depth);
  const end = text.lastIndexOf(']');
  return [text.slice(0, end), (isEmpty ? '' : `\n${'  '.repeat(depth + 1)}`) + text.slice(end)];
}

async function asJson(conversations: Conversations, session: Session, depth: number): Promise<string> {
  const turns = await turnsAs(conversations, session.key, (turn) => laidOut(turn, depth + 2), ',');
  const [start, end] = around({ ...session, turns: [] }, depth, !turns);
  return (depth > 0 ? start : start.trimStart()) + turns + end;
}

/** With no key, all of them. */
export async function exportSessions(
  conversations: Conversations,
  format: 'markdown' | 'json',
  key?: string,
) {
  const { database } = conversations;
  const isJson = format === 'json';
  const sessions = key ? [findSession(database, key)] : await listSessions(database, { withSubagents: true });
  let text = '';
  for (const session of sessions) {
    const one = await (isJson
      ? asJson(conversations, session, key ? 0 : 2)
      : asMarkdown(conversations, session));
    if (text.length + one.length > MAX_EXPORT_CHARS)
      throw new ApusError(
        'too_large',
        'The conversations are too long for one export. Export them one at a time.',
      );
    text += text ? (isJson ? ',' : '\n') + one : one;
    await pace();
  }
  if (!isJson) return text;
  const [start, end] = key ? ['', ''] : around({ sessions: [] }, 0, !text);
  return `${start.trimStart()}${text}${end}\n`;
}
