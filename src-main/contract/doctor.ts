import * as z from 'zod';
import { forAgent, isoTime, nothing, procedure } from './common.ts';
import { fileDiff } from './history.ts';

export const doctorAreas = [
  'config',
  'workspace',
  'git',
  'keychain',
  'model',
  'gateway',
  'storage',
  'legacy',
] as const;
export type DoctorArea = (typeof doctorAreas)[number];

export const finding = z.object({
  /** Stable, and starts with its area: `config.syntax`. */
  id: z.string(),
  area: z.enum(doctorAreas),
  severity: z.enum(['error', 'warning', 'info']),
  message: z.string(),
  /** With `agentId`, a path in that agent's workspace; otherwise an absolute one. */
  path: z.string().nullable(),
  line: z.number().nullable(),
  agentId: z.string().optional(),
  /** Set if a healthy install can have it too: a few words for that install's one line. */
  remark: z.string().optional(),
  /** What `doctor.fix` would do about it. */
  fix: z.string().optional(),
  /** The fix changes how Apus behaves, so it is applied only when it is named. */
  fixOnRequest: z.boolean().optional(),
});
export type Finding = z.infer<typeof finding>;

export const isHealthy = (findings: Finding[]) => findings.every(({ remark }) => remark);

const report = z.object({
  findings: z.array(finding),
  /** One for each area: what was seen there, in a line. */
  checks: z.array(
    z.object({ area: z.enum(doctorAreas), summary: z.string(), skipped: z.boolean().optional() }),
  ),
  configPath: z.string(),
  /** What `doctor.undo` would take back. */
  lastFixes: z.object({ at: isoTime, fixes: z.array(z.string()) }).optional(),
  /** All of this with secrets and the home folder taken out, for passing on. */
  markdown: z.string(),
});
export type DoctorReport = z.infer<typeof report>;

/** `problem` is why it stopped short. */
const outcome = z.object({ fix: z.string(), problem: z.string().optional() });

export const doctorProcedures = {
  /** It changes nothing. `model` contacts each agent's model; `deep` reads large databases to their end. With `agentId`, no other agent's workspace is checked. */
  'doctor.run': procedure(
    forAgent.extend({ model: z.boolean().default(false), deep: z.boolean().default(false) }),
    report,
  ),
  /** Applies every safe fix, or those of the findings that match `only`. With `dryRun` it just gives their diffs. */
  'doctor.fix': procedure(
    forAgent.extend({
      dryRun: z.boolean().default(false),
      deep: z.boolean().default(false),
      only: finding
        .pick({ id: true, path: true, agentId: true, fix: true })
        .partial()
        .required({ id: true })
        .optional(),
    }),
    z.object({ fixes: z.array(outcome.extend({ id: z.string(), files: z.array(fileDiff) })) }),
  ),
  /** Takes back the last `doctor.fix`, except what has been changed since. */
  'doctor.undo': procedure(nothing, z.object({ undone: z.array(outcome) })),
};
