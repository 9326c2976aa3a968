// Questions in the terminal.
import { buffer } from 'node:stream/consumers';
import * as prompts from '@clack/prompts';
import type * as z from 'zod';
import { ApusError } from '../contract/error.ts';
import { decodeText } from '../platform/text.ts';

export async function answer<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const value = await question;
  if (prompts.isCancel(value))
    throw new ApusError('invalid_input', 'Stopped. What was finished so far is kept.');
  return value as Exclude<Value, symbol>;
}

export const askYesNo = (message: string, initialValue = true) =>
  answer(prompts.confirm({ message, initialValue }));

/** Asks until the answer fits the schema. Enter alone takes the suggestion. */
export function askText(message: string, schema: z.ZodType, suggestion?: string): Promise<string> {
  const validate = (typed?: string) => schema.safeParse(typed || suggestion || '').error?.issues[0]?.message;
  return answer(prompts.text({ message, placeholder: suggestion, defaultValue: suggestion, validate }));
}

/** A secret is never an argument, where other users and the shell's history could see it. */
export async function askSecret(message: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin)).trim();
  return (await answer(prompts.password({ message }))) ?? '';
}
