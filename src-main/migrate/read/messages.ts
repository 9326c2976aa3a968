// Messages as the four products store them: in OpenAI's shape, in blocks, or as a tree of events.
import { pace } from '../../platform/pace.ts';
import { isRecord } from '../../platform/plain-data.ts';
import type { Message } from '../source.ts';
import type { SourceFolder } from './folder.ts';
import { fields, list, parsedJson, text, timeMs, type Fields } from './loose.ts';

/** One damaged line costs only itself. */
export async function jsonLines(folder: SourceFolder, name: string, written = ''): Promise<Fields[]> {
  const records: Fields[] = [];
  const damaged: number[] = [];
  for (const [at, line] of written.split('\n').entries()) {
    const record = parsedJson(line.replace(/^\0+/, ''));
    if (isRecord(record)) records.push(record);
    else if (line.trim()) damaged.push(at + 1);
    if (at % 200 === 0) await pace();
  }
  const some = `${damaged.slice(0, 10).join(', ')}${damaged.length > 10 ? ` and ${damaged.length - 10} more` : ''}`;
  if (damaged.length > 0)
    folder.skip(
      name,
      `${damaged.length > 1 ? `Lines ${some} are` : `Line ${some} is`} damaged. The rest is read.`,
    );
  return records;
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return text(content) ?? '';
  const said = list(content).flatMap((block) => {
    const { type, text: words } = fields(block);
    const media = /image|audio|video|file|document/.exec(text(type) ?? '');
    return media ? `[${media[0]} not imported]` : (text(words) ?? text(block) ?? []);
  });
  return said.join('\n');
}

function callOf(written: unknown) {
  const call = { ...fields(written), ...fields(fields(written).function) };
  const input = call.arguments ?? call.input;
  return {
    id: text(call.id) ?? '',
    name: text(call.name) ?? 'tool',
    input: parsedJson(input) ?? input ?? {},
  };
}

/** A system prompt, or anything else that nobody said, gives none. */
export function toMessage(written: unknown, time?: unknown): Message[] {
  const message = fields(written);
  const common = { text: textOf(message.content), atMs: timeMs(message.timestamp) ?? timeMs(time) };
  if (message.role === 'user') return [{ role: 'user', ...common }];
  if (message.role === 'tool' || message.role === 'toolResult') {
    const callId = text(message.toolCallId ?? message.tool_call_id);
    return [{ role: 'tool', ...common, callId, isError: message.isError === true }];
  }
  if (message.role !== 'assistant') return [];
  const blocks = list(message.content).filter((block) =>
    /^tool_?(call|use)$/i.test(text(fields(block).type) ?? ''),
  );
  const model = [message.provider, message.model].flatMap((each) => text(each) ?? []).join('/');
  return [
    { role: 'assistant', ...common, calls: [...blocks, ...list(message.tool_calls)].map(callOf), model },
  ];
}

/** The way back from the last event. Where a parent has been lost, the event before stands in for it. */
export function liveBranch(events: Fields[]): Fields[] {
  const places = new Map(events.map(({ id }, at) => [id, at]));
  const branch: Fields[] = [];
  for (let at = events.length - 1; at >= 0;) {
    const event = events[at] ?? {};
    branch.push(event);
    const parent = text(event.parentId) ? places.get(event.parentId) : undefined;
    at = parent !== undefined && parent < at ? parent : at - 1;
  }
  return branch.reverse();
}

export function eventMessages(events: Fields[]): Message[] {
  const messages: Message[] = [];
  const places = new Map<unknown, number>();
  const resets = new Map<number, Message>();
  for (const event of events) {
    if (event.id) places.set(event.id, messages.length);
    if (event.type === 'compaction' || event.type === 'reset') {
      const at = places.get(event.firstKeptEntryId) ?? messages.length;
      resets.set(at, { role: 'reset', text: text(event.summary) ?? '' });
    } else if (event.type === 'message') {
      const found = toMessage(event.message, event.timestamp);
      // The product's own notices are stored as if the user had sent them.
      messages.push(...found.filter((each) => each.role !== 'user' || !each.text.startsWith('[System]')));
    }
  }
  return [...messages, undefined].flatMap((message, at) => [resets.get(at) ?? [], message ?? []].flat());
}
