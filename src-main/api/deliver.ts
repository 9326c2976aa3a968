// A message that no one asked for, on its way to the owner or to a chat that the owner has named.
import { randomUUID } from 'node:crypto';
import { findTurn } from '../agent/conversations.ts';
import type { Address } from '../channels/channel.ts';
import { literal } from '../channels/markdown.ts';
import { channelsInUse, titles } from '../channels/open.ts';
import { post, wasPosted, type Alert } from '../channels/outbox.ts';
import { chatTitle, conversationAt, isOwner, lastOwnerChat, peerAt, plainId } from '../channels/peers.ts';
import { channelName, type ChannelName } from '../contract/channels.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { maskKeys } from '../platform/masking.ts';
import { INBOX, recordAlert, tellInApp } from './channels/alerts.ts';
import { wakeSoon } from './channels/wake.ts';
import type { Host } from './host.ts';

export interface Delivery {
  text: string;
  /** Who speaks, in the owner's words: "Heartbeat", or a job's name. */
  from: string;
  /** A second delivery with the same id is dropped. */
  id?: string;
  /** Omitted: the owner's last private channel, or else the app. */
  to?: { channel: string; to?: string };
  /** The run that wrote it. If that had read outside text, so has the conversation where this lands. */
  turnId?: string;
  /** The same, for a run that is not over. */
  untrusted?: boolean;
  /** Apus's own words, from which the app leaves out commands. A model's are shown as they are. */
  isNotice?: boolean;
}

type Destination = 'app' | 'owner' | { channel: ChannelName; chat?: string; topic?: number };

function readDestination(to: Delivery['to']): Destination {
  const name = to?.channel.trim().toLowerCase() ?? 'owner';
  if (name === 'app') return name;
  if (name === 'owner' || name === 'last') return 'owner';
  const channel = channelName.safeParse(name).data;
  if (!channel) {
    const known = ['app', ...channelName.options].join(' or ');
    throw new ApusError('invalid_input', `There is no channel "${to?.channel}". Choose ${known}.`);
  }
  if (!to?.to || to.to === 'owner') return { channel };
  const [, chat, topic] = /^(-?\d{1,16}|@\w{4,32})(?::topic:(\d{1,10}))?$/.exec(plainId(to.to)) ?? [];
  if (chat) return { channel, chat, topic: topic ? Number(topic) : undefined };
  throw new ApusError(
    'invalid_input',
    `"${to.to}" is not a ${titles[channel]} chat. Give the id of one that is paired, or none for your own chat. "apus pairing list" shows them.`,
  );
}

/** Throws if no delivery could ever go there. */
export const checkDestination = (to: Delivery['to']): void => void readDestination(to);

/** The owner's last private chat, on a channel that is switched on. */
export function ownerChat(host: Host, only?: ChannelName): Address | undefined {
  const channels = channelsInUse(host.config()).filter((name) => !only || name === only);
  const owner = channels.length > 0 ? lastOwnerChat(host.stateDatabase(), channels) : undefined;
  return owner && { channel: owner.channel, chat: owner.id };
}

/** Undefined is the app. */
function addressFor(host: Host, to: Delivery['to']): Address | undefined {
  const destination = readDestination(to);
  if (destination === 'app') return undefined;
  if (destination === 'owner') return ownerChat(host);
  const { channel, chat, topic } = destination;
  if (!channelsInUse(host.config()).includes(channel))
    throw new ApusError('not_set_up', `${titles[channel]} is not switched on.`);
  const address = chat ? { channel, chat, topic } : ownerChat(host, channel);
  if (address) return address;
  throw new ApusError('not_found', `Your own ${titles[channel]} chat is not paired, or has blocked the bot.`);
}

function sendTo(host: Host, address: Address, alert: Alert): void {
  const database = host.stateDatabase();
  const { agentId, from, text } = alert;
  const isForOwner = isOwner(database, peerAt(address));
  // One agent's words stay out of another's conversations, unless the owner quotes them there.
  const isItsChannel =
    (host.config().channels[address.channel].agent ?? host.agent(undefined).id) === agentId;
  const there = { key: conversationAt(database, address), title: chatTitle(database, address) };
  // A job's name is the owner's business.
  recordAlert(host, isItsChannel ? there : INBOX, isForOwner ? alert : { ...alert, from: 'Your agent' });
  const heading = `**${literal(isItsChannel ? from : `${from} (${agentId})`)}**\n\n`;
  post(database, alert.id, { address, markdown: isForOwner ? heading + text : text, alert });
  wakeSoon(host);
}

/** It is stored before this returns, and sent when it can be. What cannot go where it should goes to the app. */
export function deliver(host: Host, agentId: string, delivery: Delivery): void {
  const database = host.stateDatabase();
  const id = `alert:${agentId}:${delivery.id ?? randomUUID()}`;
  const text = maskKeys(delivery.text.toWellFormed()).trim();
  if (!text || wasPosted(database, id)) return;
  const run = delivery.turnId ? findTurn(host.agentDatabase(agentId), delivery.turnId) : undefined;
  const from = maskKeys(delivery.from).replace(/\s+/g, ' ').trim() || 'Apus';
  const { untrusted = run?.untrusted, isNotice } = delivery;
  const alert = { id, agentId, from, text, untrusted, isNotice };
  let address: Address | undefined;
  let why: string | undefined;
  try {
    address = addressFor(host, delivery.to);
  } catch (error) {
    why = `This was not sent. ${toFailure(error).message}`;
  }
  if (address) return sendTo(host, address, alert);
  tellInApp(host, alert, why);
  post(database, id);
}

/** Whether the owner alone reads what goes there. */
export function isOwnerOnly(host: Host, to: Delivery['to']): boolean {
  try {
    const destination = readDestination(to);
    if (typeof destination === 'string' || !destination.chat) return true;
    return isOwner(host.stateDatabase(), { channel: destination.channel, id: destination.chat });
  } catch {
    return false;
  }
}
