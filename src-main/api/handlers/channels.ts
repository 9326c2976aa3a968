import { listPeers } from '../../channels/access.ts';
import { openChannel, titles } from '../../channels/open.ts';
import { closeLetter, post, unsentTo } from '../../channels/outbox.ts';
import { closeRequest, findRequest, waitingRequests } from '../../channels/pairing.ts';
import { plainId, recordPeer, removePeer } from '../../channels/peers.ts';
import { editConfig, type ConfigEdit } from '../../config/edit.ts';
import { referencedSecret } from '../../config/schema.ts';
import type { ChannelName, Connection, Peer } from '../../contract/channels.ts';
import { ApusError } from '../../contract/error.ts';
import { isStored } from '../../platform/secrets.ts';
import { showInstead } from '../channels/alerts.ts';
import { otherGateway, running, wake, wakeSoon } from '../channels/wake.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { keepSecret } from '../keep-secret.ts';

const CONNECT_MS = 15_000;
const WELCOMES = {
  owner: 'You are paired as my owner. This chat is private, and I will send your alerts here.',
  guest: 'You are paired. What would you like to ask?',
  group: 'This group is approved. Mention me, or reply to me, and I will answer.',
};

const tokenName = (channel: ChannelName) => `APUS_${channel.toUpperCase()}_TOKEN`;
const allPeers = (host: Host) => listPeers(host.stateDatabase(), host.config());
const connectionHere = (host: Host): Connection => running.get(host)?.connection() ?? { state: 'connecting' };

async function connectionOf(host: Host, channel: ChannelName): Promise<Connection> {
  const { enabled, botToken } = host.config().channels[channel];
  if (!botToken || !enabled) return { state: botToken ? 'off' : 'unset' };
  if (running.has(host)) return connectionHere(host);
  if ((await host.gateway.status()).state !== 'running') return { state: 'stopped' };
  return (await (await otherGateway(host))?.('channels.connection', {})) ?? connectionHere(host);
}

async function save(host: Host, channel: ChannelName, settings: Record<string, unknown>): Promise<void> {
  const edits = Object.entries(settings).map(([name, value]): ConfigEdit => [
    ['channels', channel, name],
    value,
  ]);
  await editConfig(host.paths, edits);
  host.emit({ type: 'config.changed' });
}

function requested(host: Host, code: string): Peer {
  const request = findRequest(host.stateDatabase(), code);
  if (request)
    return {
      channel: request.channel,
      id: request.id,
      name: request.name,
      role: request.isGroup ? 'group' : 'guest',
    };
  const listed = allPeers(host).find(({ id }) => id === plainId(code));
  if (listed)
    return { ...listed, isInConfig: undefined, role: listed.id.startsWith('-') ? 'group' : 'guest' };
  throw new ApusError(
    'not_found',
    `No request has the code ${code}. A code lasts an hour; writing to the bot again gives a new one.`,
  );
}

/** What waited for them was meant for who they were. With no `role`, they are a stranger again. */
function decide(host: Host, peer: Peer, role?: Peer['role']): Peer {
  const database = host.stateDatabase();
  const address = { channel: peer.channel, chat: peer.id };
  for (const unsent of unsentTo(database, address)) {
    showInstead(
      host,
      unsent,
      `This was not sent, since that ${titles[peer.channel]} chat’s pairing changed.`,
    );
    closeLetter(database, unsent.id);
  }
  database.transaction(() => {
    closeRequest(database, peer);
    if (role) recordPeer(database, { ...peer, role });
    else removePeer(database, peer);
    if (role && role !== 'denied')
      post(database, `welcome:${peer.id}:${role}:${Date.now()}`, { address, markdown: WELCOMES[role] });
  });
  wakeSoon(host);
  return { ...peer, role: role ?? peer.role };
}

export const handlers: Handlers<'channels'> = {
  'channels.status': async ({ channel }, host) => ({
    ...(await connectionOf(host, channel)),
    agentId: host.config().channels[channel].agent ?? host.agent(undefined).id,
    peers: allPeers(host).filter((peer) => peer.channel === channel),
  }),
  async 'channels.connect'({ channel, token, agentId }, host) {
    const { id, isDefault } = host.agent(agentId);
    const agent = agentId === undefined ? {} : { agent: isDefault ? undefined : id };
    const opened = await openChannel({ ...host.config().channels[channel], botToken: token }, host.secrets);
    const signal = AbortSignal.timeout(CONNECT_MS);
    const bot = await opened.identify(signal);
    await opened.claim(signal);
    const { reference, notice } = await keepSecret(host, tokenName(channel), token);
    await save(host, channel, { enabled: true, botToken: reference, ...agent });
    await wake(host, { reconnect: true });
    return { bot, notice };
  },
  async 'channels.enable'({ channel, enabled }, host) {
    if (enabled && !host.config().channels[channel].botToken)
      throw new ApusError('not_set_up', `${titles[channel]} has no bot yet. Run "apus ${channel} setup".`);
    await save(host, channel, { enabled });
    return {};
  },
  async 'channels.disconnect'({ channel }, host) {
    const name = referencedSecret(host.config().channels[channel].botToken);
    await save(host, channel, { botToken: undefined });
    if (name && isStored(host.paths, name)) await host.secrets.remove(name);
    return {};
  },
  async 'channels.wake'(input, host) {
    await wake(host, input);
    return {};
  },
  'channels.connection': (_, host) => connectionHere(host),
  'pairing.list': (_, host) => ({ requests: waitingRequests(host.stateDatabase()), peers: allPeers(host) }),
  'pairing.approve'({ code, as }, host) {
    const peer = requested(host, code);
    if (peer.role === 'group' && as === 'owner')
      throw new ApusError(
        'invalid_input',
        `${peer.name} is a group, which cannot be you. Write to the bot directly for a code of your own.`,
      );
    const role = peer.role === 'group' ? 'group' : as;
    if (role) return decide(host, peer, role);
    throw new ApusError('invalid_input', `Say who ${peer.name} is: you (--me), or someone else (--guest).`);
  },
  'pairing.deny': ({ code }, host) => decide(host, requested(host, code), 'denied'),
  'pairing.remove'({ channel, id }, host) {
    const peer = allPeers(host).find((each) => each.channel === channel && each.id === plainId(id));
    if (!peer)
      throw new ApusError(
        'not_found',
        `No one with the id ${id} is paired. "apus pairing list" shows who is.`,
      );
    if (!peer.isInConfig) return decide(host, peer);
    const setting = `channels.${channel}.${peer.role === 'group' ? 'groups' : 'allowFrom'}`;
    throw new ApusError(
      'conflict',
      `${id} is allowed by ${setting} in ${host.paths.config}. Take it out there.`,
    );
  },
};
