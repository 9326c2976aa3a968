// The gateway as the CLI sees it: found by its address, and started as a process that outlives the command.
import { setTimeout as sleep } from 'node:timers/promises';
import { findGateway, gatewayLock, placeVariables } from '../api/gateway-address.ts';
import type { GatewayControl } from '../api/host.ts';
import { ApusError } from '../contract/error.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import { waitForLock } from '../platform/lock.ts';
import type { StatePaths } from '../platform/paths.ts';

const PATIENCE_MS = 20_000;

export async function runningGateway(paths: StatePaths) {
  const address = findGateway(paths);
  return address && (await import('../api/gateway-client.ts')).gatewayClient(paths, address);
}

/** A turn must not run on another workspace or config than this command was told to use. */
function checkSameSettings(paths: StatePaths): void {
  const theirs = findGateway(paths)?.variables;
  const [name] =
    Object.entries(placeVariables()).find(([each, value]) => theirs && value && value !== theirs[each]) ?? [];
  if (!name) return;
  throw new ApusError(
    'conflict',
    `The gateway that is running was started with another ${name}. Restart it with this one, or unset it here.`,
  );
}

/** An installed service is started by its manager, so that it comes back after a crash. */
async function startAsService(paths: StatePaths): Promise<boolean> {
  if (!(await (await import('../gateway/service/service.ts')).startService(paths))) return false;
  for (const deadline = performance.now() + PATIENCE_MS; !findGateway(paths); await sleep(50)) {
    if (performance.now() > deadline)
      throw new ApusError('gateway_failed', 'The service did not start. Run "apus gateway run" to see why.');
  }
  return true;
}

export function controlGateway(paths: StatePaths): GatewayControl {
  function status(): Promise<GatewayStatus> {
    const address = findGateway(paths);
    return Promise.resolve(address ? { state: 'running', ...address } : { state: 'stopped' });
  }

  return {
    status,
    async remote() {
      checkSameSettings(paths);
      return (await runningGateway(paths))?.call;
    },
    async start() {
      if (findGateway(paths) || (await startAsService(paths))) return status();
      const gateway = (await import('../api/gateway-process.ts')).spawnGateway(paths, 'daemon');
      await gateway.url;
      gateway.process.disconnect();
      gateway.process.unref();
      return status();
    },
    async stop() {
      const gateway = await runningGateway(paths);
      if (!gateway) return status();
      await gateway.call('gateway.stop', {});
      const release = await waitForLock(gatewayLock(paths), {
        signal: AbortSignal.timeout(PATIENCE_MS),
      }).catch(() => {
        throw new ApusError('gateway_failed', `The gateway has not stopped yet. See ${paths.gatewayLog}.`);
      });
      release();
      return { state: 'stopped' };
    },
  };
}
