// Ollama's own format. Its OpenAI-compatible one cannot ask for a context size, and silently cuts what does not fit.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { LanguageModelV4, LanguageModelV4Message, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { refusalOf } from '../model-failure.ts';
import { askOllama } from '../model-list.ts';
import type { Endpoint } from '../providers.ts';
import { fetchHere } from './fetch-here.ts';

interface Line {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function toOllama({ role, content }: LanguageModelV4Message): object[] {
  if (role === 'system') return [{ role, content }];
  if (role === 'tool') {
    return content.flatMap((part) => {
      if (part.type !== 'tool-result' || !('value' in part.output)) return [];
      const { value } = part.output;
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return [{ role, content: text, tool_name: part.toolName, tool_call_id: part.toolCallId }];
    });
  }
  const words = (type: 'text' | 'reasoning') =>
    content.flatMap((part) => (part.type === type && 'text' in part ? [part.text] : [])).join('\n');
  const images = content.flatMap((part) =>
    part.type === 'file' && part.data.type === 'data' ? [part.data.data] : [],
  );
  const calls = content.flatMap((part) =>
    part.type === 'tool-call'
      ? [{ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } }]
      : [],
  );
  return [
    {
      role,
      content: words('text'),
      thinking: words('reasoning') || undefined,
      images: images.length > 0 ? images : undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

async function* partsOf(body: ReadableStream<Uint8Array>): AsyncGenerator<LanguageModelV4StreamPart> {
  for await (const line of createInterface({ input: Readable.from(body) })) {
    if (!line.trim()) continue;
    const { error, message = {}, done, done_reason: raw, ...counts } = JSON.parse(line) as Line;
    if (error) throw Object.assign(new Error(error), { statusCode: 500 });
    if (message.thinking) yield { type: 'reasoning-delta', id: '0', delta: message.thinking };
    if (message.content) yield { type: 'text-delta', id: '0', delta: message.content };
    for (const { id = randomUUID(), function: call } of message.tool_calls ?? [])
      yield {
        type: 'tool-call',
        toolCallId: id,
        toolName: call.name,
        input: JSON.stringify(call.arguments ?? {}),
      };
    if (!done) continue;
    yield {
      type: 'finish',
      finishReason: { unified: raw === 'length' ? 'length' : 'stop', raw },
      usage: {
        inputTokens: {
          total: counts.prompt_eval_count,
          noCache: undefined,
          cacheRead: undefined,
          cacheWrite: undefined,
        },
        outputTokens: { total: counts.eval_count, text: undefined, reasoning: undefined },
      },
    };
  }
}

/** A model takes levels, or on and off, or refuses the setting. One that takes levels cannot be turned off. */
async function thinkFor(endpoint: Endpoint, model: string, wanted: string): Promise<unknown> {
  const { thinks, levels = [] } = (await askOllama(endpoint, model)) ?? {};
  if (thinks === false) return undefined;
  const least = levels.includes(false) ? false : 'low';
  const nearest = { none: least, minimal: 'low', xhigh: 'high' }[wanted];
  return [wanted, nearest].find((each) => levels.includes(each)) ?? wanted !== 'none';
}

export const ollamaClient = (
  endpoint: Endpoint,
  model: string,
  contextTokens: number,
): Pick<LanguageModelV4, 'doStream'> => ({
  async doStream({ prompt, tools, maxOutputTokens, reasoning, abortSignal: signal }) {
    const { baseUrl, apiKey } = endpoint;
    const body = JSON.stringify({
      model,
      messages: prompt.flatMap(toOllama),
      tools: tools
        ?.filter((tool) => tool.type === 'function')
        .map(({ type, name, description, inputSchema }) => ({
          type,
          function: { name, description, parameters: inputSchema },
        })),
      think: reasoning && (await thinkFor(endpoint, model, reasoning)),
      stream: true,
      // An error, in place of a prompt that loses its beginning.
      truncate: false,
      shift: false,
      options: { num_ctx: contextTokens, num_predict: maxOutputTokens },
    });
    const headers = {
      'content-type': 'application/json',
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    const response = await fetchHere(`${baseUrl}/api/chat`, {
      method: 'POST',
      headers,
      body,
      signal,
    });
    if (!response.ok || !response.body) throw await refusalOf(response);
    return { stream: ReadableStream.from(partsOf(response.body)) };
  },
});
