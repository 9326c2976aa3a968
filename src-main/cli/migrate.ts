// An import in the terminal.
import { ApusError } from '../contract/error.ts';
import {
  describeImported,
  productNames,
  type ImportReport,
  type ImportRequest,
} from '../contract/migrate.ts';
import type { Call } from '../contract/procedures.ts';
import { report, say } from './output.ts';

const MAX_LISTED_FILES = 30;

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

function describe({ product, source, status, agents, settings, keys, notes, skipped }: ImportReport): string {
  const origin = `${productNames[product]} in ${source}`;
  const heading = {
    already: `${origin} has been imported already. To bring over later changes, add --refresh.`,
    unchanged: `There is nothing new to bring over from ${origin}.`,
    planned: `The plan for importing from ${origin}, which is only read:`,
    imported: `Imported from ${origin}. To take it back, run "apus migrate --undo".`,
  }[status];
  const ofAgents = (status === 'unchanged' ? [] : agents).flatMap((agent) => [
    '',
    `Agent "${agent.id}", in ${agent.workspace}: ${describeImported(agent)}`,
    ...agent.files
      .slice(0, MAX_LISTED_FILES)
      .map(({ path, from, change }) => `  ${change.padEnd(6)} ${path}${from ? `  (from ${from})` : ''}`),
    ...(agent.files.length > MAX_LISTED_FILES
      ? [`  and ${agent.files.length - MAX_LISTED_FILES} more, which --json lists`]
      : []),
    ...agent.jobs.map((name) => `  job    ${name}`),
  ]);
  return [
    heading,
    ...ofAgents,
    ...section(
      'Settings:',
      settings.map(({ key, value }) => `${key}: ${value}`),
    ),
    ...section(
      'Keys:',
      keys.map(({ name, label, keptIn }) =>
        keptIn === 'keychain'
          ? `${label}: in the keychain, as ${name}`
          : `${label}: not in a keychain. Set the variable ${name} to it.`,
      ),
    ),
    ...section(
      'Skipped:',
      [...Map.groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, some]) => [
        reason,
        ...some.map(({ path }) => `  ${path}`),
      ]),
    ),
    ...section('Please note:', notes),
  ].join('\n');
}

async function agrees(message: string): Promise<boolean> {
  const { askYesNo } = await import('./ask.ts');
  return askYesNo(message);
}

/** Shows the plan, and asks. */
async function importIfWanted(call: Call, request: ImportRequest): Promise<boolean> {
  const plan = await call('migrate.plan', request);
  say(describe(plan));
  if (plan.status !== 'planned' || !(await agrees('Import this?'))) return false;
  const done = await call('migrate.run', request);
  const known = new Set([...plan.notes, ...plan.skipped.map(({ path, reason }) => path + reason)]);
  const skipped = done.skipped.filter(({ path, reason }) => !known.has(path + reason));
  const notes = done.notes.filter((note) => !known.has(note));
  const keys = done.keys.filter(({ keptIn }) => keptIn === 'variable');
  say(describe({ ...done, agents: [], settings: [], keys, skipped, notes }));
  return true;
}

/** For onboarding in a terminal: offers each folder that is found. True if one was imported. */
export async function offerImport(call: Call): Promise<boolean> {
  for (const { product, source, importedAt } of (await call('migrate.find', {})).sources) {
    if (
      importedAt ||
      !(await agrees(`${productNames[product]} was found in ${source}. See what can be brought over?`))
    )
      continue;
    if (await importIfWanted(call, { from: product, source })) return true;
  }
  return false;
}

type Options = Omit<ImportRequest, 'agentId'> & {
  agent?: string;
  dryRun?: true;
  yes?: true;
  undo?: true;
  json?: true;
};

export async function migrate(
  call: Call,
  { agent, dryRun, yes, undo, json, ...rest }: Options,
): Promise<void> {
  const request = { ...rest, agentId: agent };
  if (undo) {
    return report({ json }, await call('migrate.undo', {}), ({ undone, kept }) =>
      [
        `Took back ${undone}.`,
        ...section(
          'Except for this:',
          kept.map(({ path, reason }) => `${path}: ${reason}`),
        ),
      ].join('\n'),
    );
  }
  if (!dryRun && !yes && !json && process.stdin.isTTY) return void (await importIfWanted(call, request));
  const result = await call(yes && !dryRun ? 'migrate.run' : 'migrate.plan', request);
  report({ json }, result, describe);
  if (result.status === 'planned' && !dryRun)
    throw new ApusError('invalid_input', 'Nothing was imported yet. To go ahead with this plan, add --yes.');
}
