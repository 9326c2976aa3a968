// A turn as it is stored, and its two views: the model's messages and the contract's turn.
import type {
  LanguageModelV4Message,
  LanguageModelV4ToolResultOutput,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import type { Attachment } from '../contract/attachment.ts';
import type { Turn, TurnPart } from '../contract/chat.ts';
import { mapTexts } from '../platform/masking.ts';
import { nameOf } from './attachments.ts';
import { shortened } from './shorten.ts';

type WithFiles<Shown> = Omit<Shown, 'attachments'> & { attachments?: Attachment[] };

interface Cut {
  /** Set once it has been cut to fit the context: the model is sent only so much of it, and no files. */
  keptChars?: number;
}

/** `metadata` is what a provider needs sent back with the part, such as the signature of its reasoning. */
export type Part = (
  | Extract<TurnPart, { type: 'text' }>
  | WithFiles<Extract<TurnPart, { type: 'tool' }>>
  | { type: 'reasoning'; text: string }
) &
  Cut & { metadata?: SharedV4ProviderMetadata };
export type ToolPart = Extract<Part, { type: 'tool' }>;

export interface StoredTurn extends WithFiles<Omit<Turn, 'parts'>>, Cut {
  /** The user's local time, which travels with their message so that the prompt itself never changes. */
  stamp: string;
  /** Where the tools work, if that is not simply the workspace. It travels the same way. */
  folderNote?: string;
  /** The size of its last request and reply, as the provider counted. */
  contextTokens?: number;
  /** It read text from outside. */
  untrusted?: boolean;
  /** One list of parts for each reply of the model. */
  steps: Part[][];
}

function shownPart(part: Part): TurnPart[] {
  if (part.type !== 'tool')
    return part.type === 'text' && part.text ? [{ type: 'text', text: part.text }] : [];
  const { type, id, name, input, status, output, subagent } = part;
  return [{ type, id, name, input, status, output, subagent, attachments: part.attachments?.map(nameOf) }];
}

export function toTurn(turn: StoredTurn): Turn {
  const { id, at, text, status, error, notices, warning, compaction, isCompacting, approval, model } = turn;
  return {
    ...{ id, at, text, status, error, notices, warning, compaction, isCompacting, approval, model },
    from: turn.from,
    isNotice: turn.isNotice,
    replaces: turn.replaces,
    sizes: turn.sizes,
    attachments: turn.attachments?.map(nameOf),
    usage: { ...turn.usage },
    parts: turn.steps.flat().flatMap(shownPart),
  };
}

/** Every tool call needs a result, or providers refuse the whole conversation. */
export function settleTools({ steps }: StoredTurn, output: string): void {
  for (const part of steps.flat()) {
    if (part.type === 'tool' && part.status === 'running') Object.assign(part, { status: 'failed', output });
  }
}

const filePart = ({ name, mediaType, base64 }: Attachment) => ({
  type: 'file' as const,
  filename: name,
  mediaType,
  data: { type: 'data' as const, data: base64 },
});

function asSent(text: string, { attachments = [], keptChars }: Pick<ToolPart, 'attachments' | 'keptChars'>) {
  if (keptChars === undefined) return { text, files: attachments.map(filePart) };
  const leftOut = attachments.map(({ name }) => `\n[${name} is left out to fit the context.]`);
  return { text: shortened(text, keptChars) + leftOut.join(''), files: [] };
}

function resultOf(part: ToolPart): LanguageModelV4ToolResultOutput {
  const { text: output, files } = asSent(part.output, part);
  if (part.status === 'failed') return { type: 'error-text', value: output };
  if (files.length === 0) return { type: 'text', value: output };
  return {
    type: 'content',
    value: [{ type: 'text', text: output || '(attached)' }, ...files],
  };
}

function stepMessages(step: Part[]): LanguageModelV4Message[] {
  const parts = step.filter((part) => part.type !== 'text' || part.text.trim());
  if (parts.every((part) => part.type === 'reasoning')) return [];
  const said = parts.map((part) => {
    const providerOptions = part.metadata;
    if (part.type !== 'tool')
      return { type: part.type, text: shortened(part.text, part.keptChars), providerOptions };
    const whole = typeof part.input === 'object' && part.input ? part.input : {};
    const input =
      part.keptChars === undefined ? whole : mapTexts(whole, (text) => shortened(text, part.keptChars));
    return { type: 'tool-call' as const, toolCallId: part.id, toolName: part.name, input, providerOptions };
  });
  const results = parts
    .filter((part) => part.type === 'tool')
    .map((part) => ({
      type: 'tool-result' as const,
      toolCallId: part.id,
      toolName: part.name,
      output: resultOf(part),
    }));
  return [
    { role: 'assistant', content: said },
    ...(results.length > 0 ? [{ role: 'tool' as const, content: results }] : []),
  ];
}

export function toMessages(turn: StoredTurn): LanguageModelV4Message[] {
  const note = turn.folderNote ? `[${turn.folderNote}]\n` : '';
  const { text, files } = asSent(turn.text, turn);
  return [
    { role: 'user', content: [...files, { type: 'text', text: `${text}\n\n${note}[${turn.stamp}]` }] },
    ...turn.steps.flatMap(stepMessages),
  ];
}

/** For a turn that is over. Some providers refuse a message that does not follow a reply. */
export function pastMessages(turn: StoredTurn): LanguageModelV4Message[] {
  const messages = toMessages(turn);
  if (messages.at(-1)?.role === 'assistant') return messages;
  return [
    ...messages,
    { role: 'assistant', content: [{ type: 'text', text: '[This reply was not finished.]' }] },
  ];
}
