// Conversations of OpenClaw and ArgentOS: a key has one transcript after another, in a database or in files.
import { basename, join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { pace } from '../../platform/pace.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { decodeText } from '../../platform/text.ts';
import { chatOf } from '../read/chats.ts';
import { MAX_DATA_BYTES, type SourceFolder, type Tables } from '../read/folder.ts';
import { fields, parsedJson, text, timeMs, type Fields } from '../read/loose.ts';
import { eventMessages, jsonLines, liveBranch } from '../read/messages.ts';
import type { Contents, Message, SourceConversation } from '../source.ts';

const DELETED = 'You had deleted this conversation.';

interface Transcript {
  key: string;
  messages: Message[];
}

export interface Sessions {
  /** What the product notes of each key. */
  entries: Map<string, Fields>;
  /** By session id. */
  transcripts: Map<string, Transcript>;
}
export const noSessions = (): Sessions => ({ entries: new Map(), transcripts: new Map() });

/** Undefined if it is damaged. */
function unpacked(bytes: unknown, isPacked: boolean): string | undefined {
  try {
    return decodeText(
      isPacked ? zstdDecompressSync(bytes as Buffer, { maxOutputLength: MAX_DATA_BYTES }) : (bytes as Buffer),
    );
  } catch {
    return undefined;
  }
}

async function liveEvents(
  folder: SourceFolder,
  key: string,
  rows: Fields[],
  active: Fields[],
): Promise<Fields[]> {
  const events = new Map<unknown, Fields>();
  for (const row of rows) {
    const event = parsedJson(row.event_json ?? unpacked(row.event_zstd, true));
    if (isRecord(event)) events.set(row.seq, event);
    else folder.leaveOut(`Conversation ${key}`, `Its event ${text(row.seq)} is damaged. The rest is read.`);
    await pace();
  }
  if (active.length === 0) return liveBranch([...events.values()]);
  return active.map((row) => events.get(row.event_seq)).filter(isRecord);
}

/** A transcript that has lain unused is packed, rows and all, into a blob or a file. */
async function coldRows(folder: SourceFolder, agentId: string, archive: Fields) {
  const file = folder.path('agents', agentId, 'sessions', 'cold', basename(text(archive.archive_name) ?? ''));
  const written = unpacked(archive.archive_blob ?? (await folder.bytes(file)), true);
  if (written === undefined) folder.skip(file, 'This packed conversation is missing or damaged.');
  const records = await jsonLines(folder, file, written);
  const rowsOf = (kind: string) => records.filter((each) => each.kind === kind).map(({ row }) => fields(row));
  return [rowsOf('event'), rowsOf('active')] as const;
}

export async function addFromTables(folder: SourceFolder, agentId: string, tables: Tables, to: Sessions) {
  const keys = new Map<unknown, unknown>();
  for (const node of tables.rows('session_nodes')) {
    const label = node.label ?? node.display_name;
    to.entries.set(text(node.session_key) ?? '', {
      label,
      ...fields(parsedJson(node.entry_json)),
      sessionId: node.current_session_id,
    });
    keys.set(node.current_session_id, node.session_key);
  }
  for (const window of tables.rows('session_windows')) {
    const key = text(window.session_key) ?? '';
    keys.set(window.session_id, key);
    if (window.chat_type) to.entries.set(key, { chatType: window.chat_type, ...to.entries.get(key) });
  }
  const cold = new Map(tables.rows('session_transcript_cold_archives').map((row) => [row.session_id, row]));
  const stored = tables.rows('transcript_events', 'GROUP BY session_id').map((row) => row.session_id);
  // Each is asked for alone, so that a damaged page costs only its own conversation.
  for (const id of new Set([...keys.keys(), ...stored, ...cold.keys()])) {
    const key = text(keys.get(id)) ?? `earlier:${text(id)}`;
    const archive = cold.get(id);
    const [rows, active] = archive
      ? await coldRows(folder, agentId, archive)
      : [
          tables.rows('transcript_events', 'WHERE session_id = ? ORDER BY seq', id),
          tables.rows(
            'session_transcript_active_events',
            'WHERE session_id = ? ORDER BY active_position',
            id,
          ),
        ];
    if (rows.length === 0) continue;
    to.transcripts.set(text(id) ?? '', {
      key,
      messages: eventMessages(await liveEvents(folder, key, rows, active)),
    });
  }
  for (const archive of tables.rows('session_transcript_archives')) {
    const [id, key] = [text(archive.session_id) ?? '', text(archive.session_key) ?? ''];
    const written = unpacked(archive.archive_blob, archive.encoding === 'zstd');
    if (archive.reason !== 'reset' || !written) {
      folder.leaveOut(
        `Conversation ${key || id}`,
        written ? DELETED : 'This packed conversation is damaged.',
      );
    } else if (!to.transcripts.has(id)) {
      const events = await jsonLines(folder, text(archive.archive_name) ?? id, written);
      to.transcripts.set(id, { key, messages: eventMessages(liveBranch(events)) });
    }
  }
}

export async function addFromFiles(folder: SourceFolder, place: string, to: Sessions): Promise<void> {
  const keys = new Map<string, string>();
  for (const [key, written] of Object.entries(fields(await folder.json(join(place, 'sessions.json'))))) {
    const entry = fields(written);
    if (!to.entries.has(key)) to.entries.set(key, entry);
    // The path is the old computer's, and only its end still holds.
    for (const name of [entry.sessionId, text(entry.sessionFile)?.replace(/^.*[\\/]|\.jsonl$/g, '')])
      keys.set(text(name) ?? '', key);
  }
  for (const name of folder.names(place)) {
    const [, id, ending] = /^(.+)\.jsonl(|\.(?:reset|deleted)\..*)$/.exec(name) ?? [];
    const file = join(place, name);
    if (!id || id.endsWith('.trajectory')) continue;
    if (ending?.startsWith('.deleted')) folder.skip(file, DELETED);
    else if (to.transcripts.has(id)) folder.skip(file, 'The database holds the same conversation.');
    else {
      const bytes = await folder.bytes(file);
      const written =
        bytes && (unpacked(bytes, name.endsWith('.zst')) ?? folder.skip(file, 'It is damaged.'));
      const [, base = id, topic] = /^(.+)-topic-(\d+)$/.exec(id) ?? [];
      const parent = keys.get(base) ?? `earlier:${base}`;
      const key =
        keys.get(id) ?? (topic && !parent.includes(':topic:') ? `${parent}:topic:${topic}` : parent);
      to.transcripts.set(id, {
        key,
        messages: eventMessages(liveBranch(await jsonLines(folder, file, written))),
      });
    }
  }
}

export function toConversations({ entries, transcripts }: Sessions): SourceConversation[] {
  const startOf = ({ messages }: Transcript) => messages.find(({ atMs }) => atMs)?.atMs ?? 0;
  // Times may be missing or the same, and the one that was in use must come last.
  const current = new Set(
    [...entries.values()].map(({ sessionId }) => transcripts.get(text(sessionId) ?? '')),
  );
  const inOrder = [...transcripts.values()].sort(
    (one, other) => Number(current.has(one)) - Number(current.has(other)) || startOf(one) - startOf(other),
  );
  return [...Map.groupBy(inOrder, ({ key }) => key)].map(([key, windows]) => {
    const entry = entries.get(key) ?? entries.get(key.replace(/:topic:\d+$/, '')) ?? {};
    const messages = windows.flatMap((each, at): Message[] =>
      at > 0 ? [{ role: 'reset', text: '' }, ...each.messages] : each.messages,
    );
    // Nothing says any more whom a transcript that has lost its key was with. No one else can reach it by this one.
    const chat = key.startsWith('earlier:')
      ? { kind: key.includes(':topic:') ? ('group' as const) : ('own' as const), peer: key }
      : chatOf(key.replace(/^agent:[^:]*:/, entry.spawnedBy ? 'subagent:' : ''), text(entry.chatType));
    const updatedAtMs = messages.findLast(({ atMs }) => atMs)?.atMs ?? timeMs(entry.updatedAt) ?? 0;
    return { key, chat, title: text(entry.label) ?? text(entry.displayName), updatedAtMs, messages };
  });
}

/** Where the main conversation was last answered. */
export function lastChatIn({ entries }: Sessions): Contents['lastChat'] {
  const [, entry = {}] = [...entries].find(([key]) => /^agent:[^:]*:main$/.test(key)) ?? [];
  const route = { ...fields(entry.deliveryContext), ...fields(fields(entry.delivery).context) };
  const [channel, to] = [text(entry.lastChannel ?? route.channel), text(entry.lastTo ?? route.to)];
  return channel && to ? { channel, peer: to.replace(`${channel}:`, '') } : undefined;
}
