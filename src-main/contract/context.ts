import * as z from 'zod';
import { audience, forAgent, nothing, procedure } from './common.ts';
import { leak } from './leaks.ts';

/** Line numbers start at 1, and both ends count. */
export const lineRange = z.object({ from: z.number(), to: z.number() });
export type LineRange = z.infer<typeof lineRange>;

/** Text that the injection scan has flagged. `id` is the hash of exactly that text. */
export const flaggedPassage = z.object({
  id: z.string(),
  line: z.number(),
  endLine: z.number(),
  reason: z.string(),
  /** Its start, with hidden characters made visible. */
  excerpt: z.string(),
});
export type FlaggedPassage = z.infer<typeof flaggedPassage>;

export const receiptFile = z.object({
  path: z.string(),
  status: z.enum(['included', 'truncated', 'blocked', 'missing', 'withheld']),
  /** What the file put in the prompt. Tokens are an estimate. */
  chars: z.number(),
  tokens: z.number(),
  reason: z.string(),
  /** The lines that the model did not get. */
  leftOut: z.array(lineRange),
  /** With `blocked`: the passages to allow, or the link's target to trust. */
  flags: z.array(flaggedPassage).optional(),
  linkTarget: z.string().optional(),
});
export type ReceiptFile = z.infer<typeof receiptFile>;

export const receipt = z.object({
  audience,
  prompt: z.string(),
  tokens: z.number(),
  files: z.array(receiptFile),
});
export type Receipt = z.infer<typeof receipt>;

const fill = z.object({ chars: z.number(), maxChars: z.number() });

/** `start` and `end` count characters of the text, with `\n` line ends. */
const draftSecret = leak.omit({ path: true }).extend({ start: z.number(), end: z.number() });
export type DraftSecret = z.infer<typeof draftSecret>;

const draftReport = z.object({
  audience,
  /** Its row of the receipt, if it has one. */
  file: receiptFile.optional(),
  skill: z.object({ status: z.string(), reason: z.string(), line: z.number().optional() }).optional(),
  flags: z.array(flaggedPassage),
  secrets: z.array(draftSecret),
  /** What the file asks of its own limit, and what all files take of theirs. */
  size: fill.optional(),
  total: fill,
});
export type DraftReport = z.infer<typeof draftReport>;

export const backgroundRuns = ['heartbeat', 'reflection', 'boot'] as const;
export type BackgroundRun = (typeof backgroundRuns)[number];

export const persona = z.object({
  name: z.string(),
  summary: z.string(),
  source: z.enum(['workspace', 'bundled']),
  active: z.boolean(),
});
export type Persona = z.infer<typeof persona>;

const personaName = z.string().regex(/^[^/\\]+$/, 'give the name of a persona, without a folder');
const personas = z.object({ personas: z.array(persona) });
const forPath = forAgent.extend({ path: z.string() });

export const contextProcedures = {
  /** What a new conversation of this audience would be sent now. */
  'context.get': procedure(
    forAgent.extend({
      audience: audience.default('main'),
      run: z.enum(backgroundRuns).optional(),
      persona: personaName.optional(),
    }),
    receipt,
  ),
  /** What would become of `content` if it were saved as this file. Nothing is written. */
  'context.ofDraft': procedure(
    forPath.extend({ content: z.string(), audience: audience.optional() }),
    draftReport,
  ),
  /** What a past turn was sent. */
  'context.ofTurn': procedure(forAgent.extend({ turnId: z.string() }), receipt),
  /** The passages for which a file is blocked. */
  'context.flags': procedure(forPath, z.object({ path: z.string(), flags: z.array(flaggedPassage) })),
  /** With `content`, the passage is one of that unsaved text. */
  'context.allow': procedure(
    forPath.extend({ passageId: z.string(), content: z.string().optional() }),
    nothing,
  ),
  /** With `target`, it fails if the link has since been pointed elsewhere. */
  'context.trustLink': procedure(
    forPath.extend({ target: z.string().optional() }),
    z.object({ target: z.string() }),
  ),
  /** Takes back all trust and all allowed passages of a file. */
  'context.revoke': procedure(forPath, nothing),
  'personas.list': procedure(forAgent, personas),
  /** `null` is none. */
  'personas.use': procedure(forAgent.extend({ name: personaName.nullable() }), personas),
};
