// Who is who on a channel. It is kept in Apus's state, where no tool reaches.
import { GROUP_PREFIX } from '../agent/conversation-key.ts';
import type { ChannelName, Peer } from '../contract/channels.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Address } from './channel.ts';
import { titles } from './open.ts';

export type PeerKey = Pick<Peer, 'channel' | 'id'>;
export type StoredPeer = Peer & { firstId: string | null };

const COLUMNS = 'channel, id, name, role, first_id AS firstId';

/** Other products write an id as `tg:123` or `telegram:123`. */
export const plainId = (id: string | number) =>
  String(id)
    .trim()
    .replace(/^(tg|telegram):/i, '');

export const findPeer = (database: Database, { channel, id }: PeerKey) =>
  database.get<StoredPeer>(`SELECT ${COLUMNS} FROM peers WHERE channel = ? AND id = ?`, channel, id);

export const isOwner = (database: Database, key: PeerKey) => findPeer(database, key)?.role === 'owner';

export const storedPeers = (database: Database) =>
  database.all<StoredPeer>(`SELECT ${COLUMNS} FROM peers ORDER BY role = 'denied', role != 'owner', rowid`);

/** An owner's direct chat also becomes their last private channel. */
export function recordPeer(database: Database, { channel, id, name, role }: Peer): void {
  database.run(
    `INSERT INTO peers (channel, id, name, role, heard_at) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET name = excluded.name, role = excluded.role, heard_at = excluded.heard_at`,
    ...[channel, plainId(id), name, role, role === 'owner' ? new Date().toISOString() : null],
  );
}

export const removePeer = (database: Database, { channel, id }: PeerKey) =>
  void database.run('DELETE FROM peers WHERE channel = ? AND id = ?', channel, id);

/** Until they write again, nothing for the owner is sent there. */
export const markUnreachable = (database: Database, { channel, id }: PeerKey) =>
  void database.run('UPDATE peers SET heard_at = NULL WHERE channel = ? AND id = ?', channel, id);

export const lastOwnerChat = (database: Database, channels: ChannelName[]) =>
  database
    .all<StoredPeer>(
      `SELECT ${COLUMNS} FROM peers WHERE role = 'owner' AND heard_at IS NOT NULL ORDER BY heard_at DESC`,
    )
    .find(({ channel }) => channels.includes(channel));

export const peerAt = ({ channel, chat }: Address): PeerKey => ({ channel, id: chat });

/** Its audience is in its key, so someone whose role changes never gets the other role's history. */
export function conversationAt(database: Database, address: Address): string {
  const peer = findPeer(database, peerAt(address));
  const place = [peer?.firstId ?? address.chat, address.topic].filter(Boolean).join('/');
  return `${peer?.role === 'owner' ? '' : GROUP_PREFIX}${address.channel}:${place}`;
}

/** A group that has been given a new id keeps its standing and its conversation. */
export function movePeer(database: Database, from: PeerKey, to: string): void {
  database.run(
    'UPDATE OR REPLACE peers SET first_id = coalesce(first_id, id), id = ? WHERE channel = ? AND id = ?',
    ...[to, from.channel, from.id],
  );
  database.run('DELETE FROM pairing_requests WHERE channel = ? AND id IN (?, ?)', from.channel, from.id, to);
}

export function chatTitle(database: Database, address: Address, name?: string): string {
  const peer = findPeer(database, peerAt(address));
  const title = titles[address.channel];
  return peer?.role === 'owner' ? title : `${title}: ${name ?? peer?.name ?? address.chat}`;
}

/** For an address from before such a move. */
export function addressNow(database: Database, address: Address): Address {
  const sql = 'SELECT id FROM peers WHERE channel = ? AND first_id = ?';
  return { ...address, chat: database.get<PeerKey>(sql, address.channel, address.chat)?.id ?? address.chat };
}
