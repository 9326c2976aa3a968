// Looking after conversations. Talking in one is in `chat.ts`.
import * as z from 'zod';
import { choices, folder, searchHit, session, sessionKey, turn, turnPlace } from './chat.ts';
import { forAgent, nothing, procedure } from './common.ts';

const choicesAndUsual = z.object({ chosen: choices, usual: choices });

export const sessionProcedures = {
  /** The model and persona chosen for this conversation, and the agent's own. */
  'sessions.choices': procedure(forAgent.extend({ sessionKey }), choicesAndUsual),
  /** From its next turn on. Null takes a choice back; an omitted one stays. */
  'sessions.choose': procedure(
    forAgent.extend({
      sessionKey,
      model: z
        .string()
        .trim()
        .max(300)
        .regex(/^[^/\s]+\/\S+$/, 'name it as provider/model')
        .nullish(),
      persona: z.string().trim().max(200).nullish(),
    }),
    choicesAndUsual,
  ),
  /** Where these turns are, with the start of each message. Deleted ones are left out. */
  'sessions.ofTurns': procedure(
    forAgent.extend({ turnIds: z.array(z.string()).max(10_000) }),
    z.object({ turns: z.array(turnPlace) }),
  ),
  /** The folder that the conversation's tools work in. `problem` says why they cannot. */
  'sessions.folder': procedure(
    forAgent.extend({ sessionKey }),
    z.object({
      folder: z.string(),
      isChosen: z.boolean(),
      isWorkspace: z.boolean(),
      problem: z.string().optional(),
    }),
  ),
  /** Null takes the choice back. */
  'sessions.setFolder': procedure(forAgent.extend({ sessionKey, folder: folder.nullable() }), nothing),
  'sessions.attachment': procedure(forAgent.extend({ hash: z.string() }), z.object({ base64: z.string() })),
  /** Most recently used first. `withSubagents` adds all that ran unasked: subagents, jobs and background runs. */
  'sessions.list': procedure(
    forAgent.extend({
      withSubagents: z.boolean().optional(),
      limit: z.int().min(1).optional(),
      /** Keys that are listed even if they fall past the limit. */
      including: z.array(sessionKey).max(10).optional(),
    }),
    z.object({ sessions: z.array(session) }),
  ),
  /** The last `limit` turns (before the turn `before`, for paging), oldest first, then any that are queued. */
  'sessions.get': procedure(
    forAgent.extend({ sessionKey, before: z.string().optional(), limit: z.int().min(1).default(50) }),
    session.extend({ turns: z.array(turn), hasEarlier: z.boolean() }),
  ),
  /** The turns that hold every word, newest first; compacted ones too. */
  'sessions.search': procedure(
    forAgent.extend({
      query: z.string().trim().min(1, 'give some words to look for').max(500),
      sessionKey: sessionKey.optional(),
      limit: z.int().min(1).max(1000).default(20),
    }),
    z.object({ results: z.array(searchHit) }),
  ),
  /** One conversation, or all. */
  'sessions.export': procedure(
    forAgent.extend({
      sessionKey: sessionKey.optional(),
      format: z.enum(['markdown', 'json']).default('markdown'),
    }),
    z.object({ text: z.string() }),
  ),
  'sessions.rename': procedure(
    forAgent.extend({ sessionKey, title: z.string().trim().min(1, 'give it a name').max(200) }),
    session,
  ),
  'sessions.delete': procedure(forAgent.extend({ sessionKey }), nothing),
};
