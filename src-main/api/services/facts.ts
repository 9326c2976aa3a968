// Sets one timer after the owner's last message. With nothing unread there is no timer, and nothing is loaded.
import { existsSync } from 'node:fs';
import { readKey } from '../../agent/conversation-key.ts';
import { toFailure } from '../../contract/error.ts';
import { hasUnread } from '../../memory/facts/unread.ts';
import { logFailure } from '../../platform/log.ts';
import type { Service } from './service.ts';

/** After these, it waits for the owner's next message. */
const RETRIES_MS = [1, 4, 20].map((hours) => hours * 3_600_000);

export const startFacts: Service = (host) => {
  const cancels = new Map<string, () => void>();
  const runs = new Set<Promise<void>>();
  const settings = () => host.config().memory.facts;

  async function run(agentId: string, signal: AbortSignal, failures: number): Promise<void> {
    try {
      if (!settings().extract) return;
      const { extractFacts } = await import('../extract-facts.ts');
      const { left } = await extractFacts(host, agentId, signal, { onlyIfIdle: true });
      if (left > 0 && !signal.aborted) wait(agentId);
    } catch (error) {
      if (signal.aborted) return;
      // The owner has been told of the cap already.
      if (toFailure(error).code !== 'over_budget') logFailure('drawing facts from conversations', error);
      if (failures < RETRIES_MS.length) wait(agentId, failures + 1);
    }
  }

  /** It also stops a run under way, whose write would change the prompt between two messages. */
  function wait(agentId: string, failures = 0): void {
    cancels.get(agentId)?.();
    const stop = new AbortController();
    const start = () => {
      const running = run(agentId, stop.signal, failures).finally(() => runs.delete(running));
      runs.add(running);
    };
    const timer = setTimeout(start, RETRIES_MS[failures - 1] ?? settings().idleSeconds * 1000).unref();
    cancels.set(agentId, () => (clearTimeout(timer), stop.abort()));
  }

  const stopListening = host.onEvent((event) => {
    if (event.type === 'turn.updated' && readKey(event.sessionKey).audience === 'main') wait(event.agentId);
  });
  try {
    for (const { id } of host.agents())
      if (existsSync(host.paths.agentDatabase(id)) && hasUnread(host.agentDatabase(id))) wait(id);
  } catch (error) {
    logFailure('looking for messages to draw facts from', error);
  }
  return async () => {
    stopListening();
    for (const cancel of cancels.values()) cancel();
    await Promise.all(runs);
  };
};
