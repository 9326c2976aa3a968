// Conversations. A turn that is here already is passed over, and a key that is taken gets a suffix.
import { existsSync } from 'node:fs';
import { GROUP_PREFIX, readKey } from '../../agent/conversation-key.ts';
import { touchConversation } from '../../agent/conversations.ts';
import type { StoredTurn } from '../../agent/transcript.ts';
import { ApusError } from '../../contract/error.ts';
import type { Plan, StepKind } from '../../doctor/plan/step.ts';
import { pace } from '../../platform/pace.ts';
import type { Database } from '../../platform/sqlite.ts';
import { sha256 } from '../../platform/text.ts';
import { itemsOf } from '../records.ts';
import type { Chat } from '../source.ts';
import { step, type Planning, type Target } from './planning.ts';
import { redacted } from './redact.ts';
import { toTurns } from './turns.ts';

const TURNS_AT_ONCE = 500;

interface Arrival {
  key: string;
  title?: string;
  /** Those that are not here yet. */
  turns: StoredTurn[];
  /** The last turn that the model is no longer sent. */
  lastPast?: string;
  /** One that was still being answered when it came over. */
  grown?: StoredTurn;
}

function keyOf({ kind, channel, peer }: Chat, isOwner: boolean): string {
  const name = [...(channel ? [channel] : []), peer.replace(/:(topic|thread):/, '/')]
    .join(':')
    .slice(0, 170)
    .toWellFormed();
  if (kind !== 'own' && !isOwner) return GROUP_PREFIX + name;
  return readKey(name).audience === 'main' ? name : `imported:${name}`;
}

async function inBatches<Each>(database: Database, all: Each[], each: (one: Each) => void): Promise<void> {
  for (let at = 0; at < all.length; at += TURNS_AT_ONCE, await pace())
    database.transaction(() => all.slice(at, at + TURNS_AT_ONCE).forEach(each));
}

/** A conversation that has been carried on here stays whole. */
export const conversationKind: StepKind<{ agentId: string; added: [key: string, turnIds: string[]][] }> = {
  name: 'import-conversations',
  async undo({ agentId, added }, work) {
    const database = work.agentDatabase(agentId);
    const isCarriedOn = ([key, ids]: (typeof added)[number]) => {
      const last = database.get<{ id: string }>(
        'SELECT id FROM turns WHERE conversation = ? ORDER BY position DESC',
        key,
      );
      return !!last && !ids.includes(last.id) && !!database.get('SELECT 1 FROM turns WHERE id = ?', ids[0]);
    };
    const kept = added.filter(isCarriedOn);
    const going = added.filter((each) => !kept.includes(each));
    await inBatches(
      database,
      going.flatMap(([, ids]) => ids.toReversed()),
      (id) => database.run('DELETE FROM turns WHERE id = ?', id),
    );
    await inBatches(database, going, ([key]) =>
      database.run(
        'DELETE FROM conversations WHERE key = ? AND NOT EXISTS (SELECT 1 FROM turns WHERE conversation = key)',
        key,
      ),
    );
    database.get('PRAGMA wal_checkpoint(TRUNCATE)');
    const names = kept.map(([key]) => `"${key}"`).join(', ');
    if (names) throw new ApusError('conflict', `What you have carried on here stays: ${names}.`);
  },
};

async function store(database: Database, arrivals: Arrival[]): Promise<void> {
  const rows = arrivals.flatMap((arrival) => arrival.turns.map((turn, at) => ({ arrival, turn, at })));
  await inBatches(database, rows, ({ arrival: { key, title, turns, lastPast }, turn, at }) => {
    if (at === 0 || at === turns.length - 1) touchConversation(database, key, turn);
    if (at === 0 && title) database.run('UPDATE conversations SET title = ? WHERE key = ?', title, key);
    const added = database.run(
      'INSERT INTO turns (id, conversation, body) VALUES (?, ?, ?)',
      turn.id,
      key,
      JSON.stringify(turn),
    );
    if (turn.id === lastPast)
      database.run('UPDATE conversations SET fresh_after = ? WHERE key = ?', added.lastInsertRowid, key);
  });
  await inBatches(
    database,
    arrivals.flatMap(({ grown }) => grown ?? []),
    ({ id, steps }) =>
      database.run(
        "UPDATE turns SET body = json_set(body, '$.steps', json(?)) WHERE id = ?",
        JSON.stringify(steps),
        id,
      ),
  );
}

