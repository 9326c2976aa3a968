import { attachedBase64 } from '../../agent/attachments.ts';
import { choicesOf, choose } from '../../agent/choices.ts';
import { readSession } from '../../agent/read-session.ts';
import { findSession, listSessions, placesOfTurns } from '../../agent/sessions.ts';
import { turnsLock } from '../../agent/turn-queue.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { CheckedInput } from '../../contract/procedures.ts';
import { isLocked } from '../../platform/lock.ts';
import { foldName } from '../../workspace/file-map.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

const runtimeFolders = () => import('../../agent/runtime-folder.ts');
const managing = () => import('../../agent/manage-conversations.ts');

const databaseOf = (host: Host, agentId?: string) => host.agentDatabase(host.agent(agentId).id);
const conversationsOf = (host: Host, agentId?: string) => ({
  database: databaseOf(host, agentId),
  areTurnsRunning: () => isLocked(turnsLock(host.paths, host.agent(agentId).id)),
});

function readChoices(host: Host, { agentId, sessionKey }: CheckedInput<'sessions.choices'>) {
  const { model, settings } = host.agent(agentId);
  return {
    chosen: choicesOf(databaseOf(host, agentId), sessionKey),
    usual: { model, persona: settings.persona },
  };
}

async function knownPersona(host: Host, agentId: string | undefined, wanted: string): Promise<string> {
  const { listPersonas } = await import('../../context/personas.ts');
  const names = listPersonas(host.workspace(agentId)).map(({ name }) => name);
  const found = names.find((name) => foldName(name) === foldName(wanted));
  if (found) return found;
  throw new ApusError('not_found', `There is no persona "${wanted}". There are: ${names.join(', ')}.`);
}

export const handlers: Handlers<'sessions'> = {
  'sessions.choices': (input, host) => readChoices(host, input),
  async 'sessions.choose'({ agentId, sessionKey, model, persona }, host) {
    if (model) (await import('../../agent/providers.ts')).providerOf(host.config(), model);
    choose(databaseOf(host, agentId), sessionKey, {
      model,
      persona: persona && (await knownPersona(host, agentId, persona)),
    });
    return readChoices(host, { agentId, sessionKey });
  },
  'sessions.ofTurns': ({ agentId, turnIds }, host) => ({
    turns: placesOfTurns(databaseOf(host, agentId), turnIds),
  }),
  async 'sessions.folder'({ agentId, sessionKey }, host) {
    const { chosenFolder, runtimeFolder } = await runtimeFolders();
    const workspace = host.workspace(agentId);
    const chosen = chosenFolder(host.agentDatabase(workspace.agent.id), sessionKey);
    const isChosen = chosen !== undefined;
    try {
      const folder = runtimeFolder(workspace, {}, chosen);
      return { folder, isChosen, isWorkspace: folder === workspace.root };
    } catch (error) {
      return { folder: chosen ?? '', isChosen, isWorkspace: false, problem: toFailure(error).message };
    }
  },
  async 'sessions.setFolder'({ agentId, sessionKey, folder }, host) {
    const { checkedFolder, chooseFolder } = await runtimeFolders();
    const workspace = host.workspace(agentId);
    chooseFolder(
      host.agentDatabase(workspace.agent.id),
      sessionKey,
      folder && checkedFolder(workspace, folder),
    );
    return {};
  },
  'sessions.attachment'({ agentId, hash }, host) {
    const base64 = attachedBase64(databaseOf(host, agentId), hash);
    if (base64 === undefined) throw new ApusError('not_found', 'No conversation holds that file.');
    return { base64 };
  },
  'sessions.list': async ({ agentId, ...listing }, host) => ({
    sessions: await listSessions(databaseOf(host, agentId), listing),
  }),
  'sessions.get': ({ agentId, sessionKey, ...range }, host) =>
    readSession(conversationsOf(host, agentId), sessionKey, range),
  async 'sessions.search'({ agentId, ...search }, host) {
    const database = databaseOf(host, agentId);
    if (search.sessionKey) findSession(database, search.sessionKey);
    return { results: await (await import('../../agent/search.ts')).searchTurns(database, search) };
  },
  async 'sessions.export'({ agentId, sessionKey, format }, host) {
    const { exportSessions } = await import('../../agent/export-sessions.ts');
    return { text: await exportSessions(conversationsOf(host, agentId), format, sessionKey) };
  },
  async 'sessions.rename'({ agentId, sessionKey, title }, host) {
    (await managing()).renameConversation(databaseOf(host, agentId), sessionKey, title);
    return findSession(databaseOf(host, agentId), sessionKey);
  },
  async 'sessions.delete'({ agentId, sessionKey }, host) {
    await (await managing()).deleteConversation(conversationsOf(host, agentId), sessionKey);
    return {};
  },
};
