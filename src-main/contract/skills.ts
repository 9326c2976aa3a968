import * as z from 'zod';
import { forAgent, procedure } from './common.ts';
import { flaggedPassage } from './context.ts';

/** In order of precedence: `skills/`, `.agents/skills`, `~/.agents/skills`, the state folder's, Apus's own, `extraDirs`. */
export const skillSource = z.enum([
  'workspace',
  'workspace-agents',
  'personal',
  'shared',
  'bundled',
  'extra',
]);
export type SkillSource = z.infer<typeof skillSource>;

export const skill = z.object({
  name: z.string(),
  description: z.string(),
  source: skillSource,
  status: z.enum(['ready', 'shadowed', 'unavailable', 'blocked', 'broken']),
  reason: z.string(),
  /** Its SKILL.md: relative if in the workspace, otherwise absolute. */
  path: z.string(),
  line: z.number().optional(),
  flags: z.array(flaggedPassage).optional(),
  linkTarget: z.string().optional(),
});
export type Skill = z.infer<typeof skill>;

const skills = z.object({ skills: z.array(skill) });

export const skillProcedures = {
  'skills.list': procedure(forAgent, skills),
  /** The text of a skill's SKILL.md, by its name or path. */
  'skills.read': procedure(forAgent.extend({ name: z.string() }), z.object({ text: z.string() })),
  /** Copies the skills in a folder or git repository into the workspace, or just the one named, and gives them. */
  'skills.add': procedure(
    forAgent.extend({
      source: z.string().trim().min(1, 'give a folder or a git address'),
      only: z.string().optional(),
    }),
    skills,
  ),
  /** Deletes one of the workspace's skills. It can be undone. */
  'skills.remove': procedure(
    forAgent.extend({ name: z.string() }),
    z.object({ removed: z.array(z.string()) }),
  ),
};
