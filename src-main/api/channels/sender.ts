// Sends the outbox: in order within each chat, and chats side by side, so one that must wait holds up no other.
import { setTimeout as sleep } from 'node:timers/promises';
import { ChannelError, retryDelayMs, type Address, type Channel } from '../../channels/channel.ts';
import { createLanes } from '../../channels/lanes.ts';
import * as outbox from '../../channels/outbox.ts';
import { markUnreachable, movePeer, peerAt } from '../../channels/peers.ts';
import type { ChannelName } from '../../contract/channels.ts';
import { toFailure } from '../../contract/error.ts';
import { daysAgo } from '../../platform/clock.ts';
import { logFailure } from '../../platform/log.ts';
import type { Host } from '../host.ts';
import { showHeldUp, showInstead } from './alerts.ts';

const LAST_SEND_MS = 3000;
const UNSURE =
  'Apus was restarted while it was sending a message here. If one is missing, ask me to repeat it.';

export interface Sending {
  name: ChannelName;
  /** Undefined while there is no connection. */
  channel: () => Channel | undefined;
  /** The longest that it waits in order to try again. */
  patienceMs?: number;
}

/** For the holder of the channel's lock. */
export function createSender(host: Host, { name, channel, patienceMs = Infinity }: Sending) {
  const database = host.stateDatabase();
  const lanes = createLanes(`sending to ${name}`, (chat) => drain({ channel: name, chat }));
  const closing = new AbortController();
  const cutOff = new AbortController();

  function giveUp(unsent: outbox.Unsent, why: string): void {
    showInstead(host, unsent, `This was not sent. ${why}`);
    outbox.closeLetter(database, unsent.id);
  }

  async function sendParts(through: Channel, unsent: outbox.Unsent): Promise<void> {
    const { id, letter, isInFlight } = unsent;
    // No service says whether a message arrived. It most likely did, so the reader is told, and not sent it twice.
    if (isInFlight) {
      showInstead(host, unsent, 'Apus was closed while it sent this, so it may not have arrived.');
      if (!id.startsWith('unsure:'))
        outbox.post(database, `unsure:${id}`, { address: letter.address, markdown: UNSURE });
    }
    for (const [at, send] of (await through.parts(letter)).entries()) {
      if (at < unsent.partsSent + isInFlight) continue;
      // It may have been withdrawn meanwhile.
      const isOver = closing.signal.aborted || outbox.unsentTo(database, letter.address, 1)[0]?.id !== id;
      outbox.noteProgress(database, id, at, !isOver);
      if (isOver) return;
      await send(cutOff.signal).catch((error: unknown) => {
        if (!cutOff.signal.aborted) outbox.noteProgress(database, id, at, false);
        throw error;
      });
    }
    outbox.closeLetter(database, id);
  }

  /** Gives the time to wait before the next try. */
  function recover(unsent: outbox.Unsent, error: unknown, failures: number): number {
    const { address } = unsent.letter;
    const { code, message } = toFailure(error);
    // A disk that is full or busy is no fault of the message.
    const { trouble, advice } =
      error instanceof ChannelError
        ? error
        : new ChannelError(code === 'file_failed' ? 'later' : 'refused', message);
    if (advice.waitMs) outbox.holdUntil(database, unsent.id, Date.now() + advice.waitMs);
    else if (advice.movedTo) {
      movePeer(database, peerAt(address), advice.movedTo);
      outbox.readdress(database, address, advice.movedTo);
      flush();
    } else if (trouble === 'closed' || trouble === 'refused') {
      logFailure(`sending to ${name}`, error);
      if (trouble === 'closed') markUnreachable(database, peerAt(address));
      giveUp(unsent, message);
    } else {
      // One hiccup is not worth a second notification.
      if (failures > 0 || patienceMs < Infinity) showHeldUp(host, name, message, address.chat);
      return patienceMs < Infinity ? Infinity : retryDelayMs(failures);
    }
    return 0;
  }

  async function drain(address: Address): Promise<void> {
    for (let failures = 0, pauseMs = 0; !closing.signal.aborted;) {
      const [unsent] = outbox.unsentTo(database, address, 1);
      const through = channel();
      if (!unsent || !through) return;
      pauseMs = Math.max(pauseMs, unsent.notBeforeMs - Date.now());
      if (pauseMs > patienceMs) return;
      if (pauseMs > 0) {
        await sleep(pauseMs, undefined, { signal: closing.signal }).catch(() => undefined);
        if (!closing.signal.aborted) outbox.holdUntil(database, unsent.id, 0);
        pauseMs = 0;
      } else if (unsent.at < daysAgo(1)) giveUp(unsent, 'It had waited for more than a day.');
      else {
        try {
          await sendParts(through, unsent);
          failures = 0;
        } catch (error) {
          if (!cutOff.signal.aborted) pauseMs = recover(unsent, error, failures++);
        }
      }
    }
  }

  function flush(): void {
    if (!closing.signal.aborted) for (const chat of outbox.chatsWaiting(database, name)) lanes.start(chat);
  }

  return {
    flush,
    idle: lanes.idle,
    /** A part that is on its way is given time to be confirmed. */
    async close(): Promise<void> {
      closing.abort();
      const timer = setTimeout(() => cutOff.abort(), LAST_SEND_MS);
      await lanes.idle();
      clearTimeout(timer);
    },
  };
}
