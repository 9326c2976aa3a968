// Who is answered. It goes by the ids that the service vouches for, never by a name or by what a message says.
import type { ChannelSettings } from '../config/channel-settings.ts';
import type { Config } from '../config/schema.ts';
import { channelName, type ChannelName, type Peer } from '../contract/channels.ts';
import type { Database } from '../platform/sqlite.ts';
import type { Incoming } from './channel.ts';
import { findPeer, peerAt, plainId, storedPeers, type PeerKey } from './peers.ts';

function peersInConfig(channel: ChannelName, { allowFrom, groups }: ChannelSettings): Peer[] {
  const listed = (role: Peer['role']) => (id: string) => ({ channel, id, name: id, role, isInConfig: true });
  const groupIds = Object.keys(groups).filter((id) => id.startsWith('-'));
  return [...[...new Set(allowFrom.map(plainId))].map(listed('guest')), ...groupIds.map(listed('group'))];
}

export function listPeers(database: Database, { channels }: Config): Peer[] {
  const configured = channelName.options.flatMap((name) => peersInConfig(name, channels[name]));
  return [...storedPeers(database), ...configured.filter((peer) => !findPeer(database, peer))];
}

export const knownPeer = (database: Database, settings: ChannelSettings, key: PeerKey): Peer | undefined =>
  findPeer(database, key) ?? peersInConfig(key.channel, settings).find(({ id }) => id === key.id);

/** `pair`: the owner is asked about this person, or in a group about the group. */
export function admit(
  database: Database,
  settings: ChannelSettings,
  { address, sender, groupName, isAddressed }: Incoming,
): 'owner' | 'guest' | 'pair' | 'ignore' {
  const role = knownPeer(database, settings, { channel: address.channel, id: sender.id })?.role;
  if (role === 'denied') return 'ignore';
  const paired = role === 'owner' || role === 'guest' ? role : undefined;
  if (groupName === undefined) return paired ?? (settings.dmPolicy === 'pairing' ? 'pair' : 'ignore');

  const standing = knownPeer(database, settings, peerAt(address))?.role;
  const { groups, groupPolicy } = settings;
  const firstId = findPeer(database, peerAt(address))?.firstId ?? address.chat;
  const { requireMention = true, allowFrom } = {
    ...groups['*'],
    ...groups[firstId],
    ...groups[address.chat],
  };
  if (groupPolicy === 'disabled' || standing === 'denied') return 'ignore';
  // Only a group that is allowed can be one where every message is answered.
  if (!isAddressed && (requireMention || !standing)) return 'ignore';
  if (paired) return paired;
  if (!standing) return 'pair';
  return !allowFrom || allowFrom.map(plainId).includes(sender.id) ? 'guest' : 'ignore';
}
