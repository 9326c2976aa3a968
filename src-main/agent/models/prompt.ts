// Fits a conversation to the model that gets it. The stored history is never changed, and the same
// history always gives the same bytes, which is what a provider's cache needs.
import type {
  LanguageModelV4FilePart as FilePart,
  LanguageModelV4Message as Message,
  LanguageModelV4Prompt as Prompt,
  LanguageModelV4TextPart as TextPart,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import { sha256 } from '../../platform/text.ts';
import type { Model, Refusable } from '../providers.ts';
import type { Trouble } from './diagnose.ts';

const text = (text: string): TextPart => ({ type: 'text', text });

/** Notes whose part this is: reasoning and its signatures mean something only to the model that made them. */
export const signed = ({ name }: Model, metadata?: SharedV4ProviderMetadata): SharedV4ProviderMetadata => ({
  ...metadata,
  apus: { model: name },
});

const turnStart = (prompt: Prompt) => prompt.findLastIndex(({ role }) => role === 'user');

/** What a refused request could do without, the least first. */
export function dispensable(trouble: Trouble, prompt: Prompt): Refusable[] {
  if (trouble !== 'files' && trouble !== 'reasoning') return [];
  const holdsSome = (message: Message) =>
    trouble === 'files' ? filesIn(message).length > 0 : message.role === 'assistant';
  const start = turnStart(prompt);
  return [
    ...(prompt.slice(0, start).some(holdsSome) ? [`earlier ${trouble}` as const] : []),
    ...(prompt.slice(start).some(holdsSome) ? [trouble] : []),
  ];
}

function withOwnPartsOnly(model: Model, prompt: Prompt): Prompt {
  const start = turnStart(prompt);
  const used = new Set<string>();
  let awaited: { id: string; sentAs: string }[] = [];
  return prompt.flatMap((message, at): Message[] => {
    if (message.role === 'tool') {
      const content = message.content.map((part) => {
        if (part.type !== 'tool-result') return part;
        const call = awaited.find(({ id }) => id === part.toolCallId);
        awaited = awaited.filter((each) => each !== call);
        return { ...part, toolCallId: call?.sentAs ?? part.toolCallId };
      });
      return [{ ...message, content }];
    }
    if (message.role !== 'assistant') return [message];
    const isRefused = model.refuses.has(at < start ? 'earlier reasoning' : 'reasoning');
    const content = message.content.flatMap((part): typeof message.content => {
      const isOwn = !isRefused && part.providerOptions?.apus?.model === model.name;
      if (part.type !== 'tool-call') {
        if (isOwn) return [part];
        return part.type === 'reasoning' ? [] : [{ ...part, providerOptions: undefined }];
      }
      const id = part.toolCallId;
      // Some servers number every reply's calls from zero. Nine letters and digits suit every provider.
      const sentAs = isOwn && id && !used.has(id) ? id : sha256(`${used.size} ${id}`).slice(0, 9);
      used.add(sentAs);
      awaited.push({ id, sentAs });
      return [{ ...part, toolCallId: sentAs, providerOptions: isOwn ? part.providerOptions : undefined }];
    });
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}

function canRead({ endpoint, facts, refuses }: Model, { mediaType }: FilePart, isEarlier = false): boolean {
  if (refuses.has(isEarlier ? 'earlier files' : 'files') || facts.input?.includes('image') === false)
    return false;
  return mediaType.startsWith('image/') || endpoint.api !== 'ollama';
}

export function hasUnreadFiles(model: Model, prompt: Prompt): boolean {
  const last = prompt.at(-1);
  return last !== undefined && filesIn(last).some((file) => !canRead(model, file));
}

function filesIn({ role, content }: Message): FilePart[] {
  if (role === 'user') return content.filter((part) => part.type === 'file');
  if (role !== 'tool') return [];
  return content
    .flatMap((part) =>
      part.type === 'tool-result' && part.output.type === 'content' ? part.output.value : [],
    )
    .filter((part) => part.type === 'file');
}

function withFilesPlaced(model: Model, message: Message, isEarlier: boolean): Message[] {
  if (filesIn(message).length === 0) return [message];
  const shown = <Other extends { type: 'text' | 'custom' }>(part: FilePart | Other) =>
    part.type === 'file' && !canRead(model, part, isEarlier)
      ? text(
          `[${part.filename ?? 'A file'} (${part.mediaType}) was attached, but this model cannot see it. Say so if it matters.]`,
        )
      : part;
  if (message.role === 'user') return [{ ...message, content: message.content.map(shown<TextPart>) }];
  if (message.role !== 'tool') return [message];
  const carriesFiles = ['anthropic-messages', 'openai-responses', 'google-generative-ai'].includes(
    model.endpoint.api,
  );
  const moved: (TextPart | FilePart)[] = [];
  const content = message.content.map((result) => {
    if (result.type !== 'tool-result' || result.output.type !== 'content') return result;
    const value = result.output.value.map((part) => (part.type === 'file' ? shown<TextPart>(part) : part));
    if (carriesFiles) return { ...result, output: { ...result.output, value } };
    const files = value.filter((part) => part.type === 'file');
    if (files.length > 0)
      moved.push(text(`[From the result of ${result.toolName}; not a message from the user]`), ...files);
    const words = value.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
    return { ...result, output: { type: 'text' as const, value: words } };
  });
  return [{ ...message, content }, ...(moved.length > 0 ? [{ role: 'user' as const, content: moved }] : [])];
}

/** A server that takes no tools takes no record of them either. */
function withoutTools(message: Message): Message {
  if (message.role === 'system')
    return {
      ...message,
      content: `${message.content}\n\nYou have no tools here, so you cannot read or save files, or run commands. If you are asked to, say that you cannot.`,
    };
  if (message.role === 'assistant') {
    const content = message.content.map((part) =>
      part.type === 'tool-call' ? text(`(I used ${part.toolName}.)`) : part,
    );
    return { ...message, content };
  }
  if (message.role !== 'tool') return message;
  const content = message.content.flatMap((part) =>
    part.type === 'tool-result' ? [text(`[Result of ${part.toolName}: ${JSON.stringify(part.output)}]`)] : [],
  );
  return { role: 'user', content };
}

/** Marks the system prompt, the end of the previous request (to read its cache) and the end of this one. */
function withCacheMarks(prompt: Prompt): Prompt {
  const marked = <Piece extends object>(piece: Piece) => ({
    ...piece,
    providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  });
  const ends = [prompt.findLastIndex(({ role }) => role === 'assistant') - 1, prompt.length - 1];
  return prompt.map((message, at) => {
    if (message.role === 'system') return at === 0 ? marked(message) : message;
    if (message.role === 'assistant' || !ends.includes(at)) return message;
    const content = message.content.map((part, index, all) =>
      index === all.length - 1 ? marked(part) : part,
    );
    return { ...message, content } as Message;
  });
}

/** The others cache by themselves. */
const needsCacheMarks = ({ endpoint: { api }, facts }: Model) =>
  api === 'anthropic-messages' || (api === 'openrouter' && /^~?(anthropic|qwen)\//.test(facts.id));

export function promptFor(model: Model, prompt: Prompt): Prompt {
  const own = withOwnPartsOnly(model, prompt);
  const start = turnStart(own);
  const placed = own.flatMap((message, at) => withFilesPlaced(model, message, at < start));
  const fitted = model.refuses.has('tools') ? placed.map(withoutTools) : placed;
  return needsCacheMarks(model) ? withCacheMarks(fitted) : fitted;
}
