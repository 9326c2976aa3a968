// What OpenClaw and ArgentOS, which come from one program, have in common.
import { isInside } from '../../platform/paths.ts';
import { parseIdentity, withField } from '../../workspace/identity.ts';
import type { SourceConfig } from '../read/config.ts';
import type { SourceFolder } from '../read/folder.ts';
import { toJob } from '../read/jobs.ts';
import { noteSecrets, takeVariables } from '../read/keys.ts';
import { fields, list, text, withoutAbsent, type Fields } from '../read/loose.ts';
import { addKey, readProviders, SIGN_IN } from '../read/providers.ts';
import { relocate } from '../read/relocate.ts';
import { addSkills, skillsIn } from '../read/skills.ts';
import { idOf, readTelegram } from '../read/telegram.ts';
import { editFile, readWorkspace, type FileRules } from '../read/workspace-files.ts';
import type { Settings, SourceAgent, SourceProvider } from '../source.ts';

export interface Entry {
  id: string;
  config: SourceConfig;
  /** Holds its database and its sign-ins. */
  agentDir: string;
}

/** The default agent is first. Both the older list and the newer map are read. */
export function agentEntries(folder: SourceFolder, config: SourceConfig): Entry[] {
  const named = [
    ...config.at('agents.entries').entries(),
    ...config
      .at('agents.list')
      .entries()
      .map(([, each]) => [each.text('id') ?? 'main', each] as const),
  ];
  const entries = new Map(named.map(([id, each]) => [id.toLowerCase(), each]));
  if (entries.size === 0) entries.set('main', config.at('agents.entries.main'));
  const rank = (id: string, each: SourceConfig) =>
    each.take('default') === true ? 2 : Number(id === 'main');
  return [...entries]
    .map(([id, each]) => {
      const written = each.text('agentDir');
      const moved = written && relocate(folder, written);
      if (moved && !isInside(folder.root, moved)) folder.own.push(moved);
      return {
        id,
        config: each,
        agentDir: moved ?? folder.path('agents', id, 'agent'),
        rank: rank(id, each),
      };
    })
    .sort((one, other) => other.rank - one.rank);
}

export function agentSettings(config: SourceConfig): Settings {
  const model = config.at('model');
  const primary = text(model.value) ? model.text() : model.text('primary');
  const fallbacks = list(model.take('fallbacks')).flatMap((each) => text(each) ?? []);
  const group = (name: string, members: string[]) => {
    const values = withoutAbsent(
      Object.fromEntries(members.map((each) => [each, config.take(`${name}.${each}`)])),
    );
    return Object.keys(values).length > 0 ? values : undefined;
  };
  // Their sandbox is off unless it is asked for, and then shuts the workspace out unless that is asked for too.
  const isConfined = config.at('sandbox.mode').value === 'all';
  const access =
    isConfined && config.text('sandbox.mode') && (config.text('sandbox.workspaceAccess') ?? 'none');
  return withoutAbsent({
    model: primary && fallbacks.length > 0 ? { primary, fallbacks } : primary,
    userTimezone: config.take('userTimezone'),
    bootstrapMaxChars: config.take('bootstrapMaxChars'),
    bootstrapTotalMaxChars: config.take('bootstrapTotalMaxChars'),
    heartbeat: group('heartbeat', ['every', 'activeHours']),
    contemplation: group('contemplation', ['enabled', 'every']),
    sandbox: access === 'ro' || access === 'none' ? { workspaceAccess: access } : undefined,
  });
}

