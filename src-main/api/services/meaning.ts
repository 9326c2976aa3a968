// Keeps the vectors up to date, so that no search has to. While search by meaning is off, it loads nothing.
import { toFailure } from '../../contract/error.ts';
import { logFailure } from '../../platform/log.ts';
import type { Service } from './service.ts';

const SOON_MS = 3000;
/** A turn seldom comes alone, and each round may load the model. */
const AFTER_CHANGE_MS = 60_000;
/** When the app keeps the watcher, the gateway is not told of edits. */
const EVERY_MS = 10 * 60_000;

export const startMeaning: Service = (host) => {
  const stopper = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let dueAt = Infinity;
  let round = Promise.resolve();
  let lastFailure = '';

  function report(error: unknown): void {
    const { message } = toFailure(error);
    if (!stopper.signal.aborted && message !== lastFailure) logFailure('Reading memory for meaning', error);
    lastFailure = message;
  }
  async function readAll(): Promise<void> {
    if (stopper.signal.aborted || host.configProblem() || !host.config().memory.meaning.enabled) return;
    plan(EVERY_MS);
    const { readInBackground } = await import('../handlers/meaning.ts');
    for (const { id } of host.agents()) await readInBackground(host, id, stopper.signal).catch(report);
  }
  function plan(afterMs: number): void {
    if (performance.now() + afterMs >= dueAt) return;
    dueAt = performance.now() + afterMs;
    clearTimeout(timer);
    timer = setTimeout(() => {
      dueAt = Infinity;
      round = round.then(readAll).catch(report);
    }, afterMs).unref();
  }

  plan(SOON_MS);
  const stopListening = host.onEvent(({ type }) => {
    if (type === 'config.changed') plan(SOON_MS);
    else if (type === 'turn.updated' || type === 'files.changed' || type === 'memory.changed')
      plan(AFTER_CHANGE_MS);
  });
  return async () => {
    stopListening();
    stopper.abort();
    clearTimeout(timer);
    await round;
  };
};
