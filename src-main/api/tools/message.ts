// The agent writes to its owner, or with the owner's approval to someone who is paired.
import * as z from 'zod';
import { defineTool, type Tool } from '../../agent/tools/tool.ts';
import type { Host } from '../host.ts';

// One schema for all turns, since its JSON is kept by its identity.
const input = z.object({ text: z.string().trim().min(1), to: z.string().nullish() });

export function messageTool(host: Host, sessionKey: string): Record<string, Tool> {
  const sent = { count: 0 };
  const message = defineTool({
    kind: 'messages',
    description: 'Send your owner a message outside this chat. `to`: a paired person or group instead.',
    input,
    run: async (given, scope) =>
      (await import('../channels/send-message.ts')).sendMessage(host, { ...given, sessionKey, sent }, scope),
  });
  return { message };
}
