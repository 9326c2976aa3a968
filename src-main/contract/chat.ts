import * as z from 'zod';
import { approval } from './approvals.ts';
import { attachmentName, messageAttachments } from './attachment.ts';
import { audience, forAgent, isoTime, nothing, procedure } from './common.ts';
import { usage } from './usage.ts';

export const MAX_MESSAGE_CHARS = 500_000;

export const messageText = z
  .string()
  .max(MAX_MESSAGE_CHARS, `a message can have at most ${MAX_MESSAGE_CHARS} characters`)
  .regex(/\S/, 'the message is empty');

export const turnPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('tool'),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    /** `proposed`: the change waits for the owner's review. */
    status: z.enum(['running', 'done', 'proposed', 'failed']),
    output: z.string(),
    attachments: z.array(attachmentName).optional(),
    /** For `spawn`: the key of the subagent's own conversation. */
    subagent: z.string().optional(),
  }),
]);
export type TurnPart = z.infer<typeof turnPart>;

/** Older turns left the model's context, and it is sent this summary in their place. */
const compaction = z.object({
  summary: z.string(),
  turns: z.int(),
  /** The notes that the agent saved to memory first. */
  saved: z.array(z.string()),
  /** The model gave no summary, so this is made of excerpts. */
  isExcerpt: z.boolean(),
});
export type Compaction = z.infer<typeof compaction>;

/** One message from a person, and all that the agent did and said in answer. */
export const turn = z.object({
  id: z.string(),
  at: isoTime,
  text: z.string(),
  /** Set if no one asked: the reply is a message from this sender, such as a job. */
  from: z.string().optional(),
  /** That message is in Apus's own words, not a model's. */
  isNotice: z.boolean().optional(),
  attachments: z.array(attachmentName).optional(),
  /** `interrupted`: the process ended in the middle of it. `cancelled`: taken out of the queue, and not kept. */
  status: z.enum(['queued', 'running', 'done', 'stopped', 'failed', 'interrupted', 'cancelled']),
  /** The turn before, which this one tries again. The model is no longer sent that one. */
  replaces: z.string().optional(),
  parts: z.array(turnPart),
  error: z.string().optional(),
  /** What the owner should know of this turn, such as a file that was kept from the model. */
  notices: z.array(z.string()).optional(),
  /** Says so if the model was not sent all of this turn. */
  warning: z.string().optional(),
  compaction: compaction.optional(),
  isCompacting: z.boolean().optional(),
  /** The question that it is waiting on. */
  approval: approval.optional(),
  model: z.string(),
  /** What its first request held besides the system prompt, in estimated tokens. */
  sizes: z.object({ tools: z.int(), conversation: z.int(), message: z.int() }).optional(),
  usage,
});
export type Turn = z.infer<typeof turn>;

export { replyText } from './chat-words.ts';

export const session = z.object({
  key: z.string(),
  title: z.string(),
  audience,
  channel: z.string(),
  peer: z.string(),
  updatedAt: isoTime,
});
export type Session = z.infer<typeof session>;

export const searchHit = z.object({
  sessionKey: z.string(),
  title: z.string(),
  turnId: z.string(),
  at: isoTime,
  text: z.string(),
});
export type SearchHit = z.infer<typeof searchHit>;

/** Any name; a conversation is made by its first message. */
export const sessionKey = z.string().min(1, 'a conversation needs a name').max(200);

const attendant = z.enum(['window', 'terminal']);
/** `channel`: buttons in the owner's private chat, which only the gateway itself can offer. */
export type Attendant = z.infer<typeof attendant> | 'channel';

export const folder = z.string().min(1, 'give a folder').max(4096);

/** A persona of "" is none, even if the agent has one. */
export const choices = z.object({ model: z.string().optional(), persona: z.string().optional() });
export type Choices = z.infer<typeof choices>;

export const turnPlace = z.object({ turnId: z.string(), sessionKey: z.string(), text: z.string() });
export type TurnPlace = z.infer<typeof turnPlace>;

export const chatProcedures = {
  /**
   * Answers when the turn has ended; its progress arrives as `turn.*` events. A model's failure is a turn
   * with status `failed`. A caller that supplies `turnId` can pick out its own events.
   */
  'chat.send': procedure(
    forAgent.extend({
      sessionKey: sessionKey.default('main'),
      text: messageText,
      attachments: messageAttachments.optional(),
      turnId: z.uuid().optional(),
      /** The id of the conversation's last turn, to try it again. Its files are sent again too. */
      retryOf: z.string().optional(),
      /** The runtime folder for this turn. It comes before the conversation's own choice. */
      cwd: folder.optional(),
      /** The caller's APUS_CWD. It comes after that choice, and before the config. */
      defaultCwd: folder.optional(),
      /** Where the caller will show an approval. With none, what needs one is denied at once. */
      attendant: attendant.optional(),
    }),
    turn,
    'gateway',
  ),
  /** Stops the turn that is running, or the one named, even if it is still queued. */
  'chat.stop': procedure(forAgent.extend({ sessionKey, turnId: z.string().optional() }), nothing, 'gateway'),
  /** Takes back a message that is still queued. The model never sees it. */
  'chat.cancel': procedure(forAgent.extend({ sessionKey, turnId: z.string() }), nothing, 'gateway'),
  /** For choosing one: the folders in a folder, or in the home folder. */
  'folders.list': procedure(
    z.object({ folder: folder.optional() }),
    z.object({
      folder: z.string(),
      parent: z.string().optional(),
      folders: z.array(z.object({ name: z.string(), path: z.string() })),
    }),
  ),
};