export async function readAgent(
  folder: SourceFolder,
  config: SourceConfig,
  entry: Entry,
  workspace: string | undefined,
  rules: FileRules,
): Promise<SourceAgent> {
  const files = await readWorkspace(folder, workspace, rules);
  const extraDirs = list(config.take('skills.load.extraDirs')).flatMap((written) => {
    const moved = relocate(folder, text(written) ?? '');
    if (moved && isInside(folder.root, moved) && moved !== folder.root) return [moved];
    return (
      folder.leaveOut(text(written) ?? '', 'These skills lie outside the source. Add them in Skills.') ?? []
    );
  });
  await addSkills(folder, files, ['skills', folder.path(entry.agentDir, 'workshop-skills'), ...extraDirs]);
  for (const skill of skillsIn(files)) {
    const own = config
      .at('skills.entries')
      .entries()
      .find(([name]) => name === skill.name)?.[1];
    const variable = 'gates' in skill ? skill.gates.primaryEnv : undefined;
    const variables = { ...fields(own?.take('env')), ...(variable && { [variable]: own?.text('apiKey') }) };
    takeVariables(folder, `skills.entries.${skill.name}`, variables);
  }
  editFile(files, 'IDENTITY.md', (written) =>
    (['Name', 'Emoji', 'Avatar'] as const).reduce((soFar, label) => {
      const name = label.toLowerCase() as Lowercase<typeof label>;
      const value = entry.config.text(`identity.${name}`)?.replace(/\s+/g, ' ');
      // An agent that was never named is given its id.
      return value && value !== entry.id && !parseIdentity(soFar)[name]
        ? withField(soFar, label, value)
        : soFar;
    }, written),
  );
  entry.config.take('name');
  const settings = agentSettings(entry.config);
  return { id: entry.id, folder: workspace, files, settings, facts: [], jobs: [], conversations: [] };
}

export function addJobs(folder: SourceFolder, agents: SourceAgent[], entries: Fields[]): void {
  for (const entry of entries) {
    const named = text(entry.agentId)?.toLowerCase();
    const agent = agents.find(({ id }) => id === named) ?? agents[0];
    const job = toJob(folder, entry, { zone: (written) => written });
    if (job && !agent?.jobs.some(({ id }) => id === job.id)) agent?.jobs.push(job);
    if (job && named && named !== 'main' && named !== agent?.id)
      folder.notes.push(
        `The job "${job.name}" was for agent "${named}", which is gone. The main agent has it.`,
      );
  }
}

/** `stores` are the sign-ins that were kept in a database. */
export async function readModels(
  folder: SourceFolder,
  config: SourceConfig,
  entries: Entry[],
  stores: unknown[] = [],
) {
  const providers: SourceProvider[] = readProviders(folder, config.at('models.providers'));
  for (const { agentDir } of entries)
    stores.push(await folder.json(folder.path(agentDir, 'auth-profiles.json')));
  const profiles = stores.flatMap((store) => Object.entries(fields(fields(store).profiles)));
  const rank = ([, profile]: [string, unknown]) => Number(fields(profile).type !== 'api_key');
  for (const [id, written] of profiles.sort((one, other) => rank(one) - rank(other))) {
    noteSecrets(folder, written);
    const { type, provider, key, keyRef, token, tokenRef } = fields(written);
    const [name, where] = [text(provider) ?? id.split(':')[0] ?? id, `Sign-in "${id}"`];
    if (type === 'oauth') folder.leaveOut(where, SIGN_IN);
    else addKey(folder, providers, name, key ?? keyRef ?? token ?? tokenRef, where);
  }
  return providers;
}

export async function readBot(folder: SourceFolder, config: SourceConfig, paired: unknown[] = []) {
  for (const name of folder
    .names('credentials')
    .filter((each) => /^telegram-(default-)?allowFrom\.json$/.test(each)))
    paired.push(...list(fields(await folder.json(`credentials/${name}`)).allowFrom));
  const telegram = await readTelegram(folder, config, paired);
  const binding = config
    .at('bindings')
    .entries()
    .find(([, each]) => each.at('match.channel').value === 'telegram' && !each.at('match.peer').value)?.[1];
  const owner = list(config.take('commands.ownerAllowFrom')).map(idOf).find(Boolean);
  return telegram && { ...telegram, owner, agent: text(fields(binding?.take()).agentId)?.toLowerCase() };
}
