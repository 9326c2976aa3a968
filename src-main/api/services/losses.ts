// Tells the owner, once, of each database that was set aside, by this process or any other.
import { DAY_MS } from '../../contract/duration.ts';
import { logFailure } from '../../platform/log.ts';
import { describeLoss, onReplaced, setAsideCopies } from '../../platform/set-aside.ts';
import type { Service } from './service.ts';

const NEWS_FOR_MS = 7 * DAY_MS;

export const startLosses: Service = (host) => {
  async function tell(): Promise<void> {
    const files = host.agents().map(({ id }) => ({ id, file: host.paths.agentDatabase(id) }));
    for (const { id, file } of [{ id: host.agent(undefined).id, file: host.paths.database }, ...files]) {
      const lost = setAsideCopies(file).at(-1);
      if (!lost || Date.now() - lost.atMs > NEWS_FOR_MS) continue;
      const { deliver } = await import('../deliver.ts');
      deliver(host, id, {
        from: 'Apus',
        id: `set-aside ${lost.keptAs}`,
        text: describeLoss(lost),
        isNotice: true,
      });
    }
  }
  let telling = Promise.resolve();
  const look = () => {
    telling = telling
      .then(tell)
      .catch((error: unknown) => logFailure('telling of a damaged database', error));
  };
  const stopListening = onReplaced(look);
  look();
  return () => (stopListening(), telling);
};
