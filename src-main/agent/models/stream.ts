// One request to one model, read as it streams.
import type {
  LanguageModelV4FunctionTool,
  LanguageModelV4Prompt,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import type { Usage } from '../../contract/usage.ts';
import { endless, ModelFailure, modelFailure } from '../model-failure.ts';
import type { Endpoint, Model } from '../providers.ts';
import type { Part } from '../transcript.ts';
import { allowanceFor, estimatedUsage, reportedUsage } from './pricing.ts';
import { promptFor, signed } from './prompt.ts';

export interface ReplyRequest {
  model: Model;
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  signal: AbortSignal;
  /** Filled as the reply arrives, so that it holds what came even if the rest does not. */
  parts: Part[];
  onText?: (text: string) => void;
  /** For what the owner should know, such as that a fallback answered. */
  onNotice?: (notice: string) => void;
}

const MAX_REPLY_CHARS = 1_000_000;

type Prose = Extract<Part, { text: string }>;

/** A local model may be loading or reading. Later, the others are silent while they reason or write a call. */
function idleSeconds({ api, idleSeconds: chosen }: Endpoint, hasBegun: boolean): number {
  return chosen ?? (hasBegun && (api === 'anthropic-messages' || api === 'openai-completions') ? 90 : 290);
}

function parsedInput(json: string): unknown {
  try {
    return JSON.parse(json.trim() || '{}');
  } catch {
    return json;
  }
}

function collector({ model, parts, onText }: ReplyRequest) {
  const open = new Map<string, Prose>();
  let chars = 0;
  return (chunk: LanguageModelV4StreamPart): void => {
    if (chunk.type === 'tool-call') {
      const { toolCallId: id, toolName: name, providerMetadata } = chunk;
      const metadata = signed(model, providerMetadata);
      parts.push({
        type: 'tool',
        id,
        name,
        input: parsedInput(chunk.input),
        status: 'running',
        output: '',
        metadata,
      });
    } else if (/^(text|reasoning)-(start|delta|end)$/.test(chunk.type) && 'id' in chunk) {
      const type = chunk.type.startsWith('text') ? 'text' : 'reasoning';
      const key = `${type}:${chunk.id}`;
      const part: Prose =
        open.get(key) ?? (type === 'text' ? { type, text: '' } : { type, text: '', metadata: signed(model) });
      if (!open.has(key)) parts.push(part);
      open.set(key, part);
      if ('providerMetadata' in chunk && chunk.providerMetadata)
        part.metadata = signed(model, chunk.providerMetadata);
      if ('delta' in chunk && chunk.delta) {
        if ((chars += chunk.delta.length) > MAX_REPLY_CHARS) throw endless(model.endpoint.baseUrl);
        part.text += chunk.delta;
        if (type === 'text') onText?.(chunk.delta);
      }
      if (chunk.type.endsWith('-end')) open.delete(key);
    }
  };
}

export async function streamOnce(request: ReplyRequest): Promise<{ cutShort: boolean; usage: Usage }> {
  const { model, prompt, tools, signal } = request;
  const { endpoint, facts } = model;
  const collect = collector(request);
  const hangUp = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  function expectMore(): void {
    const seconds = idleSeconds(endpoint, request.parts.length > 0);
    const silent = () =>
      `${new URL(endpoint.baseUrl).host} sent nothing for ${seconds} seconds, so Apus stopped waiting. Try again.`;
    clearTimeout(timer);
    timer = setTimeout(() => hangUp.abort(new ModelFailure(silent())), seconds * 1000);
  }
  const end = await model.meter?.begin(() => allowanceFor(request), signal);
  let usage: Usage | undefined;
  try {
    expectMore();
    const { stream } = await model.client.doStream({
      prompt: promptFor(model, prompt),
      tools: tools.length > 0 && !model.refuses.has('tools') ? tools : undefined,
      maxOutputTokens: facts.maxTokens,
      reasoning: facts.thinking,
      abortSignal: AbortSignal.any([signal, hangUp.signal]),
      providerOptions: model.options,
    });
    let ending;
    for await (const chunk of stream) {
      if (chunk.type === 'error') throw chunk.error;
      if (chunk.type === 'finish') ending = chunk;
      else collect(chunk);
      expectMore();
    }
    usage = ending && reportedUsage(ending, facts);
    const { unified, raw } = ending?.finishReason ?? {};
    // Gemini does this now and then, and gets the call right when it is asked again.
    if (raw === 'MALFORMED_FUNCTION_CALL')
      throw new ModelFailure(`${model.name} wrote a tool call that could not be read. Try again.`, 'passing');
    // Some packages call a body that held no reply at all, such as a web page, interrupted.
    const isEmpty = unified === 'interrupted' && !raw && request.parts.length === 0;
    if (!ending || isEmpty || unified === 'error' || (unified === 'other' && !raw))
      throw new Error('it broke off before its end');
    const cutShort = unified === 'length' || unified === 'content-filter' || unified === 'interrupted';
    return { cutShort, usage: (usage ??= { inputTokens: 0, outputTokens: 0 }) };
  } catch (error) {
    const failure = modelFailure(hangUp.signal.reason ?? error, endpoint);
    hangUp.abort();
    throw failure;
  } finally {
    clearTimeout(timer);
    // A reply that broke off or was stopped is paid for too. A request that was refused is not.
    const wasAnswered = usage !== undefined || request.parts.length > 0;
    end?.(usage?.inputTokens ? usage : wasAnswered ? estimatedUsage(request) : undefined);
  }
}
