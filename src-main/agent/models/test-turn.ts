// Before a model is chosen: does it answer, can it call a tool, and does the agent's prompt fit?
// None of the owner's files is sent, since the address may be a slip of the pen.
import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { withCommas } from '../../contract/counts.ts';
import { toFailure } from '../../contract/error.ts';
import type { ModelFacts } from '../../contract/models.ts';
import { ContextFull, modelFailure } from '../model-failure.ts';
import { askLmStudio, askOllama, reportedFacts } from '../model-list.ts';
import { connectModel, type Endpoint, type Model } from '../providers.ts';
import { streamReply, textOf } from '../reply.ts';
import type { Part } from '../transcript.ts';
import { noTools, printsToolCall, wasCutByServer } from './shortcomings.ts';

const NEW_PROMPT_TOKENS = 600;
/** The tools' descriptions, and the least room in which a conversation is of use. */
const TOOL_TOKENS = 1500;
const TALK_TOKENS = 2500;
const OLLAMA_TOKENS = 16_384;
const FILLER = 'This line is here to take up room. ';
const FILLER_TOKENS = 9;

const probe: LanguageModelV4FunctionTool = {
  type: 'function',
  name: 'save_note',
  description: 'Save a note.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

async function ask(model: Model, text: string, tools: LanguageModelV4FunctionTool[], padding = 0) {
  const parts: Part[] = [];
  const prompt: LanguageModelV4Prompt = [{ role: 'user', content: [{ type: 'text', text }] }];
  if (padding) prompt.unshift({ role: 'system', content: FILLER.repeat(padding / FILLER_TOKENS) });
  const { usage } = await streamReply({ model, prompt, tools, parts, signal: AbortSignal.timeout(290_000) });
  return { parts, cutAt: wasCutByServer(model, prompt, usage.inputTokens) ? usage.inputTokens : undefined };
}

async function learn(given: Endpoint, known: ModelFacts, neededTokens: number) {
  const mayBeOllama = given.api === 'ollama' || given.api === 'openai-completions';
  const ollama = mayBeOllama ? await askOllama(given, known.id) : undefined;
  // A larger context takes more memory, so Ollama is asked for enough and no more.
  const enough = Math.max(OLLAMA_TOKENS, 2 ** Math.ceil(Math.log2(neededTokens * 1.5)), ollama?.chosen ?? 0);
  const reported = ollama
    ? {
        input: ollama.input,
        contextWindow: Math.min(known.contextWindow ?? enough, ollama.largest ?? Infinity),
      }
    : await reportedFacts(given, known.id);
  // Through JSON, so that what was not reported does not blank what is known.
  const facts: ModelFacts = { ...known, ...(JSON.parse(JSON.stringify(reported)) as object) };
  if (known.maxTokens) facts.maxTokens = known.maxTokens;
  return { endpoint: ollama?.endpoint ?? given, facts };
}

async function toolWarning(model: Model): Promise<string | undefined> {
  try {
    const { parts } = await ask(model, 'Use the save_note tool to save the note "hello".', [probe]);
    if (parts.some((part) => part.type === 'tool' && part.name === probe.name)) return undefined;
    if (model.refuses.has('tools') || printsToolCall(textOf(parts), [probe])) return noTools(model);
    return `${model.name} did not call a tool when it was asked to. If it cannot use tools, it can chat, but not read files, save memories or run commands.`;
  } catch (error) {
    return `${model.name} failed when it was offered a tool: ${toFailure(error).message}`;
  }
}

/** For a server that does not state its size: sends as much as the agent needs. Undefined if that fits. */
async function limitFound(model: Model, neededTokens: number): Promise<{ tokens?: number } | undefined> {
  try {
    const { cutAt } = await ask(model, 'Say OK.', [], neededTokens);
    return cutAt ? { tokens: cutAt } : undefined;
  } catch (error) {
    if (error instanceof ContextFull) return { tokens: error.contextTokens };
    throw error;
  }
}

function sizeWarning({ name }: Model, tokens: number | undefined, fixedTokens: number): string {
  const holds = tokens ? `holds only ${withCommas(tokens)} tokens` : 'is too small';
  const outcome = tokens && tokens > fixedTokens ? 'so there is little room to talk' : 'so they may not fit';
  return `The context of ${name} ${holds}. Your agent's files and tools take about ${withCommas(fixedTokens)} tokens, ${outcome}. Raise the server's context size, or choose a larger model.`;
}

export async function testConnection(
  name: string,
  given: Endpoint,
  known: ModelFacts,
  promptTokens = NEW_PROMPT_TOKENS,
) {
  const fixedTokens = promptTokens + TOOL_TOKENS;
  const neededTokens = fixedTokens + TALK_TOKENS;
  const { endpoint, facts } = await learn(given, known, neededTokens);
  const model = await connectModel(name, endpoint, facts);
  const hello = await ask(model, 'This is a connection test. Say hello in one short sentence.', []);
  const reply = textOf(hello.parts).trim();
  if (!reply) throw modelFailure(new Error('it was empty'), endpoint);
  // Only now, since that first request has made it load the model.
  if (endpoint.api === 'openai-completions') Object.assign(facts, await askLmStudio(endpoint, facts.id));

  const aboutTools = await toolWarning(model);
  const warnings = aboutTools ? [aboutTools] : [];
  if (facts.contextWindow) {
    if (facts.contextWindow < neededTokens)
      warnings.push(sizeWarning(model, facts.contextWindow, fixedTokens));
  } else if (endpoint.api === 'openai-completions') {
    try {
      const limit = await limitFound(model, neededTokens);
      if (limit) warnings.push(sizeWarning(model, limit.tokens, fixedTokens));
      if (limit?.tokens) facts.contextWindow = limit.tokens;
    } catch (error) {
      warnings.push(`${name} failed on a prompt as long as your agent's: ${toFailure(error).message}`);
    }
  }
  return { api: endpoint.api, facts, reply, usesTools: !aboutTools, warnings };
}
