import * as z from 'zod';
import { agentId, forAgent, nothing, procedure, timeZone } from './common.ts';

/** Read from IDENTITY.md; a field that is not filled in is absent. */
export const identity = z.object({
  name: z.string().optional(),
  role: z.string().optional(),
  vibe: z.string().optional(),
  emoji: z.string().optional(),
  avatar: z.string().optional(),
  theme: z.string().optional(),
});
export type Identity = z.infer<typeof identity>;

const oneLine = (maxChars: number) =>
  z
    .string()
    .trim()
    .min(1, 'this cannot be empty')
    .max(maxChars, `use at most ${maxChars} characters`)
    .regex(/^.*$/, 'use one line');

const fieldValue = oneLine(200).or(z.literal('')).optional();

export const ritualAnswers = z.object({
  name: oneLine(60),
  vibe: oneLine(200),
  emoji: oneLine(24),
  userName: oneLine(100),
  timezone: timeZone,
});
export type RitualAnswers = z.infer<typeof ritualAnswers>;

export const agentStatus = z.object({
  id: z.string(),
  workspace: z.string(),
  /** `new`: not seeded yet. `ritual`: seeded, not yet introduced. `missing`: see `problem`. */
  stage: z.enum(['new', 'ritual', 'ready', 'missing']),
  problem: z.string().optional(),
  /** The config file has broken since Apus started, so its last good settings are in force. */
  configProblem: z.string().optional(),
  identity,
  /** `provider/model`, once one is connected. */
  model: z.string().optional(),
  timezone: z.string(),
});
export type AgentStatus = z.infer<typeof agentStatus>;

const folder = z.string().trim().min(1, 'give a folder');
const setUpResult = z.object({
  workspace: z.string(),
  created: z.array(z.string()),
  backupProblem: z.string().optional(),
});

export const agentProcedures = {
  'agents.list': procedure(
    nothing,
    z.object({
      agents: z.array(z.object({ id: z.string(), workspace: z.string(), isDefault: z.boolean() })),
    }),
  ),
  'agents.status': procedure(forAgent, agentStatus),
  /** Seeds what is missing, overwrites nothing and commits. `anew` starts again where a workspace has vanished. */
  'agents.setup': procedure(forAgent.extend({ anew: z.boolean().optional() }), setUpResult),
  /** Adds an agent with a folder of its own, and pins the others where they are. */
  'agents.add': procedure(
    z.object({
      id: z.string().trim().toLowerCase().pipe(agentId),
      workspace: folder.optional(),
      model: z.string().optional(),
    }),
    setUpResult.extend({ id: z.string() }),
  ),
  /** Takes it out of the config. Its files and conversations stay. */
  'agents.remove': procedure(
    z.object({ id: z.string() }),
    z.object({ id: z.string(), workspace: z.string() }),
  ),
  /** Points an agent at another folder, and makes what is missing there. No file is moved. */
  'agents.chooseWorkspace': procedure(forAgent.extend({ workspace: folder }), setUpResult),
  /** Changes only these lines of IDENTITY.md. An empty value clears its field. */
  'agents.setIdentity': procedure(
    forAgent.extend({
      name: fieldValue,
      role: fieldValue,
      vibe: fieldValue,
      emoji: fieldValue,
      avatar: fieldValue,
      theme: fieldValue,
    }),
    identity,
  ),
  'ritual.preview': procedure(
    forAgent.extend(ritualAnswers.partial().shape),
    z.object({ files: z.array(z.object({ path: z.string(), content: z.string() })) }),
  ),
  'ritual.complete': procedure(forAgent.extend(ritualAnswers.shape), agentStatus),
  'ritual.skip': procedure(forAgent, agentStatus),
};
