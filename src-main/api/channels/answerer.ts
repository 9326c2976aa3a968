// Turns stored messages into turns, and turns into replies: in order within a conversation, conversations side by side.
// A reply enters the outbox in the transaction that closes its message, so a restart neither loses nor repeats one.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isGroupKey } from '../../agent/conversation-key.ts';
import { findTurn, touchConversation } from '../../agent/conversations.ts';
import { toTurn } from '../../agent/transcript.ts';
import { admit } from '../../channels/access.ts';
import type { Address, Channel, Incoming } from '../../channels/channel.ts';
import { compose } from '../../channels/compose.ts';
import * as incoming from '../../channels/incoming.ts';
import { createLanes } from '../../channels/lanes.ts';
import { literal } from '../../channels/markdown.ts';
import { titles } from '../../channels/open.ts';
import { post } from '../../channels/outbox.ts';
import { addressNow, chatTitle, conversationAt } from '../../channels/peers.ts';
import { whyUnfinished } from '../../contract/chat-words.ts';
import { replyText, type Turn } from '../../contract/chat.ts';
import { toFailure } from '../../contract/error.ts';
import { logFailure } from '../../platform/log.ts';
import { maskKeys } from '../../platform/masking.ts';
import { againOnceThereIsRoom } from '../../platform/once-there-is-room.ts';
import { sha256 } from '../../platform/text.ts';
import { deliver } from '../deliver.ts';
import type { Host } from '../host.ts';
import { sendTurn } from '../send-turn.ts';

const WAIT_FOR_MORE_MS = 1000;
// So that a message which brings the gateway down cannot do so for ever.
const MAX_TRIES = 3;
const RESUMED = '\n\n[Apus was restarted while you answered this. Do not repeat the steps that were done.]';
const SORRY = 'Sorry, I cannot answer just now.';
const ENOUGH = 'I have reached the limit that my owner set for a day. Please try again tomorrow.';

const today = () => new Date().toISOString().slice(0, 10);

/** Why it failed, and what was kept from the model, are for the owner alone. */
function replyOf(turn: Turn, isPrivate: boolean): string {
  const problem = whyUnfinished(turn) ?? turn.error;
  const remarks = isPrivate ? [problem, turn.warning] : [turn.status === 'done' ? undefined : SORRY];
  const said = [replyText(turn), ...remarks.map((remark) => literal(remark ?? ''))];
  return said.filter((text) => text.trim()).join('\n\n') || 'The model sent an empty reply.';
}

