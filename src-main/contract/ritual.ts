// The first meeting as a conversation: what the agent has learnt is read from its tool calls.
import { ritualAnswers, type RitualAnswers } from './agents.ts';

export const RITUAL_REASON = 'Your agent would like to take this name and character.';

export const isRitualTool = (name: string) => name === 'note_answers' || name === 'finish_ritual';

/** The answers that are valid. Models fill in what they do not know yet with blanks and nulls. */
export function validAnswers(input: unknown): Partial<RitualAnswers> {
  const given: Record<string, unknown> = input instanceof Object ? { ...input } : {};
  return Object.fromEntries(
    Object.entries(ritualAnswers.shape).flatMap(([field, schema]) => {
      const { data } = schema.safeParse(given[field]);
      return data ? [[field, data]] : [];
    }),
  );
}
