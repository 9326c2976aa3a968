import * as z from 'zod';

export const factSettings = z
  .object({
    /** Whether facts are drawn from conversations. Those that exist are sent either way. */
    extract: z.boolean().default(true),
    /** `provider/model`, in place of the agent's own. */
    model: z.string().optional(),
    /** How long after the owner's last message. Much less would change the prompt in mid-conversation. */
    idleSeconds: z.number().min(0).max(86_400).default(300),
    /** The most that facts add to a prompt. */
    maxChars: z.number().int().min(0).default(4000),
  })
  .prefault({});