export function createAnswerer(host: Host, channel: () => Channel | undefined, flush: () => void) {
  const database = host.stateDatabase();
  const lanes = createLanes('answering a message', (sessionKey): Promise<void> =>
    work(sessionKey).catch((error: unknown) => {
      againOnceThereIsRoom(error, host.paths.root, () => lanes.start(sessionKey));
      throw error;
    }),
  );
  const current = new Map<string, { stop: AbortController; address: Address; turnId?: string }>();
  let isClosing = false;

  /** What became of a turn that an earlier gateway started. One that was queued may be running again by now. */
  async function earlierTurn(agentId: string, key: string, turnId: string): Promise<Turn | undefined> {
    const work = () => Promise.resolve(findTurn(host.agentDatabase(agentId), turnId));
    const stored = await host.turns.run(agentId, key, {
      turnId: randomUUID(),
      onWait: () => undefined,
      work,
    });
    return stored && toTurn(stored);
  }

  function isOverLimit({ address }: Incoming, agentId: string): boolean {
    const limit = host.config().channels[address.channel].guestAnswersPerDay;
    if (incoming.guestTurnsInADay(database) < limit) return false;
    post(database, `enough:${address.chat}:${today()}`, { address, markdown: ENOUGH });
    deliver(host, agentId, {
      id: `guest-limit:${today()}`,
      from: titles[address.channel],
      isNotice: true,
      text: `Other people have had ${limit} answers in 24 hours, so they get no more for now. To allow more, raise \`channels.${address.channel}.guestAnswersPerDay\`.`,
    });
    return true;
  }

  /** Gives the reply, if there is one. */
  async function answer(
    sessionKey: string,
    batch: incoming.Waiting[],
    role: 'owner' | 'guest',
    through: Channel,
    signal: AbortSignal,
  ) {
    const messages = batch.map(({ message }) => message);
    const [{ message: first, turnId: earlierId, tries }] = batch as [incoming.Waiting];
    const { address, command } = first;
    const agentId = host.agent(host.config().channels[address.channel].agent).id;
    const isPrivate = role === 'owner' && first.groupName === undefined;
    const earlier = earlierId ? await earlierTurn(agentId, sessionKey, earlierId) : undefined;
    if (earlier?.status === 'done' || earlier?.status === 'failed') return replyOf(earlier, isPrivate);
    if (tries >= MAX_TRIES)
      return 'Apus was restarted each time that I tried to answer this. Please send it again.';
    const isCounted = role === 'guest' && !command;
    if (isCounted && !earlierId && isOverLimit(first, agentId)) return undefined;

    const turnId = randomUUID();
    incoming.noteTurn(database, messages, turnId, isCounted);
    const { message, problems } = command
      ? { message: { text: `/${command}` }, problems: [] }
      : await compose(messages, { channel: through, role, signal });
    signal.throwIfAborted();
    if (problems.length > 0)
      post(database, `unread:${first.id}`, { address, markdown: literal(problems.join('\n')) });
    if (!message) return undefined;
    flush();
    const title = chatTitle(database, address, first.groupName ?? first.sender.name);
    touchConversation(host.agentDatabase(agentId), sessionKey, { text: title, at: new Date().toISOString() });
    const text = message.text + (earlier?.parts.some(({ type }) => type === 'tool') ? RESUMED : '');
    Object.assign(current.get(sessionKey) ?? {}, { turnId });
    const attendant = isPrivate ? 'channel' : undefined;
    const turn = await sendTurn(host, agentId, { ...message, text, sessionKey, turnId, attendant }, signal);
    if (isClosing && turn.status !== 'done') signal.throwIfAborted();
    for (const notice of isPrivate && roleIn(sessionKey, first) ? (turn.notices ?? []) : [])
      post(database, `notice:${today()}:${address.chat}:${sha256(notice)}`, {
        address,
        markdown: literal(notice),
      });
    return replyOf(turn, isPrivate);
  }

  /** Asked before the turn and after it, since the owner can remove someone at any time. */
  function roleIn(sessionKey: string, message: Incoming) {
    const address = addressNow(database, message.address);
    const role = admit(database, host.config().channels[address.channel], { ...message, address });
    const isSame = isGroupKey(conversationAt(database, address)) === isGroupKey(sessionKey);
    return isSame && (role === 'owner' || role === 'guest') ? role : undefined;
  }

  async function settle(sessionKey: string, batch: incoming.Waiting[], through: Channel): Promise<void> {
    const messages = batch.map(({ message }) => message);
    const [first] = messages as [Incoming];
    const { address, groupName } = first;
    const role = roleIn(sessionKey, first);
    let markdown: string | undefined;
    if (role) {
      const stop = new AbortController();
      current.set(sessionKey, { stop, address });
      const stopTyping = through.showTyping(address);
      try {
        markdown = await answer(sessionKey, batch, role, through, stop.signal);
      } catch (error) {
        if (isClosing) return;
        if (!stop.signal.aborted) logFailure('answering a message', error);
        markdown = isGroupKey(sessionKey) ? SORRY : literal(maskKeys(toFailure(error).message));
      } finally {
        stopTyping();
        current.delete(sessionKey);
      }
    }
    database.transaction(() => {
      if (!incoming.closeIncoming(database, messages) || !markdown || !roleIn(sessionKey, first)) return;
      const now = addressNow(database, address);
      const replyTo = groupName && now.chat === address.chat ? first.messageId : undefined;
      post(database, first.id, { address: now, markdown, replyTo });
    });
    flush();
  }

  async function work(sessionKey: string): Promise<void> {
    for (let waitedWith = 0; ;) {
      const through = channel();
      if (isClosing || !through) return;
      const waiting = incoming.waitingIn(database, sessionKey);
      const batch = incoming.nextBatch(waiting);
      const last = batch.at(-1);
      if (!last) return;
      const isOpen = !last.turnId && last === waiting.at(-1) && incoming.mayHaveMore(last.message);
      const shouldWait = isOpen && batch.length > waitedWith;
      waitedWith = shouldWait ? batch.length : 0;
      await (shouldWait ? sleep(WAIT_FOR_MORE_MS) : settle(sessionKey, batch, through));
    }
  }

  return {
    start: lanes.start,
    resume: () => incoming.conversationsWaiting(database).forEach(lanes.start),
    interrupt: (sessionKey: string) => current.get(sessionKey)?.stop.abort(),
    /** Where a turn came from, if it came from a channel. */
    originOf(sessionKey: string, turnId: string): Address | undefined {
      const answering = current.get(sessionKey);
      return answering?.turnId === turnId ? answering.address : undefined;
    },
    /** What is unanswered stays stored. */
    close(): Promise<void> {
      isClosing = true;
      for (const { stop } of current.values()) stop.abort();
      return lanes.idle();
    },
  };
}
export type Answerer = ReturnType<typeof createAnswerer>;
