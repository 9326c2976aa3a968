// The app's gateway: started as a child, restarted after a crash, and never left behind. If one is already
// running, the app attaches to it instead, and does not stop it.
import type { ChildProcess } from 'node:child_process';
import { watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findGateway, type GatewayAddress } from '../api/gateway-address.ts';
import { gatewayClient } from '../api/gateway-client.ts';
import { spawnGateway } from '../api/gateway-process.ts';
import type { GatewayControl, Listener } from '../api/host.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import type { GatewayStatus } from '../contract/gateway.ts';
import { logFailure } from '../platform/log.ts';
import { untilThereIsRoom } from '../platform/once-there-is-room.ts';
import type { StatePaths } from '../platform/paths.ts';
import { adoptShellPath } from './shell-path.ts';

const RESTART_DELAYS_MS = [100, 500, 2000, 5000];
/** A gateway that ran this long was not in a crash loop. */
const STEADY_MS = 30_000;
const STOP_PATIENCE_MS = 5000;

export interface Supervisor extends GatewayControl {
  close(): Promise<void>;
}

interface Owner {
  emit: Listener;
  heldSecrets: () => Map<string, string>;
  /** Until then, a start only says that it is starting. */
  mayStart: Promise<void>;
}

function endChild(child: ChildProcess): void {
  // Closing the channel asks it to stop, on Windows too, where a signal would kill it outright.
  if (child.connected) child.disconnect();
  const timer = setTimeout(() => child.kill('SIGKILL'), STOP_PATIENCE_MS).unref();
  child.once('exit', () => clearTimeout(timer));
}

export function superviseGateway(paths: StatePaths, { emit, heldSecrets, mayStart }: Owner): Supervisor {
  let status: GatewayStatus = { state: 'stopped' };
  let settled = Promise.withResolvers<GatewayStatus>();
  /** From a start until the gateway has stopped or failed for good. */
  let life: { stop: AbortController; over: Promise<void> } | undefined;
  let addressWatcher: ReturnType<typeof watch> | undefined;

  function become(next: GatewayStatus): void {
    if (next.state !== 'starting') settled.resolve(next);
    else if (status.state !== 'starting') settled = Promise.withResolvers();
    status = next;
    emit({ type: 'gateway.changed', status });
  }
  const whenSettled = () => (status.state === 'starting' ? settled.promise : Promise.resolve(status));

  async function connect(address: GatewayAddress, attached: boolean) {
    const client = gatewayClient(paths, address);
    const events = await client.follow(emit);
    for (const [name, value] of heldSecrets()) await client.call('secrets.hold', { name, value });
    become({ state: 'running', ...address, attached });
    return events;
  }

  async function attach(address: GatewayAddress, stop: AbortSignal): Promise<void> {
    const events = await connect(address, true);
    stop.addEventListener('abort', events.close);
    if (!stop.aborted) await events.ended;
    events.close();
  }

  /** Answers whether it crashed. A failure that the gateway itself explains is thrown, since a retry would not help. */
  async function runChild(stop: AbortSignal): Promise<boolean> {
    const { process: child, url } = spawnGateway(paths, 'child');
    const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    const end = () => endChild(child);
    stop.addEventListener('abort', end);
    try {
      // One that cannot be reached is as good as crashed.
      await connect({ url: await url, pid: child.pid ?? 0 }, false).catch(() => child.kill('SIGKILL'));
      return (await exited) !== 0;
    } finally {
      await exited;
      stop.removeEventListener('abort', end);
    }
  }

  async function live(stop: AbortSignal): Promise<void> {
    await Promise.all([adoptShellPath(), mayStart]);
    for (let crashes = 0; !stop.aborted;) {
      const other = findGateway(paths);
      // One that does not answer is on its way out, as after the app was killed.
      if (other && (await attach(other, stop).then(() => true, ifGoneFalse))) return;
      await untilThereIsRoom(paths.root, (problem) => become({ state: 'failed', problem }), stop);
      if (status.state === 'failed') {
        become({ state: 'starting' });
        // An `apus gateway run` may have been waiting too.
        continue;
      }
      const startedAt = performance.now();
      if (!(await runChild(stop)) || stop.aborted) return;
      if (performance.now() - startedAt > STEADY_MS) crashes = 0;
      const delayMs = RESTART_DELAYS_MS[crashes++];
      if (!delayMs)
        throw new ApusError('gateway_failed', `Your agent keeps crashing. Its log is ${paths.gatewayLog}.`);
      become({ state: 'starting' });
      await sleep(delayMs, undefined, { signal: stop });
    }
  }

  function start(): Promise<GatewayStatus> {
    // A gateway that is started from a terminal later is attached to as well.
    addressWatcher ??= watch(dirname(paths.gatewayAddress), (_, name) => {
      if (name === basename(paths.gatewayAddress) && !life && findGateway(paths)) void start();
    }).on('error', (error) => logFailure('watching for a gateway', error));
    if (life) return whenSettled();
    const stop = new AbortController();
    become({ state: 'starting' });
    const over = live(stop.signal)
      .then(
        (): GatewayStatus => ({ state: 'stopped' }),
        (error: unknown): GatewayStatus =>
          stop.signal.aborted ? { state: 'stopped' } : { state: 'failed', problem: toFailure(error).message },
      )
      .then((end) => {
        life = undefined;
        become(end);
      });
    life = { stop, over };
    return whenSettled();
  }

  async function letGo(): Promise<void> {
    life?.stop.abort();
    await life?.over;
  }

  return {
    status: () => Promise.resolve(status),
    start,
    async stop() {
      if (status.attached) {
        throw new ApusError(
          'forbidden',
          'Your agent was started outside this app, so it is stopped there too. Run "apus gateway stop".',
        );
      }
      await letGo();
      return status;
    },
    async remote() {
      const { url, pid = 0, problem } = await whenSettled();
      if (!url)
        throw new ApusError('gateway_stopped', problem ?? 'Your agent is stopped. Start it, and try again.');
      return gatewayClient(paths, { url, pid }).call;
    },
    close() {
      addressWatcher?.close();
      return letGo();
    },
  };
}

function ifGoneFalse(error: unknown): false {
  if (toFailure(error).code !== 'gateway_failed') throw error;
  return false;
}
