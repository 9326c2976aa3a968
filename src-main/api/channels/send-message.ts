// What the `message` tool does. Each audience that has it holds private context, so only the owner is reached unasked.
import type { ToolScope } from '../../agent/tools/tool.ts';
import { listPeers } from '../../channels/access.ts';
import { channelsInUse, titles } from '../../channels/open.ts';
import { plainId } from '../../channels/peers.ts';
import type { Peer } from '../../contract/channels.ts';
import { backgroundRuns } from '../../contract/context.ts';
import { ApusError } from '../../contract/error.ts';
import { kindNames } from '../../contract/spend-words.ts';
import { deliver, ownerChat } from '../deliver.ts';
import type { Host } from '../host.ts';

const MAX_IN_A_TURN = 10;
const MAX_CHARS = 20_000;
const THE_OWNER = /^(|owner|me|user|last|telegram)$/i;

interface Request {
  text: string;
  to?: string | null;
  sessionKey: string;
  sent: { count: number };
}

function recipient(host: Host, to: string, { audience }: ToolScope): Peer {
  const inUse = channelsInUse(host.config());
  const peers = listPeers(host.stateDatabase(), host.config()).filter(
    ({ role, channel }) => role !== 'denied' && inUse.includes(channel),
  );
  const byId = peers.filter(({ id }) => id === plainId(to));
  const found =
    byId.length > 0 ? byId : peers.filter(({ name }) => name.toLowerCase().includes(to.toLowerCase()));
  const peer = found.length === 1 ? found[0] : undefined;
  if (peer && (peer.role === 'owner' || audience === 'main')) return peer;
  if (audience !== 'main')
    throw new ApusError('forbidden', 'A background run can message only your owner. Leave "to" out.');
  const known = peers.map(({ id, name }) => `${JSON.stringify(name)} (${id})`).join(', ') || 'no one';
  const problem = found.length > 1 ? 'fits more than one; give an id' : 'is not paired';
  throw new ApusError('not_found', `"${to}" ${problem}. Paired: ${known}. For your owner, leave "to" out.`);
}

export async function sendMessage(
  host: Host,
  { text, to, sessionKey, sent }: Request,
  scope: ToolScope,
): Promise<string> {
  if (text.length > MAX_CHARS)
    throw new ApusError('too_large', `A message can have at most ${MAX_CHARS} characters.`);
  if (sent.count >= MAX_IN_A_TURN)
    throw new ApusError('forbidden', `One turn can send at most ${MAX_IN_A_TURN} messages.`);
  const wanted = to?.trim() ?? '';
  const isApp = wanted.toLowerCase() === 'app';
  const peer = isApp || THE_OWNER.test(wanted) ? undefined : recipient(host, wanted, scope);
  if (peer && peer.role !== 'owner') {
    const who = `${peer.name} (${peer.id}) on ${titles[peer.channel]}`;
    await scope.approve({
      question: `Send this to ${who}?`,
      detail: text,
      needs: [{ key: ['message', peer.channel, peer.id], allows: `Your agent may send anything to ${who}` }],
    });
  }
  sent.count++;
  const run = backgroundRuns.find((each) => sessionKey.startsWith(`background:${each}/`));
  deliver(host, scope.workspace.agent.id, {
    text,
    from: run ? kindNames[run] : 'Your agent',
    to: peer ? { channel: peer.channel, to: peer.id } : isApp ? { channel: 'app' } : undefined,
    untrusted: scope.by.untrusted,
  });
  const channel = isApp ? undefined : (peer ?? ownerChat(host))?.channel;
  return channel
    ? `On its way to ${peer?.name ?? 'your owner'} on ${titles[channel]}.`
    : 'It is in your owner’s Inbox in Apus.';
}
