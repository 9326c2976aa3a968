// Every call, from the window, HTTP or the CLI, is checked against the contract here.
import type * as z from 'zod';
import { describeIssue } from '../contract/common.ts';
import { ApusError } from '../contract/error.ts';
import { areas, type Area, type Call } from '../contract/procedures.ts';
import { inBatches, isLongList, pace } from '../platform/pace.ts';
import { afterRebuild } from '../platform/rebuilding.ts';
import type { Handlers } from './handler.ts';
import type { Host } from './host.ts';

// Loaded on first use, so that no command pays for another's libraries.
const loaders: { [Of in Area]: () => Promise<{ handlers: Handlers<Of> }> } = {
  agents: () => import('./handlers/agents.ts'),
  approvals: () => import('./handlers/approvals.ts'),
  background: () => import('./handlers/background.ts'),
  backup: () => import('./handlers/backup.ts'),
  channels: () => import('./handlers/channels.ts'),
  chat: () => import('./handlers/chat.ts'),
  context: () => import('./handlers/context.ts'),
  doctor: () => import('./handlers/doctor.ts'),
  facts: () => import('./handlers/facts.ts'),
  files: () => import('./handlers/files.ts'),
  gateway: () => import('./handlers/gateway.ts'),
  history: () => import('./handlers/history.ts'),
  jobs: () => import('./handlers/jobs.ts'),
  leaks: () => import('./handlers/leaks.ts'),
  mcp: () => import('./handlers/mcp.ts'),
  meaning: () => import('./handlers/meaning.ts'),
  memory: () => import('./handlers/memory.ts'),
  migrate: () => import('./handlers/migrate.ts'),
  models: () => import('./handlers/models.ts'),
  moving: () => import('./handlers/moving.ts'),
  remote: () => import('./handlers/remote.ts'),
  sessions: () => import('./handlers/sessions.ts'),
  settings: () => import('./handlers/settings.ts'),
  skills: () => import('./handlers/skills.ts'),
  spend: () => import('./handlers/spend.ts'),
  waiting: () => import('./handlers/waiting.ts'),
};

type Procedure = { input: z.ZodType; output: z.ZodType; runsOn: 'host' | 'gateway' };
const procedures = new Map<string, Procedure & { area: Area }>();

/** Most are named after their area. These are the others that are asked for often; the rest are searched for. */
const likelyAreas = new Map<string, Area>([
  ['agents.files', 'files'],
  ['config', 'settings'],
  ['review', 'history'],
]);

async function findProcedure(name: string) {
  const all = Object.keys(areas) as Area[];
  const likely = likelyAreas.get(name.slice(0, name.lastIndexOf('.')));
  for (const area of [likely ?? all.filter((each) => name.startsWith(each)), all].flat()) {
    for (const [member, procedure] of Object.entries<Procedure>(await areas[area]()))
      procedures.set(member, { ...procedure, area });
    if (procedures.has(name)) break;
  }
  return procedures.get(name);
}

export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) throw new ApusError('invalid_input', `${describeIssue(result.error)}.`);
  return result.data;
}

/** A list that grows with history is checked a batch at a time. */
async function checkedOutput(schema: z.ZodType, output: unknown): Promise<unknown> {
  const [name, list] = Object.entries(output ?? {}).find(([, each]) => isLongList(each)) ?? [];
  if (!name) return schema.parse(output);
  const withItems = (items: unknown[]) =>
    schema.parse({ ...(output as object), [name]: items }) as Record<string, unknown[]>;
  const items: unknown[] = [];
  await pace();
  for await (const batch of inBatches(list as unknown[])) items.push(...(withItems(batch)[name] ?? []));
  return { ...withItems([]), [name]: items };
}

export async function dispatch(host: Host, name: string, input: unknown): Promise<unknown> {
  const procedure = procedures.get(name) ?? (await findProcedure(name));
  if (!procedure) throw new ApusError('not_found', `There is no procedure "${name}".`);
  const checkedInput = checked(procedure.input, input ?? {});
  const remote = procedure.runsOn === 'gateway' ? await host.gateway.remote() : undefined;
  if (remote) return checkedOutput(procedure.output, await remote(name as never, checkedInput as never));
  const { handlers } = await loaders[procedure.area]();
  const handler = (handlers as Record<string, (input: unknown, host: Host) => unknown>)[name];
  await afterRebuild(host.paths);
  return checkedOutput(procedure.output, await handler?.(checkedInput, host));
}

export const callerOf = (host: Host) => ((name, input) => dispatch(host, name, input)) as Call;
