// A channel's life in the gateway. Its connection comes and goes with the network and the settings; turns go on meanwhile.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { readKey } from '../../agent/conversation-key.ts';
import { ChannelError, retryDelayMs, type Channel } from '../../channels/channel.ts';
import { channelsInUse, openChannel, titles } from '../../channels/open.ts';
import { dropQuestions } from '../../channels/outbox.ts';
import type { ChannelName, Connection } from '../../contract/channels.ts';
import { toFailure } from '../../contract/error.ts';
import { waitForLock } from '../../platform/lock.ts';
import { logFailure } from '../../platform/log.ts';
import { maskKeys } from '../../platform/masking.ts';
import { afterRebuild } from '../../platform/rebuilding.ts';
import { deliver, ownerChat } from '../deliver.ts';
import type { Host } from '../host.ts';
import { showHeldUp } from './alerts.ts';
import { createAnswerer } from './answerer.ts';
import { hear } from './hear.ts';
import { relayQuestions } from './questions.ts';
import { createSender } from './sender.ts';
import type { Running } from './wake.ts';

// For what only the owner can mend.
const SLOW_RETRY_MS = 30_000;

export function runChannel(host: Host, name: ChannelName): Running {
  const stopping = new AbortController();
  let attempt = new AbortController();
  let connection: Connection = { state: 'connecting' };
  let channel: Channel | undefined;
  let failures = 0;
  const sender = createSender(host, { name, channel: () => channel });
  const answerer = createAnswerer(host, () => channel, flush);
  const stopRelaying = relayQuestions(
    host,
    (key, turnId) =>
      ['cron', 'background'].includes(readKey(key).audience)
        ? ownerChat(host, name)
        : answerer.originOf(key, turnId),
    flush,
  );

  function flush(): void {
    if (channel) sender.flush();
    else if (connection.state === 'off') showHeldUp(host, name, `${titles[name]} is switched off.`);
    else if (connection.problem && failures > 1) showHeldUp(host, name, connection.problem);
  }

  function become(next: Connection): void {
    if (isDeepStrictEqual(next, connection)) return;
    connection = next;
    host.emit({ type: 'channels.changed' });
  }

  async function listen(signal: AbortSignal): Promise<never> {
    const opened = await openChannel(host.config().channels[name], host.secrets);
    const bot = await opened.identify(signal);
    signal.throwIfAborted();
    channel = opened;
    answerer.resume();
    flush();
    return opened.listen(async (batch) => {
      await afterRebuild(host.paths);
      signal.throwIfAborted();
      // One flush of the disk for a batch, which can have a hundred.
      if (batch.length > 0)
        host.stateDatabase().transaction(() => batch.forEach((heard) => hear(host, heard, answerer)));
      failures = 0;
      become({ state: 'working', bot });
      flush();
    }, signal);
  }

  /** Gives the time until the next try. */
  function noteFailure(error: unknown): number {
    const { trouble, advice } = error instanceof ChannelError ? error : new ChannelError('later', '');
    const problem = maskKeys(toFailure(error).message);
    const needsOwner = trouble === 'token' || trouble === 'rival';
    // A rival takes the messages that come in, but leaves sending alone.
    if (trouble !== 'rival') channel = undefined;
    failures += needsOwner ? 2 : 1;
    if (problem !== connection.problem) logFailure(name, error);
    become({ state: 'failed', problem, bot: connection.bot });
    if (needsOwner) {
      const id = `${name}:${trouble}:${new Date().toISOString().slice(0, 10)}`;
      deliver(host, host.agent(undefined).id, {
        id,
        from: titles[name],
        text: problem,
        isNotice: true,
        to: { channel: 'app' },
      });
    }
    flush();
    return advice.waitMs ?? (needsOwner ? SLOW_RETRY_MS : retryDelayMs(failures - 1));
  }

  async function connectOnce(signal: AbortSignal): Promise<void> {
    const isOn = channelsInUse(host.config()).includes(name);
    const aborted = once(signal, 'abort');
    try {
      // A locked keychain can keep a look-up waiting, which must not keep the gateway from stopping.
      if (isOn) return void (await Promise.race([listen(signal), aborted]));
      become({ state: 'off' });
      flush();
      await aborted;
    } catch (error) {
      if (!signal.aborted) await sleep(noteFailure(error), undefined, { signal }).catch(() => undefined);
    }
  }

  async function live(): Promise<void> {
    const release = await waitForLock(host.paths.lock(name), { signal: stopping.signal }).catch(
      () => undefined,
    );
    if (release) dropQuestions(host.stateDatabase());
    while (!stopping.signal.aborted) {
      attempt = new AbortController();
      await connectOnce(attempt.signal).catch((error: unknown) => {
        logFailure(name, error);
        return sleep(SLOW_RETRY_MS, undefined, { signal: attempt.signal }).catch(() => undefined);
      });
      attempt.abort();
    }
    await Promise.all([answerer.close(), sender.close()]);
    stopRelaying();
    release?.();
  }
  const ended = live().catch((error: unknown) => logFailure(name, error));

  return {
    connection: () => connection,
    flush,
    reconnect() {
      [channel, failures] = [undefined, 0];
      become({ state: 'connecting' });
      attempt.abort();
    },
    stop() {
      // At once, so that a turn which is stopped along with the gateway is known to be unanswered.
      void answerer.close();
      stopping.abort();
      attempt.abort();
      return ended;
    },
  };
}
