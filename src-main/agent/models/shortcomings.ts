// What a model cannot do: how it shows, and how the owner is told.
import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { withCommas } from '../../contract/counts.ts';
import type { Model } from '../providers.ts';

const CHOOSE = 'For that, choose another model.';

export const noTools = ({ name }: Model) =>
  `${name} cannot use tools. It can chat, but not read files, save memories or run commands. ${CHOOSE}`;
export const printedCall = ({ name }: Model) =>
  `${name} wrote a tool call as text, so nothing was done. It seems that this model cannot use tools. ${CHOOSE}`;
export const noSight = ({ name }: Model) =>
  `${name} cannot see this image or document, and was told only that there is one. ${CHOOSE}`;
export const cutByServer = ({ name }: Model, tokens: number) =>
  `The server of ${name} seems to have read only ${withCommas(tokens)} tokens of a longer prompt, so the agent may miss its rules or earlier messages. Raise the server's context size, and connect the model again in Settings.`;

const CALL_MARKUP =
  /<\|?(tool_call|function_call|python_tag|tool▁call)|<function=|<invoke name=|\[TOOL_(CALLS|REQUEST)\]|```tool_(code|call)/i;

export function printsToolCall(reply: string, tools: LanguageModelV4FunctionTool[]): boolean {
  if (tools.length === 0) return false;
  if (CALL_MARKUP.test(reply)) return true;
  const isTool = (name: string | undefined) => tools.some((tool) => tool.name === name);
  const named = [
    ...reply.matchAll(/["'](?:name|tool|tool_name|function|action)["']\s*:\s*["']([\w.-]+)["']/g),
  ];
  if (
    named.some(([, name]) => isTool(name)) &&
    /["'](arguments|parameters|args|params|\w*input)["']\s*:/.test(reply)
  )
    return true;
  // Only as the whole reply: inside an answer, `read(path)` is just code.
  return isTool(/^(?:```\w*\n)?[[`]?(\w+) ?[({][^\n]*[)}][\]`]?(?:\n```)?$/.exec(reply.trim())?.[1]);
}

/** At least this many tokens, in any language. Files are left out. */
function leastTokens(prompt: LanguageModelV4Prompt): number {
  let chars = 0;
  for (const { content } of prompt) {
    if (typeof content === 'string') chars += content.length;
    else {
      for (const part of content) {
        if (part.type === 'text') chars += part.text.length;
        else if (part.type === 'tool-result' && part.output.type === 'text')
          chars += part.output.value.length;
      }
    }
  }
  return chars / 5;
}

/** Some local servers drop what does not fit and say nothing. Only their count of tokens gives it away. */
export function wasCutByServer(
  { endpoint }: Model,
  prompt: LanguageModelV4Prompt,
  tokensRead: number,
): boolean {
  if (!['openai-completions', 'ollama'].includes(endpoint.api) || tokensRead < 1000) return false;
  const isAtUsualLimit = Math.abs(tokensRead - 2 ** Math.round(Math.log2(tokensRead))) <= 2;
  return tokensRead < leastTokens(prompt) * (isAtUsualLimit ? 1.5 : 0.7);
}
