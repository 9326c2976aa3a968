// Weaver. Its conversations, jobs and state lie inside its workspace.
import { join } from 'node:path';
import { systemTimeZone } from '../../platform/clock.ts';
import { isRecord } from '../../platform/plain-data.ts';
import { chatOf, keyFromName } from '../read/chats.ts';
import type { SourceConfig } from '../read/config.ts';
import type { SourceFolder } from '../read/folder.ts';
import { readJobFile } from '../read/jobs.ts';
import { noteSecrets } from '../read/keys.ts';
import { field, fields, list, number, text, timeMs, withoutAbsent } from '../read/loose.ts';
import { toMessage } from '../read/messages.ts';
import { addKey, modelName, readProviders, SIGN_IN } from '../read/providers.ts';
import { findWorkspace } from '../read/relocate.ts';
import { addSkills } from '../read/skills.ts';
import { readTelegram } from '../read/telegram.ts';
import { readWorkspace, RUNTIME, type FileRules } from '../read/workspace-files.ts';
import type { Contents, Message, SourceConversation, SourceProvider } from '../source.ts';

const MIN_HEARTBEAT_MINUTES = 5;

const rules: FileRules = {
  skip: [
    [/^(state|\.?state\.json|heartbeat\.log)$/, RUNTIME],
    [/^sessions$/, 'Its conversations are imported as conversations, not as files.'],
    [/^cron$/, 'Its jobs are imported as jobs, not as files.'],
  ],
  rename: (path) =>
    path
      .replace(/^AGENT\.md$/i, 'AGENTS.md')
      .replace(/^NEST\.md$/i, 'SOUL.md')
      .replace(/^memory\/MEMORY\.md$/i, 'MEMORY.md')
      .replace(/^memory\/(?:\d{4}-?\d\d\/)?(\d{4})-?(\d\d)-?(\d\d)\.md$/i, 'memory/$1-$2-$3.md'),
};

async function readSessions(folder: SourceFolder, place: string): Promise<SourceConversation[]> {
  const found: SourceConversation[] = [];
  for (const name of folder.names(place)) {
    const file = join(place, name);
    const session = name.endsWith('.json')
      ? await folder.json(file)
      : folder.skip(file, 'It is no conversation.');
    if (!isRecord(session)) continue;
    const key = text(session.key) ?? keyFromName(name.replace(/\.json$/, ''));
    const summary: Message[] = text(session.summary)
      ? [{ role: 'reset', text: text(session.summary) ?? '' }]
      : [];
    found.push({
      key,
      chat: chatOf(key.replace(/^agent:[^:]*:/, '')),
      updatedAtMs: timeMs(session.updated) ?? timeMs(session.created) ?? folder.stat(file)?.mtimeMs ?? 0,
      messages: [...summary, ...list(session.messages).flatMap((each) => toMessage(each))],
    });
  }
  return found;
}

async function readLastChat(folder: SourceFolder, workspace: string): Promise<Contents['lastChat']> {
  for (const name of ['state/state.json', 'state.json', '.state.json']) {
    const state = await folder.json(join(workspace, name));
    const [channel, ...rest] = (text(field(state, 'lastChannel')) ?? '').split(':');
    const peer = text(rest.join(':')) ?? text(field(state, 'lastChatId'));
    if (channel && peer) return { channel, peer };
  }
  return undefined;
}

async function addSignIns(folder: SourceFolder, providers: SourceProvider[]): Promise<void> {
  const store = fields(await folder.json('auth.json'));
  noteSecrets(folder, store);
  for (const [name, signIn] of Object.entries(fields(store.credentials ?? store))) {
    const where = `auth.json: ${name}`;
    if (field(signIn, 'authMethod') === 'oauth' || field(signIn, 'refreshToken'))
      folder.leaveOut(where, SIGN_IN);
    else addKey(folder, providers, name, field(signIn, 'accessToken') ?? field(signIn, 'apiKey'), where);
  }
}

export async function readWeaver(folder: SourceFolder, config: SourceConfig): Promise<Contents> {
  const written = config.text('agents.defaults.workspace') ?? config.text('workspace.path');
  const workspace = findWorkspace(folder, written, 'workspace');
  const place = workspace ?? folder.path('workspace');
  const providers = readProviders(folder, config.at('providers'));
  await addSignIns(folder, providers);
  const files = await readWorkspace(folder, workspace, rules);
  await addSkills(folder, files, ['skills']);
  // It ignores a job's zone and goes by the computer's clock.
  const jobs = await readJobFile(folder, join(place, 'cron/jobs.json'), {
    zone: systemTimeZone,
    deliversVerbatim: true,
  });
  const conversations = await readSessions(folder, join(place, 'sessions'));

  const minutes = number(config.take('heartbeat.interval'));
  const every =
    config.take('heartbeat.enabled') === false
      ? 0
      : minutes
        ? Math.max(minutes, MIN_HEARTBEAT_MINUTES)
        : undefined;
  const provider = config.text('agents.defaults.provider')?.toLowerCase();
  if (config.at('agents.defaults.restrictToWorkspace').value === true)
    config.take('agents.defaults.restrictToWorkspace');
  return {
    agents: [{ id: 'main', folder: workspace, files, settings: {}, facts: [], jobs, conversations }],
    defaults: withoutAbsent({
      model: modelName(config.take('agents.defaults.model'), provider, providers),
      heartbeat: every === undefined ? undefined : { every: `${every}m` },
    }),
    providers,
    telegram: await readTelegram(folder, config),
    lastChat: await readLastChat(folder, place),
  };
}
