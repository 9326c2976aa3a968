import * as z from 'zod';
import { skippedFile } from './backup.ts';
import { forAgent, procedure } from './common.ts';
import { counted } from './counts.ts';

const place = (what: string) =>
  z
    .string()
    .trim()
    .min(1, `give ${what}`)
    .max(4096)
    .regex(/^\P{Cc}*$/u, `give ${what}`);

const carried = {
  files: z.number(),
  history: z.boolean(),
  conversations: z.number(),
  /** The keys of the config, with dots. */
  settings: z.array(z.string()),
  /** What was left out, or lost a secret on the way. */
  leftOut: z.array(skippedFile),
};

export const exported = z.object({ file: z.string(), ...carried });
export type Exported = z.infer<typeof exported>;

export const restored = z.object({
  workspace: z.string(),
  /** Where the agent was before, if it has moved. That folder is untouched. */
  earlierWorkspace: z.string().optional(),
  /** The repository that it came from, and stays connected to. */
  remote: z.string().optional(),
  ...carried,
});
export type Restored = z.infer<typeof restored>;

export const movingProcedures = {
  /** What to suggest. `restoreTo` is set if the workspace holds work, and is a free folder beside it. */
  'moving.places': procedure(
    forAgent,
    z.object({ exportFile: z.string(), restoreTo: z.string().optional() }),
  ),
  'moving.export': procedure(
    forAgent.extend({
      file: place('a file'),
      conversations: z.boolean().optional(),
      config: z.boolean().optional(),
      replace: z.boolean().optional(),
    }),
    exported,
  ),
  /** `source` is an archive, a git address or a repository's folder. With `to`, the agent moves to that folder. */
  'moving.restore': procedure(
    forAgent.extend({
      source: place('a file, a folder or an address'),
      to: place('a folder').optional(),
      token: z.string().optional(),
    }),
    restored,
  ),
};

/** "12 files, the history and 3 conversations" */
export function describeCarried({ files, history, conversations, settings }: Exported | Restored): string {
  const some = (count: number, noun: string) => count > 0 && counted(count, noun);
  const parts = [
    some(files, 'file'),
    history && 'the history',
    some(conversations, 'conversation'),
    some(settings.length, 'setting'),
  ];
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false));
}
