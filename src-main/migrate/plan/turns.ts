// Another product's messages as our turns: one message from a person, and all that came in answer.
import type { StoredTurn, ToolPart } from '../../agent/transcript.ts';
import { localTime } from '../../platform/clock.ts';
import { pace } from '../../platform/pace.ts';
import { sha256 } from '../../platform/text.ts';
import type { Message, SourceConversation } from '../source.ts';

const MAX_LIVE_TURNS = 40;
const MAX_LIVE_CHARS = 40_000;
const UNPROMPTED = '[The agent wrote first.]';

function exchanges(messages: Message[]): Message[][] {
  const found: Message[][] = [];
  for (const message of messages) {
    const last = found.at(-1);
    const isOnlyResets = last?.every(({ role }) => role === 'reset');
    if (last && (isOnlyResets || message.role === 'assistant' || message.role === 'tool')) last.push(message);
    else found.push([message]);
  }
  const isQuietHeartbeat = (some: Message[]) =>
    some.at(-1)?.text.trim() === 'HEARTBEAT_OK' && /heartbeat/i.test(some[0]?.text ?? '');
  return found.filter(
    (some) => !isQuietHeartbeat(some) && some.some(({ role, text }) => role !== 'reset' || text),
  );
}

function stepsOf(messages: Message[], turnId: string): StoredTurn['steps'] {
  const open = new Map<string | undefined, ToolPart>();
  let count = 0;
  return messages.flatMap(({ role, text, calls = [], callId, isError }) => {
    if (role === 'tool') {
      const [id, part] = [...open].find(([each]) => each === (callId ?? each)) ?? [];
      if (part) Object.assign(part, { status: isError ? 'failed' : 'done', output: text.toWellFormed() });
      open.delete(id);
    }
    if (role !== 'assistant') return [];
    const tools = calls.map(({ id, name, input }) => {
      // Providers differ in the ids and names that they accept, and want each id only once.
      const own = {
        id: `call_${turnId.slice(-12)}_${++count}`,
        name: name.replace(/[^\w-]/g, '_').slice(0, 64),
      };
      const part: ToolPart = {
        type: 'tool',
        ...own,
        input,
        status: 'failed',
        output: 'Its result was not stored.',
      };
      open.set(id || own.id, part);
      return part;
    });
    const parts = [...(text.trim() ? [{ type: 'text' as const, text: text.toWellFormed() }] : []), ...tools];
    return parts.length > 0 ? [parts] : [];
  });
}

/** The same turn gets the same id at every import. `firstLive` is the first that the model is still sent. */
export async function toTurns(
  { key, messages, updatedAtMs }: SourceConversation,
  scope: string,
  zone?: string,
) {
  const turns: StoredTurn[] = [];
  const times = new Map<string, number>();
  let [firstLive, atMs, summary] = [0, messages.find((each) => each.atMs)?.atMs ?? updatedAtMs, ''];
  for (const some of exchanges(messages)) {
    const [asked, answer] = ['user', 'assistant'].map((role) => some.find((each) => each.role === role));
    const ownTime = (asked ?? answer)?.atMs;
    // With no time of its own, only its reply tells one "yes" from another.
    const identity = sha256(JSON.stringify([scope, key, asked?.text, ownTime ?? answer?.text]));
    times.set(identity, (times.get(identity) ?? 0) + 1);
    const id = sha256(`${identity} ${times.get(identity)}`).replace(
      /^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
      '$1-$2-8$3-8$4-$5',
    );
    for (const reset of some.filter(({ role }) => role === 'reset'))
      [firstLive, summary] = [turns.length, reset.text];
    const at = new Date((atMs = ownTime ?? atMs));
    const local = localTime(at, zone);
    const steps = stepsOf(some, id);
    turns.push({
      id,
      at: at.toISOString(),
      stamp: `${local.weekday} ${local.date} ${local.time}, ${local.zone}`,
      text: asked ? asked.text.toWellFormed() || '[empty]' : UNPROMPTED,
      status: 'done',
      steps,
      model: answer?.model ?? '',
      usage: { inputTokens: 0, outputTokens: 0 },
      // Nothing says any more where a tool's result came from.
      untrusted: steps.flat().some(({ type }) => type === 'tool') || undefined,
    });
    await pace();
  }
  // Or the first message here would pay to have years of talk summarised.
  let [start, chars] = [turns.length, 0];
  while (start > Math.max(firstLive, turns.length - MAX_LIVE_TURNS)) {
    chars += JSON.stringify(turns[start - 1]).length;
    if (chars > MAX_LIVE_CHARS && start < turns.length) break;
    start--;
  }
  const first = turns[start];
  if (first && summary) first.compaction = { summary, turns: start, saved: [], isExcerpt: false };
  return { turns, firstLive: start };
}
