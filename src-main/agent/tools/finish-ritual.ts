import * as z from 'zod';
import { ritualAnswers } from '../../contract/agents.ts';
import { RITUAL_REASON, validAnswers } from '../../contract/ritual.ts';
import { listProposals, propose } from '../../workspace/proposals.ts';
import { planRitual } from '../../workspace/ritual.ts';
import { defineTool } from './tool.ts';

const text = z.string();
const maybe = text.nullish();

/** It writes nothing: the window reads the call, and shows the answers beside the chat. */
const noteAnswers = defineTool({
  kind: 'other',
  description: 'Show your owner what is settled so far. Give only what they have said or agreed to.',
  input: z.object({ name: maybe, vibe: maybe, emoji: maybe, userName: maybe, timezone: maybe }),
  run(given) {
    const noted = Object.keys(validAnswers(given)).join(', ') || 'nothing';
    return `Noted: ${noted}. Ask your next question, or call finish_ritual once you have all five.`;
  },
});

export const finishRitual = defineTool({
  kind: 'other',
  description:
    "End the first meeting with your name, vibe and emoji, and your owner's name and IANA time zone.",
  // The model gets the plain shape: some local servers cannot turn a pattern into a grammar.
  input: z
    .object({ name: text, vibe: text, emoji: text, userName: text, timezone: text })
    .pipe(ritualAnswers),
  run(answers, { workspace, by, onProposal }) {
    const proposal = {
      turnId: by.turnId,
      reason: RITUAL_REASON,
      writes: planRitual(workspace, answers),
      ritualTimezone: answers.timezone,
    };
    propose(workspace, proposal, listProposals(workspace).find((each) => each.ritualTimezone)?.id);
    onProposal();
    return { proposed: "Your identity now waits for your owner's approval. Tell them so." };
  },
});

export const ritualTools = { note_answers: noteAnswers, finish_ritual: finishRitual };
