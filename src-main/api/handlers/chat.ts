import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { queuedIn } from '../../agent/queued.ts';
import { toTurn } from '../../agent/transcript.ts';
import { ApusError } from '../../contract/error.ts';
import { resolveUserPath } from '../../platform/paths.ts';
import type { Handlers } from '../handler.ts';

const MAX_FOLDERS = 1000;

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
};
