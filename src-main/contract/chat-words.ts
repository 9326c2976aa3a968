// A conversation in words, for the window, the terminal and an export alike.
import type { Compaction, Turn, TurnPart } from './chat.ts';
import { counted } from './counts.ts';

type ToolPart = Extract<TurnPart, { type: 'tool' }>;

/** What the agent said in a turn, without its tool calls. */
export function replyText({ parts }: Pick<Turn, 'parts'>): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}

/** What a call is about. The input comes from the model, so it can have any shape. */
export function subjectOf({ input }: Pick<ToolPart, 'input'>): string {
  const given: Record<string, unknown> = input instanceof Object ? { ...input } : {};
  const names = ['command', 'pattern', 'from', 'path', 'url', 'query', 'task', 'text', 'tool'];
  const subject = [...names.map((name) => given[name]), ...Object.values(given)].find(
    (each) => typeof each === 'string',
  );
  return subject?.trim().split('\n')[0]?.slice(0, 200) ?? '';
}

export function describeCompaction({ turns, saved, isExcerpt }: Compaction): string {
  const what = counted(turns, 'earlier message was', 'earlier messages were');
  const how = isExcerpt ? 'cut to excerpts, since no summary could be made' : 'summarised';
  const notes = saved.length === 0 ? 'Nothing was' : counted(saved.length, 'note was', 'notes were');
  return `Compacted: ${what} ${how}. ${notes} saved to memory.`;
}

export function whyUnfinished({ status, error }: Turn): string | undefined {
  if (status === 'done') return undefined;
  if (status === 'queued') return 'This message is waiting for its turn.';
  return error ?? `The turn was ${status === 'running' ? 'still running' : status}.`;
}

export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

const partAsMarkdown = (part: TurnPart) =>
  part.type === 'text'
    ? part.text
    : fenced(`${part.name} ${JSON.stringify(part.input)} (${part.status})\n${part.output}`);

export function turnAsMarkdown(turn: Turn): string[] {
  const { compaction, attachments = [] } = turn;
  const problem = whyUnfinished(turn);
  return [
    ...(compaction ? [`> ${describeCompaction(compaction)}`, fenced(compaction.summary)] : []),
    ...(turn.from ? [] : [`## User, ${turn.at}`, turn.text]),
    ...attachments.map(({ name }) => `Attached: ${name}`),
    turn.from ? `## ${turn.from}, ${turn.at}` : '## Agent',
    ...turn.parts.map(partAsMarkdown),
    ...(problem ? [`> ${problem}`] : []),
  ];
}
