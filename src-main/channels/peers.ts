// Who is who on a channel. It is kept in Apus's state, where no tool reaches.
import type { ChannelName, Peer } from '../contract/channels.ts';
import type { Database } from '../platform/sqlite.ts';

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
