import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { attachedBase64 } from '../../agent/attachments.ts';
import { choicesOf, choose } from '../../agent/choices.ts';
import {
  findSession,
  lastTurns,
  listSessions,
  markInterrupted,
  placesOfTurns,
} from '../../agent/conversations.ts';
import { deleteConversation, renameConversation } from '../../agent/manage-conversations.ts';
import { queuedIn } from '../../agent/queued.ts';
import { toTurn } from '../../agent/transcript.ts';
import { turnsLock } from '../../agent/turn-queue.ts';
import { asMarkdown } from '../../contract/chat-words.ts';
import { ApusError, toFailure } from '../../contract/error.ts';
import type { CheckedInput } from '../../contract/procedures.ts';
import { isLocked } from '../../platform/lock.ts';
import { pace } from '../../platform/pace.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import { foldName } from '../../workspace/file-map.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

const MAX_FOLDERS = 1000;
const EXPORT_PAGE = 200;

const runtimeFolders = () => import('../../agent/runtime-folder.ts');

const databaseOf = (host: Host, agentId?: string) => host.agentDatabase(host.agent(agentId).id);
const areTurnsRunning = (host: Host, agentId?: string) =>
  isLocked(turnsLock(host.paths, host.agent(agentId).id));

function readSession(host: Host, { agentId, sessionKey, before, limit }: CheckedInput<'sessions.get'>) {
  const database = databaseOf(host, agentId);
  // Asked on both sides of the read, since a turn may start or end during it.
  const wasBusy = areTurnsRunning(host, agentId);
  const waiting = before ? [] : queuedIn(database, sessionKey).map(({ turn }) => turn);
  const stored = lastTurns(database, sessionKey, limit + 1, before);
  const isBusy = wasBusy || areTurnsRunning(host, agentId);
  const turns = [
    ...stored.slice(-limit).map((turn) => (isBusy ? turn : markInterrupted(turn))),
    ...waiting.filter(({ id }) => !stored.some((turn) => turn.id === id)),
  ];
  return {
    ...findSession(database, sessionKey),
    turns: turns.map(toTurn),
    hasEarlier: stored.length > limit,
  };
}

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

export const handlers: Handlers<'chat'> = {
  'chat.send': async ({ agentId, ...request }, host) =>
    (await import('../send-turn.ts')).sendTurn(host, agentId, request),
  'chat.stop'({ agentId, sessionKey, turnId }, host) {
    host.turns.stop(host.agent(agentId).id, sessionKey, turnId);
    return {};
  },
  'chat.cancel'({ agentId, sessionKey, turnId }, host) {
    const { id } = host.agent(agentId);
    const database = host.agentDatabase(id);
    const turn = queuedIn(database, sessionKey).find((each) => each.turn.id === turnId)?.turn;
    if (!turn)
      throw new ApusError(
        'conflict',
        'That message is no longer waiting. If it is being answered, stop the reply.',
      );
    database.run('DELETE FROM queued WHERE id = ?', turnId);
    host.turns.stop(id, sessionKey, turnId);
    host.emit({
      type: 'turn.updated',
      agentId: id,
      sessionKey,
      turn: toTurn({ ...turn, status: 'cancelled' }),
    });
    return {};
  },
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
  async 'folders.list'(input) {
    const folder = resolveUserPath(input.folder ?? '~', homedir());
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => {
      throw new ApusError('not_found', `${folder} is not a folder that Apus can open.`);
    });
    const folders = entries
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
      .map(({ name }) => ({ name, path: join(folder, name) }))
      .sort((one, other) => one.name.localeCompare(other.name))
      .slice(0, MAX_FOLDERS);
    return { folder, parent: dirname(folder) === folder ? undefined : dirname(folder), folders };
  },
  'sessions.attachment'({ agentId, hash }, host) {
    const base64 = attachedBase64(databaseOf(host, agentId), hash);
    if (base64 === undefined) throw new ApusError('not_found', 'No conversation holds that file.');
    return { base64 };
  },
  'sessions.list': ({ agentId, ...listing }, host) => ({
    sessions: listSessions(databaseOf(host, agentId), listing),
  }),
  'sessions.get': (input, host) => readSession(host, input),
  async 'sessions.search'({ agentId, ...search }, host) {
    const database = databaseOf(host, agentId);
    if (search.sessionKey) findSession(database, search.sessionKey);
    return { results: await (await import('../../agent/search.ts')).searchTurns(database, search) };
  },
  async 'sessions.export'({ agentId, sessionKey, format }, host) {
    const all = () => listSessions(databaseOf(host, agentId), { withSubagents: true }).map(({ key }) => key);
    const sessions = [];
    for (const key of sessionKey ? [sessionKey] : all()) {
      const { hasEarlier, ...session } = readSession(host, { agentId, sessionKey: key, limit: EXPORT_PAGE });
      for (let more = hasEarlier; more; await pace()) {
        const page = readSession(host, {
          agentId,
          sessionKey: key,
          limit: EXPORT_PAGE,
          before: session.turns[0]?.id,
        });
        session.turns.unshift(...page.turns);
        more = page.hasEarlier;
      }
      sessions.push(session);
    }
    if (format === 'markdown') return { text: sessions.map(asMarkdown).join('\n') };
    return { text: `${JSON.stringify(sessionKey ? sessions[0] : { sessions }, null, 2)}\n` };
  },
  'sessions.rename'({ agentId, sessionKey, title }, host) {
    renameConversation(databaseOf(host, agentId), sessionKey, title);
    return findSession(databaseOf(host, agentId), sessionKey);
  },
  async 'sessions.delete'({ agentId, sessionKey }, host) {
    await deleteConversation(databaseOf(host, agentId), sessionKey, () => areTurnsRunning(host, agentId));
    return {};
  },
};
