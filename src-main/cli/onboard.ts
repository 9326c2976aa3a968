// The window's first run, in a terminal. A step whose answers came as options asks nothing.
import * as prompts from '@clack/prompts';
import * as z from 'zod';
import { ritualAnswers, type AgentStatus, type RitualAnswers } from '../contract/agents.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import {
  presetNames,
  providerPresets,
  webAddress,
  type Connection,
  type ProviderPreset,
} from '../contract/models.ts';
import type { Input } from '../contract/procedures.ts';
import { answer, askSecret, askText } from './ask.ts';
import type { Cli } from './cli.ts';
import { offerMeaning } from './meaning-progress.ts';
import { harmless } from './output.ts';

export interface OnboardOptions extends Partial<RitualAnswers> {
  agent?: string;
  provider?: ProviderPreset;
  baseUrl?: string;
  model?: string;
  keyVariable?: string;
  keyStdin?: boolean;
}

async function connect({ call }: Cli, input: Input<'models.connect'>): Promise<void> {
  prompts.log.step('Sending a test message…');
  const { model, reply, usesTools, warnings, keyKeptIn, notice } = await call('models.connect', input);
  prompts.log.success(harmless(`${model} answers: ${reply.slice(0, 200)}`));
  if (usesTools) prompts.log.success('It can use tools.');
  for (const warning of warnings) prompts.log.warn(harmless(warning));
  if (keyKeptIn === 'keychain') prompts.log.info("Your key is in this computer's keychain.");
  if (notice) prompts.log.warn(notice);
}

async function askModel({ call }: Cli, connection: Connection): Promise<string> {
  const listed = await call('models.list', connection).catch((error: unknown) =>
    prompts.log.warn(harmless(toFailure(error).message)),
  );
  if (!listed?.models.length) return askText('Which model?', z.string().min(1, 'give its name'));
  const { models, suggested } = listed;
  const options = [...new Set([suggested ?? '', ...models])].map((value) => ({
    value,
    label: harmless(value),
    hint: value === suggested ? 'suggested' : undefined,
  }));
  return answer(prompts.autocomplete({ message: 'Which model?', options, maxItems: 8 }));
}

async function askConnection(provider: ProviderPreset): Promise<Connection> {
  const { baseUrl: usual, keyPage } = providerPresets[provider];
  const baseUrl = keyPage ? usual : await askText('At what address?', webAddress, usual);
  const apiKey = await askSecret(keyPage ? `Your key (from ${keyPage})` : 'Your key, if it needs one');
  return { provider, baseUrl, apiKey };
}

export const askForWorkspace = ({ workspace }: AgentStatus) =>
  askText('Which folder holds its files?', z.string().min(1), workspace);

export async function askForModel(cli: Cli, { id: agentId, model: current }: AgentStatus): Promise<void> {
  const { servers } = await cli.call('models.detect', {});
  const found = (name: ProviderPreset) => servers.find(({ provider }) => provider === name);
  const presets = [...new Set([...servers.map(({ provider }) => provider), ...presetNames])].map((value) => ({
    value,
    label: providerPresets[value].label + (found(value) ? ', which is running on this computer' : ''),
  }));
  const skip = { value: 'skip' as const, label: current ? `Keep ${current}` : 'Skip for now' };
  for (;;) {
    const options = current ? [skip, ...presets] : [...presets, skip];
    const provider = await answer(
      prompts.select<ProviderPreset | 'skip'>({ message: 'Who provides the model?', options }),
    );
    if (provider === 'skip') return;
    const baseUrl = found(provider)?.baseUrl;
    const connection = baseUrl ? { provider, baseUrl } : await askConnection(provider);
    const model = await askModel(cli, connection);
    try {
      return await connect(cli, { agentId, model, ...connection });
    } catch (error) {
      prompts.log.error(harmless(toFailure(error).message));
    }
  }
}

async function modelStep(cli: Cli, status: AgentStatus, options: OnboardOptions): Promise<void> {
  const { provider = 'local', baseUrl, model, keyVariable, keyStdin } = options;
  if (model ?? options.provider ?? baseUrl) {
    const apiKey = keyVariable ? `\${${keyVariable}}` : keyStdin ? await askSecret('Your key') : undefined;
    await connect(cli, { agentId: status.id, provider, baseUrl, model, apiKey });
  } else if (keyVariable ?? keyStdin) {
    throw new ApusError('invalid_input', 'Say whose key it is, with --provider or --base-url.');
  } else if (process.stdin.isTTY) await askForModel(cli, status);
}

async function ritualStep({ call }: Cli, status: AgentStatus, given: OnboardOptions): Promise<void> {
  if (!process.stdin.isTTY && !given.name) return;
  const ask = async (field: keyof RitualAnswers, question: string, suggestion?: string) =>
    given[field] ??
    (process.stdin.isTTY
      ? await askText(question, ritualAnswers.shape[field], suggestion)
      : (suggestion ?? ''));
  const { identity } = await call('ritual.complete', {
    agentId: status.id,
    name: await ask('name', 'What will you call your agent?', 'Apus'),
    vibe: await ask('vibe', 'What is its vibe?', 'Warm, calm and to the point'),
    emoji: await ask('emoji', 'Its emoji?', '🐦'),
    userName: await ask('userName', 'And what should it call you?'),
    timezone: await ask('timezone', 'Your time zone?', status.timezone),
  });
  prompts.log.success(
    harmless(`Meet ${identity.emoji} ${identity.name}. IDENTITY.md, SOUL.md and USER.md are written.`),
  );
}

/** Before anything is done, and by the option's own name. */
function checkOptions(options: OnboardOptions): void {
  const checked = ritualAnswers.partial().extend({ baseUrl: webAddress.optional() }).safeParse(options);
  const [issue] = checked.error?.issues ?? [];
  if (!issue) return;
  const option = String(issue.path[0]).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new ApusError('invalid_input', `--${option}: ${issue.message}.`);
}

export async function onboard(cli: Cli, options: OnboardOptions): Promise<void> {
  const { call } = cli;
  checkOptions(options);
  prompts.intro('Welcome to Apus');
  const agentId = options.agent;
  const status = () => call('agents.status', { agentId });
  if (process.stdin.isTTY && !(options.model ?? options.provider ?? options.baseUrl))
    await (await import('./migrate.ts')).offerImport(call);
  const before = await status();
  await modelStep(cli, before, options);
  const { workspace, backupProblem } = await call('agents.setup', { agentId });
  prompts.log.success(`Your agent's files are in ${workspace}`);
  if (backupProblem) prompts.log.warn(backupProblem);
  if ((await status()).stage === 'ritual') await ritualStep(cli, before, options);
  else if (Object.keys(ritualAnswers.shape).some((field) => field in options)) {
    prompts.log.warn(
      'The first meeting is over, so nothing was renamed. Edit IDENTITY.md or USER.md instead.',
    );
  }
  await offerMeaning(cli, agentId);
  if (!backupProblem) await call('backup.now', { agentId });
  const { model, stage } = await status();
  if (stage === 'ritual')
    prompts.log.info('Your agent has no name yet. Run this in a terminal, or see "apus onboard --help".');
  prompts.outro(
    model ? 'Say hello with "apus agent".' : 'To chat, connect a model: run "apus onboard" again.',
  );
}
