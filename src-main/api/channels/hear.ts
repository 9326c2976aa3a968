// What is done at once with each thing that a channel reports. Nothing here waits, and all of it is safe to repeat.
import { admit, knownPeer } from '../../channels/access.ts';
import type { Address, Heard, Incoming } from '../../channels/channel.ts';
import { closeIncoming, storeIncoming, waitingIn } from '../../channels/incoming.ts';
import { post, readdress } from '../../channels/outbox.ts';
import { closeRequest, requestPairing } from '../../channels/pairing.ts';
import * as peers from '../../channels/peers.ts';
import type { Host } from '../host.ts';
import type { Answerer } from './answerer.ts';
import { hearPress } from './questions.ts';

const REPEAT_CODE_MS = 600_000;
const MAX_WAITING_FOR_A_GUEST = 30;
const HELP = 'Write to me here, or send a photo or a document. /new starts afresh, and /stop stops a reply.';

function askOwner(host: Host, address: Address, name: string, isGroup: boolean) {
  const request = requestPairing(host.stateDatabase(), { ...peers.peerAt(address), name, isGroup });
  if (request) host.emit({ type: 'channels.changed' });
  return request;
}

function giveCode(host: Host, { address, sender, groupName }: Incoming): void {
  const request = askOwner(host, address, groupName ?? sender.name, groupName !== undefined);
  if (!request) return;
  const { code, expiresAt, isGroup } = request;
  const round = Math.ceil((Date.parse(expiresAt) - Date.now()) / REPEAT_CODE_MS);
  post(host.stateDatabase(), `code:${code}:${round}`, {
    address,
    markdown:
      `${isGroup ? 'This group’s' : 'Your'} pairing code is \`${code}\`\n\n` +
      `I answer only once my owner has approved it, in Apus under Activity or with \`apus pairing approve ${code}\`. It lasts an hour.`,
  });
}

function hearMessage(host: Host, heard: Incoming, answerer: Answerer): void {
  const database = host.stateDatabase();
  const { address, sender, command, album } = heard;
  const conversation = peers.conversationAt(database, address);
  const waiting = waitingIn(database, conversation).map((row) => row.message);
  // Only one picture of an album has the caption that mentions the bot.
  const message =
    album && waiting.some((each) => each.album === album) ? { ...heard, isAddressed: true } : heard;
  const role = admit(database, host.config().channels[address.channel], message);
  if (role === 'pair') return giveCode(host, message);
  if (role === 'ignore') return;
  const reply = (id: string, markdown: string) => post(database, id, { address, markdown });
  if (role === 'guest' && !command && waiting.length >= MAX_WAITING_FOR_A_GUEST)
    return reply(
      `full:${waiting[0]?.id}`,
      'Too many messages are waiting. Send that again once I have caught up.',
    );

  database.transaction(() => {
    if (!storeIncoming(database, conversation, message)) return;
    if (role === 'owner' && message.groupName === undefined)
      peers.recordPeer(database, { channel: address.channel, ...sender, role });
    if (!command || command === 'new') return answerer.start(conversation);
    closeIncoming(database, [message]);
    if (command !== 'stop') return reply(message.id, HELP);
    // A guest can stop only their own.
    const stopped = waiting.filter((each) => role === 'owner' || each.sender.id === sender.id);
    closeIncoming(database, stopped);
    if (waiting[0] && stopped.includes(waiting[0])) answerer.interrupt(conversation);
    const others = stopped.length > 1 ? ' I have also dropped the messages that were waiting.' : '';
    reply(message.id, stopped.length > 0 ? `Stopped.${others}` : 'There is nothing of yours to stop.');
  });
}

export function hear(host: Host, heard: Heard, answerer: Answerer): void {
  if (heard.type === 'message') return hearMessage(host, heard.message, answerer);
  if (heard.type === 'press') return hearPress(host, heard);
  const database = host.stateDatabase();
  const { address } = heard;
  const key = peers.peerAt(address);
  const settings = host.config().channels[address.channel];
  const known = knownPeer(database, settings, key);
  if (heard.type === 'moved') {
    if (!known) return;
    database.transaction(() => {
      peers.recordPeer(database, known);
      peers.movePeer(database, key, heard.to);
      readdress(database, address, heard.to);
    });
  } else if (heard.type === 'removed') {
    closeRequest(database, key);
    if (known?.role === 'group') peers.removePeer(database, key);
    else peers.markUnreachable(database, key);
  } else if (!known && settings.groupPolicy !== 'disabled') {
    const adder = knownPeer(database, settings, { ...key, id: heard.senderId })?.role;
    if (adder === 'owner') peers.recordPeer(database, { ...key, name: heard.groupName, role: 'group' });
    else if (adder !== 'denied') askOwner(host, address, heard.groupName, true);
  }
  host.emit({ type: 'channels.changed' });
}
