// Reads a request in OpenAI's chat format as a turn.
import { randomUUID } from 'node:crypto';
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import * as z from 'zod';
import { GROUP_PREFIX } from '../agent/conversation-key.ts';
import type { TurnRequest } from '../agent/turn.ts';
import { checked } from '../api/dispatch.ts';
import { messageAttachments } from '../contract/attachment.ts';
import { messageText, sessionKey } from '../contract/chat.ts';
import { ApusError } from '../contract/error.ts';
import { RequestError } from './errors.ts';

const DATA_URL = /^data:[^,]*;base64,/i;
/** Its real type is found from its bytes, with the limits of any other message. */
const inlineFile = z
  .string()
  .regex(DATA_URL, 'give the file as a base64 data: URL, since Apus fetches no address for it')
  .transform((url) => ({
    name: 'attachment',
    mediaType: '',
    base64: url.replace(DATA_URL, '').replace(/\s/g, ''),
  }));
const part = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('refusal'), refusal: z.string() }),
    z.object({ type: z.literal('image_url'), image_url: z.object({ url: inlineFile }) }),
    z.object({ type: z.literal('file'), file: z.object({ file_data: inlineFile }) }),
  ],
  'only text, image_url and file parts are supported',
);
const message = z
  .object({
    role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
    content: z.preprocess(
      (given) => (typeof given === 'string' ? [{ type: 'text', text: given }] : given),
      z.array(part).nullish(),
    ),
  })
  .transform(({ role, content }) => ({
    role,
    content: (content ?? []).flatMap((each) => (each.type === 'text' ? [each.text] : [])).join('\n'),
    files: (content ?? []).flatMap((each) =>
      each.type === 'image_url' ? [each.image_url.url] : each.type === 'file' ? [each.file.file_data] : [],
    ),
  }));
const chatRequest = z.object({
  model: z.string().default('apus'),
  messages: z.array(message),
  user: sessionKey.or(z.literal('')).nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
});

export function agentNamedBy(model: string): string | undefined {
  const named = /^apus(?:\/(.*))?$/.exec(model);
  if (named) return named[1];
  throw new RequestError(
    'not_found',
    `There is no model "${model}". Use apus/<agent id>, such as apus/main.`,
  );
}

function asEarlier({ role, content: text, files }: z.infer<typeof message>): LanguageModelV4Message[] {
  const words = text ? [{ type: 'text' as const, text }] : [];
  if (role === 'assistant' && text) return [{ role, content: words }];
  const attached = checked(messageAttachments, files).map(({ mediaType, base64: data }) => ({
    type: 'file' as const,
    mediaType,
    data: { type: 'data' as const, data },
  }));
  const content = [...attached, ...words];
  return role === 'user' && content.length > 0 ? [{ role, content }] : [];
}

function read(body: unknown, audienceHeader: string) {
  const { model, messages, user, stream, stream_options } = checked(chatRequest, body);
  const agentId = agentNamedBy(model);
  const audience = audienceHeader.trim().toLowerCase();
  // A slip of the pen here must not get the owner's audience.
  if (audience !== 'main' && audience !== 'group') {
    throw new ApusError('invalid_input', 'x-apus-audience must be "main" or "group".');
  }
  const spoken = messages.filter(({ role }) => role !== 'system' && role !== 'developer');
  const last = spoken.pop();
  if (last?.role !== 'user')
    throw new ApusError('invalid_input', 'The last of the messages must be from the user.');

  const turn: TurnRequest = {
    sessionKey: (audience === 'group' ? GROUP_PREFIX : '') + (user || `api:${randomUUID()}`),
    text: checked(messageText, last.content.trim() || last.files.length === 0 ? last.content : '(attached)'),
    attachments: last.files.length > 0 ? checked(messageAttachments, last.files) : undefined,
    instructions: messages
      .flatMap(({ role, content }) => (role === 'system' || role === 'developer' ? [content] : []))
      .join('\n\n'),
    // In a named conversation, the history is the one that Apus keeps.
    earlier: (user ? [] : spoken).flatMap(asEarlier),
  };
  return { agentId, model, turn, stream, withUsage: stream_options?.include_usage };
}

export function readChatRequest(body: unknown, audienceHeader = 'main') {
  try {
    return read(body, audienceHeader);
  } catch (error) {
    throw error instanceof ApusError ? new RequestError(error.code, error.message) : error;
  }
}
