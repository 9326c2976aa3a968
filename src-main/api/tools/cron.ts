import * as z from 'zod';
import { defineTool, type Tool } from '../../agent/tools/tool.ts';
import type { Host } from '../host.ts';

const text = z.string().nullish();
const input = z.object({
  action: z.enum(['add', 'list', 'edit', 'pause', 'resume', 'remove']),
  name: text,
  message: text,
  at: text,
  every: text,
  cron: text,
  tz: text,
  memory: z.boolean().nullish(),
});

export const cronTool = (host: Host, sessionKey: string): Record<string, Tool> => ({
  cron: defineTool({
    kind: 'schedules',
    description:
      'Reminders and jobs, in owner\'s time. One of at ("2030-01-15 17:00", "20m"), every ("2h"), cron. ' +
      'A run sees only message (put any URLs in it), plus memory if set; its reply goes to your owner.',
    input,
    run: async (call, scope) =>
      (await import('../jobs/by-agent.ts')).manageJobs(host, sessionKey, call, scope),
  }),
});
