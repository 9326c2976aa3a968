import * as z from 'zod';
import { skippedFile } from './backup.ts';
import { agentId, isoTime, nothing, procedure } from './common.ts';
import { counted } from './counts.ts';

export const productNames = { openclaw: 'OpenClaw', argent: 'ArgentOS', weaver: 'Weaver', flowly: 'Flowly' };
export type Product = keyof typeof productNames;
export const products = Object.keys(productNames) as Product[];
const product = z.enum(products, 'choose openclaw, argent, weaver or flowly');

/** `importedAt` is set once an import from there has finished. */
const foundSource = z.object({ product, source: z.string(), importedAt: isoTime.optional() });
export type FoundSource = z.infer<typeof foundSource>;

const importedAgent = z.object({
  id: z.string(),
  /** Its id and its folder in the other product. */
  sourceId: z.string(),
  sourceWorkspace: z.string().optional(),
  workspace: z.string(),
  /** `from` is given where the file had another name. */
  files: z.array(
    z.object({ path: z.string(), from: z.string().optional(), change: z.enum(['add', 'update', 'merge']) }),
  ),
  commits: z.number(),
  facts: z.number(),
  /** Their names. */
  jobs: z.array(z.string()),
  conversations: z.number(),
  turns: z.number(),
});
export type ImportedAgent = z.infer<typeof importedAgent>;

const importReport = z.object({
  product,
  source: z.string(),
  /** `already`: it was imported before, and no refresh was asked for. */
  status: z.enum(['planned', 'imported', 'already', 'unchanged']),
  agents: z.array(importedAgent),
  settings: z.array(z.object({ key: z.string(), value: z.string() })),
  /** `variable`: the owner has to set the variable `name`. */
  keys: z.array(z.object({ name: z.string(), label: z.string(), keptIn: z.enum(['keychain', 'variable']) })),
  /** What the owner should know or do. */
  notes: z.array(z.string()),
  skipped: z.array(skippedFile),
});
export type ImportReport = z.infer<typeof importReport>;

const source = z
  .string()
  .trim()
  .min(1, 'give a folder')
  .max(4096)
  .regex(/^\P{Cc}*$/u, 'give a folder');

const importRequest = z.object({
  from: product.optional(),
  source: source.optional(),
  refresh: z.boolean().optional(),
  /** The agent here that the source's main agent becomes, or is added to. */
  agentId: z.string().toLowerCase().pipe(agentId).optional(),
});
export type ImportRequest = z.infer<typeof importRequest>;

export const migrateProcedures = {
  /** The other products' folders in their usual places, and those imported from before. `undoable` names the latest. */
  'migrate.find': procedure(
    nothing,
    z.object({ sources: z.array(foundSource), undoable: z.string().optional() }),
  ),
  /** What `migrate.run` would do. It changes nothing. */
  'migrate.plan': procedure(importRequest, importReport),
  'migrate.run': procedure(importRequest, importReport),
  /** Takes back the latest import or refresh. `kept` says what has changed here since, and therefore stays. */
  'migrate.undo': procedure(nothing, z.object({ undone: z.string(), kept: z.array(skippedFile) })),
};

/** "12 files, 3 daily logs and 1 job" */
export function describeImported({ files, commits, facts, jobs, conversations }: ImportedAgent): string {
  const paths = files.map(({ path }) => path);
  const matching = (pattern: RegExp) => paths.filter((path) => pattern.test(path)).length;
  const logs = matching(/^memory\/\d{4}-\d\d-\d\d\.md$/i);
  const skills = matching(/^(\.agents\/)?skills\/.*\/SKILL\.md$/i);
  const counts: [number, string][] = [
    [paths.length - logs - skills, 'file'],
    [logs, 'daily log'],
    [skills, 'skill'],
    [facts, 'fact'],
    [conversations, 'conversation'],
    [jobs.length, 'paused job'],
    [commits, 'earlier version'],
  ];
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return new Intl.ListFormat('en-GB').format(parts) || 'nothing new';
}