/** `owner` is the owner's id on Telegram, if the source tells. */
export async function planConversations(
  planning: Planning,
  target: Target,
  owner: string | undefined,
): Promise<Plan> {
  const { site, source, record } = planning;
  const { id: agentId, from, summary } = target;
  const items = itemsOf(site, record.id, 'conversation', from.id);
  const database = existsSync(site.paths.agentDatabase(agentId)) ? site.agentDatabase(agentId) : undefined;
  const placeOf = (id = '') =>
    database?.get<{ key: string }>('SELECT conversation AS key FROM turns WHERE id = ?', id)?.key;
  const zone = site.agents().find(({ id }) => id === agentId)?.settings.userTimezone;
  const direct = Map.groupBy(
    from.conversations.filter(({ chat }) => chat.kind === 'direct'),
    ({ chat }) => chat.channel,
  );
  // Where nobody is named, the only person who ever wrote is taken to be the owner. That grants them nothing.
  const isOwner = ({ kind, channel, peer }: Chat) =>
    kind === 'direct' &&
    (owner && (channel ?? 'telegram') === 'telegram'
      ? peer.split(':')[0] === owner
      : direct.get(channel)?.length === 1);

  const arrivals: Arrival[] = [];
  const keys = new Set<string>();
  const now = new Map<string, string>();
  for (const conversation of from.conversations) {
    const what = `Conversation ${conversation.key}`;
    if (conversation.chat.kind === 'background') {
      planning.skip(what, 'It is a background run, such as a job or a heartbeat, and not a conversation.');
      continue;
    }
    const { turns, firstLive } = await toTurns(conversation, `${source.product} ${from.id}`, zone);
    const last = turns.at(-1);
    if (!last) continue;
    const name = sha256(conversation.key);
    const [lastId, lastSize] = items.earlier.get(name)?.split(' ') ?? [];
    now.set(name, `${last.id} ${last.steps.length}`);
    if (now.get(name) === items.earlier.get(name)) continue;
    const places = turns.map(({ id }) => placeOf(id));
    const known = places.find(Boolean) ?? placeOf(lastId);
    if (lastId && !known) {
      planning.skip(what, 'You deleted it here, so it does not come back.');
      continue;
    }
    const { title, wanted, fresh, grown } = await redacted(planning, what, {
      title: known ? undefined : conversation.title?.replace(/\s+/g, ' '),
      wanted: keyOf(conversation.chat, isOwner(conversation.chat)),
      fresh: turns.filter((_, at) => !places[at]),
      grown: turns.find(({ id, steps }) => id === lastId && steps.length > Number(lastSize)),
    });
    let key = known ?? wanted;
    const isTaken = () => keys.has(key) || database?.get('SELECT 1 FROM conversations WHERE key = ?', key);
    for (let count = 1; !known && isTaken(); count++)
      key = `${wanted}-${source.product}${count > 1 ? `-${count}` : ''}`;
    keys.add(key);
    if (fresh.length === 0 && !grown) continue;
    // After the first import, what the model is sent is for the conversation here to decide.
    arrivals.push({
      key,
      title,
      turns: fresh,
      grown,
      lastPast: lastId ? undefined : turns[firstLive - 1]?.id,
    });
    summary.conversations++;
    summary.turns += fresh.length;
  }

  const bring = step(async (run) => {
    if (arrivals.length === 0) return;
    run.note(conversationKind, {
      agentId,
      added: arrivals.map(({ key, turns }): [string, string[]] => [key, turns.map(({ id }) => id)]),
    });
    await store(run.agentDatabase(agentId), arrivals);
  });
  return { title: `The conversations of agent "${agentId}"`, steps: [bring, items.save(now)] };
}
